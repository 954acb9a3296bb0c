// pipeline.c: the order of the passes.
#include <llvm-c/Analysis.h>
#include <llvm-c/Transforms/PassBuilder.h>

#include "compiler/fail.h"
#include "compiler/passes/passes.h"

// LLVM's -O2, less what would hide from a class the very thing it came to watch. Without
// tailcallelim a recursion still grows the stack; without loop-deletion busy work is still done;
// and without loop-idiom no loop turns into one long memset that cannot be preempted.
#define TIDY "simplifycfg,instcombine<no-verify-fixpoint>,"
static const char SIMPLIFY[] =
    "function(lower-expect,simplifycfg,sroa<modify-cfg>,early-cse),"
    "always-inline,ipsccp,globalopt,function(mem2reg," TIDY "simplifycfg),"
    "require<globals-aa>,function(invalidate<aa>),require<profile-summary>,"
    "cgscc(devirt<12>(inline,function-attrs<skip-non-recursive-function-attrs>,"
    "function<eager-inv;no-rerun>("
    "sroa<modify-cfg>,early-cse<memssa>,jump-threading,correlated-propagation," TIDY
    "constraint-elimination,reassociate,"
    "loop-mssa(loop-instsimplify,loop-simplifycfg,licm<no-allowspeculation>,loop-rotate,"
    "licm<allowspeculation>,simple-loop-unswitch<no-nontrivial;trivial>)," TIDY
    "loop(indvars,loop-unroll-full),sroa<modify-cfg>,gvn,sccp,bdce,"
    "instcombine<no-verify-fixpoint>,jump-threading,correlated-propagation,adce,memcpyopt,dse,"
    "loop-mssa(licm<allowspeculation>),simplifycfg<switch-range-to-icmp>,"
    "instcombine<no-verify-fixpoint>),"
    "function-attrs,function(require<should-not-run-function-passes>))),"
    "function(invalidate<should-not-run-function-passes>),"
    "deadargelim,globalopt,elim-avail-extern,globaldce";

// irce splits a loop so that its main part needs no bounds checks, and so can be vectorised.
static const char SIMPLIFY_AGAIN[] =
    "function<eager-inv>(sroa<modify-cfg>,early-cse<memssa>,instcombine<no-verify-fixpoint>,jump-"
    "threading,"
    "simplifycfg,loop-mssa(loop-rotate,licm<allowspeculation>,simple-loop-unswitch<no-nontrivial;"
    "trivial>),irce," TIDY "loop-mssa(licm<allowspeculation>),simplifycfg)";

static const char WIDEN_LOOPS[] =
    "function<eager-inv>(loop(loop-rotate),loop-vectorize,loop-load-elim,"
    "instcombine<no-verify-fixpoint>,"
    "simplifycfg<forward-switch-cond;switch-range-to-icmp;switch-to-lookup;no-keep-loops>,"
    "slp-vectorizer,vector-combine,loop-unroll<O2>,sroa<preserve-cfg>,"
    "instcombine<no-verify-fixpoint>,loop-mssa(licm<allowspeculation>),instsimplify,"
    "div-rem-pairs,simplifycfg),globaldce,constmerge";

void run_llvm(LLVMModuleRef module, LLVMTargetMachineRef machine, const char *passes) {
    LLVMPassBuilderOptionsRef options = LLVMCreatePassBuilderOptions();
    LLVMErrorRef error = LLVMRunPasses(module, passes, machine, options);
    if (error)
        internal_error("%s", LLVMGetErrorMessage(error));
    LLVMDisposePassBuilderOptions(options);
}

static void run_on_functions(LLVMModuleRef module, void (*pass)(LLVMBuilderRef, Value)) {
    LLVMBuilderRef b = LLVMCreateBuilder();
    FOR_FUNCTIONS(function, module) {
        if (!LLVMIsDeclaration(function))
            pass(b, function);
    }
    LLVMDisposeBuilder(b);
}

static void verify(LLVMModuleRef module, const char *stage) {
    char *message;
    if (LLVMVerifyModule(module, LLVMReturnStatusAction, &message))
        internal_error("invalid IR after %s:\n%s", stage, message);
    LLVMDisposeMessage(message);
}

void run_passes(LLVMModuleRef module, LLVMTargetMachineRef machine, PassOptions options) {
    verify(module, "lowering");
    if (options.optimise) {
        run_llvm(module, machine, SIMPLIFY);
        run_on_functions(module, promote_allocations);
        run_llvm(module, machine, SIMPLIFY_AGAIN);
        run_on_functions(module, keep_busy_loops);
        run_llvm(module, machine, WIDEN_LOOPS);
    }

    // From here on, attributes that LLVM inferred are stale: a "pure" loop may now switch
    // goroutines. So no pass of LLVM's that trusts them may follow.
    run_on_functions(module, insert_prologue_check);
    if (options.polls)
        run_on_functions(module, insert_polls);
    run_on_functions(module, move_to_data_stack);
    link_helpers(module);
    run_llvm(module, machine, "always-inline");
    run_on_functions(module, insert_keep_alives); // after inlining, to land on the slow paths
    assign_sections(module);
    verify(module, "the late passes");
}
