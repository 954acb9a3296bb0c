// switch.S: the ways between a goroutine's stack and g0. runtime/abi.h says what each promises.
// C cannot change the stack pointer, so this is the runtime's only assembly.
#include <sys/syscall.h>

#include "runtime/arch/offsets.h"

#define FUNCTION(name) .globl name; .type name, @function; .p2align 4; name:
#define END(name) .size name, . - name

.intel_syntax noprefix

.section .tbss, "awT", @nobits
.p2align 3
g0_top: .zero 8

.text

// Together with the return address, these make a Context (arch.h).
.macro push_context
    push rbp
    push rbx
    push r12
    push r13
    push r14
    push r15
.endm

.macro pop_context
    pop r15
    pop r14
    pop r13
    pop r12
    pop rbx
    pop rbp
.endm

.macro load_goroutine_in_rax
    mov rsp, [rax + G_SP]
    mov rax, [rax + G_RESULT]
    pop_context
.endm

FUNCTION(golet_mcall)
    push_context
    mov rbx, fs:golet_g@tpoff
    mov [rbx + G_SP], rsp
    mov rsp, fs:g0_top@tpoff
    call r10
    cmp rax, rbx
    jne switch_goroutine
    load_goroutine_in_rax
    ret
switch_goroutine:
    load_goroutine_in_rax
    pop rcx // `ret` would be predicted to go back to the goroutine that we have left
    jmp rcx
END(golet_mcall)

FUNCTION(golet_start)
    and rsp, -16
    mov fs:g0_top@tpoff, rsp
    call rdi
    jmp switch_goroutine
END(golet_start)

FUNCTION(golet_goentry)
    call [r13]
    mov r10d, offset goreturn
    call golet_mcall
END(golet_goentry)

FUNCTION(golet_ccall)
    push rbp
    mov rbp, rsp
    mov r11, fs:golet_g@tpoff
    lea rax, [rsp - 40] // as much of a Context as a traceback needs
    mov [r11 + G_SP], rax
    mov rsp, fs:g0_top@tpoff
    call r10
    leave
    ret
END(golet_ccall)

.macro push_arguments
    push rdi
    push rsi
    push rdx
    push rcx
    push r8
    push r9
.endm

.macro pop_arguments
    pop r9
    pop r8
    pop rcx
    pop rdx
    pop rsi
    pop rdi
.endm

FUNCTION(golet_preempt)
    push rbp
    mov rbp, rsp
    push rax
    push r10
    push_arguments
    mov r10d, offset preempted
    call golet_mcall
    pop_arguments
    pop r10
    pop rax
    pop rbp
    ret
END(golet_preempt)

// The function that calls this has no frame yet, and its arguments are still in their registers.
// r10 is the size of the frame that it wants, and r11 that of its arguments on the stack.
FUNCTION(__morestack)
    pop rax
    push rbp // a Frame on the function's behalf, so that a traceback finds its caller
    mov rbp, rsp
    push rax
    push rbp
    mov rbp, rsp
    push_arguments
    sub rsp, 64
    .irp i, 0, 1, 2, 3, 4, 5, 6, 7
    movq [rsp + 8 * \i], xmm\i
    .endr
    mov rdi, r10
    mov rsi, r11
    mov r10d, offset newstack
    call golet_mcall
    .irp i, 0, 1, 2, 3, 4, 5, 6, 7
    movq xmm\i, [rsp + 8 * \i]
    .endr
    add rsp, 64
    pop_arguments
    pop rbp
    pop r11
    pop rbp
    inc r11 // past the `ret` that LLVM puts after the call
    push r11
    ret
END(__morestack)

// What it pushes is a Context, so a recovery only has to resume that.
FUNCTION(golet_try)
    push_context
    lea rbp, [rsp + 40]
    mov rax, fs:golet_g@tpoff
    mov rcx, [rax + G_STACK_HI]
    sub rcx, rsp
    mov [rdi], rcx
    mov rcx, [rax + G_DATA_TOP]
    mov [rdi + 8], rcx
    mov rcx, [rax + G_SPLIT]
    mov [rdi + 16], rcx
    mov r13, rsi
    push rax // for alignment
    call [r13]
    pop rax
    pop_context
    ret
END(golet_try)

// ---- For the study modes

FUNCTION(golet_lessstack)
    push rax
    push rdx
    push rcx
    push r8
    sub rsp, 32
    .irp i, 0, 1, 2, 3
    movq [rsp + 8 * \i], xmm\i
    .endr
    mov r10d, offset oldstack
    call golet_mcall
    .irp i, 0, 1, 2, 3
    movq xmm\i, [rsp + 8 * \i]
    .endr
    add rsp, 32
    pop r8
    pop rcx
    pop rdx
    pop rax
    ret
END(golet_lessstack)

FUNCTION(golet_interrupted)
    mov rsp, fs:g0_top@tpoff
    call interrupted
    jmp switch_goroutine
END(golet_interrupted)

FUNCTION(golet_uninterrupt)
    mov rsp, fs:g0_top@tpoff
    mov rdi, r13
    call resumeinterrupted
END(golet_uninterrupt)

FUNCTION(golet_sigreturn)
    mov rsp, rdi
    mov eax, SYS_rt_sigreturn
    syscall
END(golet_sigreturn)

.section .note.GNU-stack, "", @progbits
