// abi.h: all that generated code and the runtime agree on. Both sides include it.
//
// Generated code never calls C on a goroutine's stack, listed leaves aside (invariant 2). It
// calls one of two stubs, with the C function's address in r10 and that function's arguments
// where C expects them (at most 6 integers and 8 floats):
//
//   golet_ccall   switches to g0, calls the function, and hands back its result (rax and rdx,
//                 or xmm0). The same goroutine carries on. This is not a safe point.
//   golet_mcall   pushes the callee-saved registers, stops the goroutine, and calls the function
//                 on g0. The function returns the G to resume. When the caller is resumed, at
//                 once or much later, the call yields its G's `result`. This is a safe point.
//
// Three more stubs have conventions of their own:
//
//   __morestack   the slow path of the prologue check, as LLVM's split-stack emits it.
//   golet_preempt the slow path of a loop's poll. It keeps every integer register but r11.
//   golet_try     see Recovery.
//
// Functions of a program use swiftcc. A closure is a pointer to a word that holds the code's
// address; the closure itself travels in r13.
#ifndef GOLET_ABI_H
#define GOLET_ABI_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

typedef struct G G;
typedef struct Chan Chan;

typedef struct {
    void (*code)(void); // captured variables follow
} Closure;

// ---- Safe points

// The guard is the word at %fs:0x70. A prologue compares rsp with it, and a poll compares it
// with STACK_PREEMPT. It sits STACK_SLACK bytes above the stack's end: 256 for a frame that LLVM
// compares without its size, and the rest for a stub's pushes, or one unchecked leaf.
enum { STACK_GUARD_TLS_OFFSET = 0x70, STACK_SLACK = 512, STACK_LEAF_MAX = 224 };
#define STACK_PREEMPT ((uintptr_t)-1)
#define STACK_PREEMPT_CALLS ((uintptr_t)-2) // fails a prologue, but passes a poll

// ---- The running goroutine

enum { G_SCRATCH_SIZE = 16, G_PANIC_WORDS = 3 };

// The first field of each G. Generated code finds it in the thread-local variable golet_g.
// A collection scans scratch, result and panic_state conservatively.
typedef struct {
    // A function with a frame on the data stack does, with size a multiple of 8:
    //     base = data_top;
    //     if (base < data_lo || base + size > data_hi) base = moredatastack(size);
    //     data_top = base + size;
    //     ...
    //     data_top = base;
    // A return restores only data_top, which may then lie in an earlier segment than the one
    // that data_lo and data_hi bound. All three start at 0. Frames are not zeroed.
    uintptr_t data_top, data_lo, data_hi;

    uintptr_t result; // what golet_mcall yields

    // A small channel element travels here, so that its sender or receiver needs no data stack.
    uintptr_t scratch[G_SCRATCH_SIZE / sizeof(uintptr_t)];

    // Defers and panics, which are written in .gl: see panicState in stdlib/internal/rt.
    // The runtime only zeroes it for a new goroutine.
    uintptr_t panic_state[G_PANIC_WORDS];
} GHead;

// golet_try(Recovery *r, Closure *body) pushes the callee-saved registers, fills in *r and calls
// body. The entry point `recovery`, called from any depth below, returns from that golet_try.
typedef struct {
    uintptr_t depth; // from the top of the call stack, so that it survives a move
    uintptr_t data_top;
    struct Split *split;
} Recovery;

// ---- The heap

// What the collector must know of a type. The linker merges equal layouts and gathers all in
// the section golet_layouts, as an array. size is not 0, and no type aligns to more than 8.
//
// A word marked as a pointer may also point outside the heap or into an object, and may even hold
// a plain number: an interface keeps a value of up to 8 bytes in its data word.
typedef struct {
    uint64_t size;
    uint64_t pointer_words;  // the length of the mask in bits; 0 if the type holds no pointer
    const uint8_t *pointers; // bit i%8 of byte i/8 is set if word i is a pointer
    uint64_t cursor_offset;  // bytes into golet_cursors; starts at 0 and is the runtime's to set

    // "file:line", or NULL. Each place in a program that allocates a lock has a layout to itself.
    // So the objects' span knows where they were made, and allocating them costs nothing more.
    const char *made_at;
} Layout;

// A run of zeroed, free slots. For a layout of up to ALLOC_INLINE_MAX bytes, generated code does,
// with size the layout's rounded up to 8, and no safe point between the steps:
//     Cursor *c = (Cursor *)((char *)golet_cursors + layout->cursor_offset);
//     p = c->next;
//     if (p + size > c->limit) p = newobject(layout); else c->next = p + size;
// The thread-local variable golet_cursors points at the array of the M's P. Memory without
// pointers needs no layout: its cursor is number size / 8, and newbytes gives more.
typedef struct {
    uintptr_t next, limit;
    struct Span *span; // that the run lies in
} Cursor;
enum { ALLOC_INLINE_MAX = 512 };

// Generated globals that may hold pointers lie between these: see compiler/driver/bounds.S.
extern uintptr_t golet_data_start[], golet_data_end[], golet_bss_start[], golet_bss_end[];

// ---- Goroutines and channels

// One for each case of a select, in an array on the data stack. Generated code fills in the
// first three fields. The rest is room for the runtime's waiter, so that waiting allocates nothing.
typedef struct SelectCase {
    Chan *chan; // may be nil
    void *elem; // the value to send, or where to put what is received
    uint64_t is_send;
    G *g;
    struct SelectCase *next, *previous; // in the channel's queue
    struct SelectCase *next_locked;     // in the order in which a select locks its channels
} SelectCase;

// The result of a channel operation. Generated code raises the panics.
typedef enum {
    CHAN_CLOSED, // a receive has zeroed its element; a send or a close must panic
    CHAN_OK,
    CHAN_WOULD_BLOCK, // only if block was false
} ChanStatus;

// selectgo yields the chosen case's index * SELECT_STRIDE + its ChanStatus. If block is false
// and no case is ready, it yields count * SELECT_STRIDE + CHAN_WOULD_BLOCK.
enum { SELECT_STRIDE = 4 };

// The first fields of each Chan, for len and cap.
typedef struct {
    int64_t count, capacity;
} ChanHead;

// ---- Entry points, through golet_mcall. Each comment says what the caller is handed.

G *newobject(Layout *layout);                 // a zeroed object of any size
G *newarray(Layout *elem, uint64_t count);    // a zeroed array; count * size is 1 to 2^48
G *newbytes(uint64_t size, bool zeroed);      // 1 to 2^48 bytes without pointers
G *newproc(Closure *fn);                      // nothing; a nil fn is fatal
G *makechan(Layout *elem, int64_t capacity);  // a Chan; elem is NULL if its size is 0
G *chansend(Chan *c, void *elem, bool block); // a ChanStatus; c may be nil
G *chanrecv(Chan *c, void *elem, bool block); // a ChanStatus; c may be nil
G *closechan(Chan *c);                        // a ChanStatus; c is not nil
G *selectgo(SelectCase *cases, int64_t count, bool block); // see SELECT_STRIDE; count may be 0
G *goexit(void);                                           // never; the deferred calls have run

G *recovery(const Recovery *r); // never

// Each ends the program: the text, a newline, then tracebacks, and exit status 2.
G *fatalpanic(const char *text, int64_t length); // text starts with "panic: "
G *fatalerror(const char *text, int64_t length); // text follows "fatal error: "

// ---- Entry points, through golet_ccall

// Returns the base of a data-stack frame and sets data_lo and data_hi around it.
uintptr_t moredatastack(uint64_t size);
void printerr(const char *text, int64_t length); // writes to standard error, for println
uint64_t cheaprand(void);                        // every random choice of a run

// Tracebacks leave out a function whose name ends in this.
#define WRAPPER_SUFFIX "-wrapper"

// ---- What the program gives the runtime

// The body of goroutine 1: it initialises each package and calls main.main. When it returns, the
// process exits with 0.
extern const Closure golet_main;

// For traces to carry. The list is empty unless the program is built to be traced.
typedef struct {
    const char *path, *text; // path is NULL after the last
    uint64_t length;
} SourceFile;
extern const SourceFile golet_sources[];

extern const bool golet_is_checked; // it is built for `golet check`

// The library's code lies between these. The program's own functions have a section to themselves.
extern char golet_text_start[], golet_text_end[];
#define OWN_TEXT_SECTION "golet_own_text"

#endif
