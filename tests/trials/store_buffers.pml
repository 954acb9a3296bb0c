// store_buffers.pml: memory as x86 has it.
//
// A plain store waits in its thread's buffer, and reaches memory later, in order. Meanwhile the
// thread sees it, and others do not. So a load can overtake an earlier store to another address.
// A fence waits until the buffer is empty, and so does each locked instruction: an exchange, a CAS,
// an atomic ++ or --, or a sequentially consistent store.
//
// A model defines THREADS and WORDS, and its threads are the first processes.

byte memory[WORDS];

typedef Buffer {
    byte length;
    byte address[3], value[3] // oldest first; a fourth store waits for room
}
Buffer buffers[THREADS];

#define mine buffers[_pid]
#define entry(i, a, otherwise) (mine.length > i && mine.address[i] == (a) -> mine.value[i] : otherwise)
#define load(a) entry(2, a, entry(1, a, entry(0, a, memory[a])))

// Blocks until the buffer has drained. A locked instruction is: atomic { fence -> ... }
#define fence (mine.length == 0)

#define store(a, v) \
    d_step { mine.length < 3 -> mine.value[mine.length] = v; mine.address[mine.length] = a; mine.length++ }

#define its buffers[thread]

// The hardware: one for each thread.
proctype drain(byte thread) {
end:
    do
    :: d_step {
            its.length > 0;
            memory[its.address[0]] = its.value[0];
            its.address[0] = its.address[1]; its.address[1] = its.address[2]; its.address[2] = 0;
            its.value[0] = its.value[1]; its.value[1] = its.value[2]; its.value[2] = 0;
            its.length--
        }
    od
}

inline startdraining() {
    byte t;
    for (t : 0 .. THREADS - 1) {
        run drain(t)
    }
}
