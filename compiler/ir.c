#include "compiler/ir.h"

#include <string.h>

#include <llvm-c/DebugInfo.h>

#include "compiler/fail.h"
#include "lang/arena.h"

LLVMTypeRef ir_pointer_type(void) {
    return LLVMPointerTypeInContext(LLVMGetGlobalContext(), 0);
}

Value ir_int(int64_t n) {
    return LLVMConstInt(LLVMInt64Type(), (uint64_t)n, true);
}

Value ir_bool(bool b) {
    return LLVMConstInt(LLVMInt1Type(), b, false);
}

Value ir_null(void) {
    return LLVMConstNull(ir_pointer_type());
}

const char *ir_name(Value v) {
    size_t length;
    return LLVMGetValueName2(v, &length);
}

static unsigned attribute_kind(const char *name) {
    unsigned kind = LLVMGetEnumAttributeKindForName(name, strlen(name));
    if (kind == 0)
        internal_error("LLVM has no attribute %s", name);
    return kind;
}

void ir_add_attribute(Value on, LLVMAttributeIndex index, const char *name, uint64_t value) {
    LLVMAttributeRef attribute =
        LLVMCreateEnumAttribute(LLVMGetGlobalContext(), attribute_kind(name), value);
    if (LLVMIsAFunction(on))
        LLVMAddAttributeAtIndex(on, index, attribute);
    else
        LLVMAddCallSiteAttribute(on, index, attribute);
}

void ir_add_flag(Value on, const char *name) {
    ir_add_attribute(on, LLVMAttributeFunctionIndex, name, 0);
}

void ir_add_string_attribute(Value function, const char *name, const char *value) {
    LLVMAddTargetDependentFunctionAttr(function, name, value);
}

const char *ir_string_attribute(Value function, const char *name) {
    LLVMAttributeRef attribute =
        LLVMGetStringAttributeAtIndex(function, LLVMAttributeFunctionIndex, name, strlen(name));
    unsigned length;
    const char *value = attribute ? LLVMGetStringAttributeValue(attribute, &length) : NULL;
    return attribute ? arena_copy(value, length) : NULL;
}

bool ir_has_attribute(Value function, LLVMAttributeIndex index, const char *name) {
    return LLVMGetEnumAttributeAtIndex(function, index, attribute_kind(name));
}

void ir_set_metadata(Value instruction, const char *kind, LLVMMetadataRef node) {
    LLVMSetMetadata(instruction, LLVMGetMDKindID(kind, strlen(kind)),
                    LLVMMetadataAsValue(LLVMGetGlobalContext(), node));
}

void ir_mark_unchanging(Value access) {
    ir_set_metadata(access, "invariant.group",
                    LLVMMDNodeInContext2(LLVMGetGlobalContext(), NULL, 0));
}

void ir_position_before(LLVMBuilderRef b, Value instruction) {
    LLVMMetadataRef scope =
        LLVMGetSubprogram(LLVMGetBasicBlockParent(LLVMGetInstructionParent(instruction)));
    LLVMMetadataRef location = LLVMInstructionGetDebugLoc(instruction);
    if (!location)
        location = LLVMDIBuilderCreateDebugLocation(LLVMGetGlobalContext(),
                                                    LLVMDISubprogramGetLine(scope), 0, scope, NULL);
    LLVMPositionBuilderBefore(b, instruction);
    LLVMSetCurrentDebugLocation2(b, location);
}

Value ir_function(LLVMModuleRef module, const char *name, LLVMTypeRef type) {
    Value function = LLVMGetNamedFunction(module, name);
    return function ? function : LLVMAddFunction(module, name, type);
}

static LLVMTypeRef signature_for(LLVMTypeRef result, Value *args, unsigned count) {
    LLVMTypeRef *params = arena_alloc(count * sizeof *params);
    for (unsigned i = 0; i < count; i++)
        params[i] = LLVMTypeOf(args[i]);
    return LLVMFunctionType(result, params, count, false);
}

Value ir_call(LLVMBuilderRef b, LLVMTypeRef result, Value callee, Value *args, unsigned count) {
    return LLVMBuildCall2(b, signature_for(result, args, count), callee, args, count, "");
}

Value ir_call_named(LLVMBuilderRef b, LLVMTypeRef result, const char *name, Value *args,
                    unsigned count) {
    LLVMModuleRef module = LLVMGetGlobalParent(LLVMGetBasicBlockParent(LLVMGetInsertBlock(b)));
    Value callee = ir_function(module, name, signature_for(result, args, count));
    return ir_call(b, result, callee, args, count);
}

Value ir_call_asm(LLVMBuilderRef b, LLVMTypeRef result, const char *text, const char *constraints,
                  bool has_effects, Value *args, unsigned count) {
    Value code =
        LLVMGetInlineAsm(signature_for(result, args, count), text, strlen(text), constraints,
                         strlen(constraints), has_effects, false, LLVMInlineAsmDialectATT, false);
    Value call = ir_call(b, result, code, args, count);
    ir_add_flag(call, "nounwind");
    return call;
}

bool ir_is_real_call(Value instruction) {
    return LLVMIsACallInst(instruction) && !LLVMIsAIntrinsicInst(instruction) &&
           !LLVMIsAInlineAsm(LLVMGetCalledValue(instruction));
}
