// traceback.c: from frame pointers to functions, files and lines, which libbacktrace reads from
// the program's own DWARF. One return address may stand for several inlined calls.
#include <backtrace.h>
#include <stdio.h>
#include <string.h>

#include "runtime/sched/sched.h"

enum { SHOWN_AT_EACH_END = 50 }; // frames of a long recursion

typedef struct {
    bool (*visit)(Position, void *); // returns false to stop
    void *argument;
} Walk;

static void ignoreerror(void *data, const char *message, int number) {
    (void)data, (void)message, (void)number; // a frame that has no line is left out
}

static bool ishidden(Position at) {
    size_t length = strlen(at.function), suffix = strlen(WRAPPER_SUFFIX);
    bool is_wrapper = length > suffix && strcmp(at.function + length - suffix, WRAPPER_SUFFIX) == 0;
    return settings.traceback < TRACEBACK_SYSTEM &&
           (is_wrapper || strncmp(at.function, "internal/rt.", 12) == 0);
}

static int onposition(void *data, uintptr_t pc, const char *file, int line, const char *function) {
    (void)pc;
    const Walk *walk = data;
    Position at = {function, file, line};
    return function && file && !ishidden(at) && !walk->visit(at, walk->argument);
}

// The link sends libbacktrace's search for shared libraries here. It would otherwise unpack libc's
// debugging information, where that is installed, which takes 70 ms.
int __wrap_dl_iterate_phdr(void *callback, void *data) { // NOLINT: the linker's name
    (void)callback, (void)data;
    return 0;
}

typedef struct {
    const char *name; // NULL if there is none
    uintptr_t start;
} Symbol;

static void onsymbol(void *found, uintptr_t address, const char *name, uintptr_t start,
                     uintptr_t size) {
    (void)address, (void)size;
    *(Symbol *)found = (Symbol){name, start};
}

// The first question makes libbacktrace read the program's file, which it then closes.
static struct backtrace_state *symbols(void) {
    static struct backtrace_state *_Atomic state;
    if (state)
        return state;
    struct backtrace_state *fresh =
        backtrace_create_state("/proc/self/exe", true, ignoreerror, NULL);
    lendspare();
    backtrace_syminfo(fresh, 0, onsymbol, ignoreerror, &(Symbol){0});
    reclaimspare();
    return state = fresh;
}

static Symbol symbolat(uintptr_t address) {
    Symbol found = {0};
    backtrace_syminfo(symbols(), address, onsymbol, ignoreerror, &found);
    return found;
}

// Returns false if the visitor has stopped. LLVM gives a prologue's slow path no line of its own,
// so that counts as the function's start.
static bool walkaddress(uintptr_t return_address, Walk walk) {
    uintptr_t pc = return_address - 1;
    Symbol function = symbolat(pc);
    if (function.name && is_prologue_return(return_address))
        pc = function.start;
    return backtrace_pcinfo(symbols(), pc, onposition, ignoreerror, &walk) == 0;
}

static const Frame *topframe(const G *gp) {
    return &gp->sp->frame;
}

const Frame *callerof(const G *gp, const Frame *frame) {
    uintptr_t next = (uintptr_t)frame->caller;
    bool may_leave = gp->split || frame == topframe(gp); // for a segment, or an Interruption
    return may_leave || (next >= gp->stack.lo && next < gp->stack.hi) ? frame->caller : NULL;
}

static void walkframes(const G *gp, Walk walk) {
    for (const Frame *frame = topframe(gp); frame && walkaddress(frame->return_address, walk);)
        frame = callerof(gp, frame);
}

// ---- One position

typedef struct {
    int64_t skip;
    Position found;
} Search;

static bool findposition(Position at, void *argument) {
    Search *search = argument;
    if (search->skip-- == 0)
        search->found = at;
    return search->skip >= 0;
}

Position goposition(const G *gp) {
    Search search = {0, {"?", "?", 0}};
    walkframes(gp, (Walk){findposition, &search});
    return search.found;
}

bool isownsite(uintptr_t return_address) {
    extern char __start_golet_own_text[], __stop_golet_own_text[]; // NOLINT: the linker's names
    return return_address > (uintptr_t)__start_golet_own_text &&
           return_address <= (uintptr_t)__stop_golet_own_text;
}

// The return address of the innermost call in the program's own code, or else of the innermost
// call. Code lies below 4 GiB.
uint32_t ownsite(const G *gp) {
    for (const Frame *frame = topframe(gp); frame; frame = callerof(gp, frame)) {
        if (isownsite(frame->return_address))
            return frame->return_address;
    }
    return topframe(gp)->return_address;
}

Position siteposition(uint32_t site) {
    Search search = {0, {"?", "?", 0}};
    Position own = ownposition(site);
    if (!own.function)
        walkaddress(site, (Walk){findposition, &search});
    return own.function ? own : search.found;
}

static bool findownposition(Position at, void *found) {
    bool is_library = strncmp(at.file, "stdlib/", strlen("stdlib/")) == 0;
    if (!is_library)
        *(Position *)found = at;
    return is_library;
}

Position ownposition(uintptr_t return_address) {
    Position found = {0};
    walkaddress(return_address, (Walk){findownposition, &found});
    return found;
}

// For runtime.Caller. Returns the line, or 0 if the stack is not so deep.
int64_t callerposition(int64_t skip, const char **file) {
    Search search = {skip};
    walkframes(getg(), (Walk){findposition, &search});
    *file = search.found.file;
    return search.found.line;
}

// For package testing: runtime.Caller in two halves, of which only the second is slow.
int64_t returnaddresses(uintptr_t *addresses, int64_t capacity) {
    const G *gp = getg();
    int64_t count = 0;
    for (const Frame *frame = topframe(gp); frame && count < capacity; frame = callerof(gp, frame))
        addresses[count++] = frame->return_address;
    return count;
}

bool addressposition(uintptr_t return_address, int64_t skip, Position *at) {
    Search search = {skip};
    walkaddress(return_address, (Walk){findposition, &search});
    *at = search.found;
    return search.skip < 0;
}

// ---- Whole goroutines

typedef struct {
    int fd;
    int64_t next, total; // in calls, of which a frame may hold several
} Listing;

static bool iselided(const Listing *listing, int64_t call) {
    return call >= SHOWN_AT_EACH_END && call < listing->total - SHOWN_AT_EACH_END;
}

static bool printposition(Position at, void *argument) {
    Listing *listing = argument;
    if (!iselided(listing, listing->next))
        dprintf(listing->fd, "%s(...)\n\t%s:%d\n", at.function, at.file, at.line);
    else if (listing->next == SHOWN_AT_EACH_END)
        dprintf(listing->fd, "...%ld frames elided...\n", listing->total - 2L * SHOWN_AT_EACH_END);
    listing->next++;
    return true;
}

static bool countposition(Position at, void *count) {
    (void)at;
    ++*(int *)count;
    return true;
}

// A deep stack has millions of frames, but few return addresses.
typedef struct {
    uintptr_t address;
    int calls;
} Counted;
enum { REMEMBERED = 251 };

static int callsin(const Frame *frame, Counted memory[REMEMBERED]) {
    Counted *entry = &memory[frame->return_address % REMEMBERED];
    if (entry->address != frame->return_address) {
        *entry = (Counted){frame->return_address};
        walkaddress(entry->address, (Walk){countposition, &entry->calls});
    }
    return entry->calls;
}

void printframes(int fd, const G *gp, const Frame *frame) {
    Listing listing = {fd};
    Counted memory[REMEMBERED] = {0};
    for (const Frame *f = frame; f; f = callerof(gp, f))
        listing.total += callsin(f, memory);
    if (frame->return_address == (uintptr_t)golet_goentry) // it has yet to call its function
        walkaddress((uintptr_t)gp->sp->closure->code + 1, (Walk){printposition, &listing});
    for (; frame; frame = callerof(gp, frame)) {
        int calls = callsin(frame, memory);
        if (iselided(&listing, listing.next - 1) && iselided(&listing, listing.next + calls))
            listing.next += calls;
        else
            walkaddress(frame->return_address, (Walk){printposition, &listing});
    }
    if (gp->created_at) {
        Position at = siteposition(gp->created_at);
        dprintf(fd, "created by %s in goroutine %ld\n\t%s:%d\n", at.function, gp->parent_goid,
                at.file, at.line);
    }
}

// A lock is known by its variable if that is global, and by where it was made if it is on the heap.
void printlock(int fd, const void *address) {
    const char *name = symbolat((uintptr_t)address).name, *site = allocationsite(address);
    if (name)
        dprintf(fd, "\twaits on %p, in the variable %s\n", address, name);
    else if (site)
        dprintf(fd, "\twaits on %p, made at %s\n", address, site);
    else
        dprintf(fd, "\twaits on %p\n", address);
}
