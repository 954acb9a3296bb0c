// bounds.S: assembled twice, with BOUND as start and as end. The linker keeps sections in the
// order of their objects, so these two enclose the generated code and its globals: see abi.h.
#define JOIN(prefix, bound) prefix##bound
#define MARK(prefix, bound) .balign 8; .globl JOIN(prefix, bound); JOIN(prefix, bound):

.text
MARK(golet_text_, BOUND)
.data
MARK(golet_data_, BOUND)
.bss
MARK(golet_bss_, BOUND)

.section golet_own_text, "ax", @progbits // so that it exists in a program with no code of its own
.section .note.GNU-stack, "", @progbits
