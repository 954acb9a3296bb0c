// target.h: all that the compiler knows of x86-64 Linux, beyond what LLVM knows.
#ifndef GOLET_COMPILER_TARGET_H
#define GOLET_COMPILER_TARGET_H

#include <stdbool.h>

#include <llvm-c/TargetMachine.h>

// swiftcc returns this many integers, and as many floats, in registers. Given more, LLVM would
// pass a hidden pointer into the call stack, against invariant 1.
enum { TARGET_RESULT_REGISTERS = 4 };

// LLVM's name for memory addressed relative to the thread's own segment, %fs.
enum { TARGET_THREAD_ADDRESS_SPACE = 257 };

// The text of an inline asm that loads one of the runtime's thread-local pointers. A load in IR
// would let LLVM keep the variable's address, which is stale on another thread (invariant 3).
#define TARGET_LOAD_THREAD_LOCAL(name) "movq %fs:" name "@tpoff, $0"

// Float to integer, with the results that Go gives out of range. LLVM's own cast has none there.
#define TARGET_FLOAT_TO_INT32 "llvm.x86.sse2.cvttsd2si"
#define TARGET_FLOAT_TO_INT64 "llvm.x86.sse2.cvttsd2si64"

// Code for this machine's CPU if native, and otherwise for x86-64-v2.
LLVMTargetMachineRef target_machine(bool native, bool optimise);

#endif
