// state.js: the scheduler's state after any step. replay.c has already checked the events, so this
// only follows them. To go back, it starts again from a copy that it made on the way forward.

/**
 * A Set keeps its order of insertion, so it serves as a queue.
 * @typedef {{status: number, why: number, p: number, m: number, queues: Set<number>[]}} Goroutine
 * @typedef {{m: number, g: number, runnext: Set<number>, queue: Set<number>}} Processor
 * @typedef {{doing: string, g: number}} Machine
 * @typedef {object} Channel
 * @property {number} fill
 * @property {number} capacity
 * @property {boolean} closed
 * @property {number} lastUse
 * @property {Set<number>} senders
 * @property {Set<number>} receivers
 */

/** What an M is doing after each of the thread events that change that. */
const THREAD_DOING = ["spinning", "awake", "asleep", "in the poller", "awake"];

/**
 * Plain data, so that structuredClone can copy it.
 * @param {number} procs
 */
function emptyState(procs) {
  return {
    step: -1,
    gomaxprocs: 0,
    world: World.STARTED,
    /** @type {Processor[]} */
    ps: Array.from({ length: procs }, () => ({
      m: NOBODY,
      g: 0,
      runnext: new Set(),
      queue: new Set(),
    })),
    /** @type {Set<number>} */
    global: new Set(),
    /** @type {Map<number, Goroutine>} */
    gs: new Map(),
    /** @type {Map<number, Machine>} */
    ms: new Map(),
    /** @type {Map<number, Channel>} */
    channels: new Map(),
  };
}

/** @typedef {ReturnType<typeof emptyState>} State */

class Replay {
  /** @param {Trace} trace */
  constructor(trace) {
    this.trace = trace;
    this.state = emptyState(trace.tables.procs);
    this.checkpoints = [structuredClone(this.state)];
  }

  /** @param {number} step */
  stateAt(step) {
    const steps = this.checkpoints.map((checkpoint) => checkpoint.step);
    const nearest = this.checkpoints[lastAtOrBefore(steps, step)];
    if (this.state.step > step || this.state.step < nearest.step)
      this.state = structuredClone(nearest);
    while (this.state.step < step) {
      this.apply(++this.state.step);
      this.considerCheckpoint();
    }
    return this.state;
  }

  /** A large state is copied less often, so that copies never cost much more than the replay. */
  considerCheckpoint() {
    const { step, gs, channels } = this.state;
    const since = step - this.checkpoints[this.checkpoints.length - 1].step;
    if (since > 20000 + 30 * (gs.size + channels.size))
      this.checkpoints.push(structuredClone(this.state));
  }

  /** @param {number} step */
  apply(step) {
    const { trace, state } = this;
    const id = trace.g[step];
    switch (trace.kind[step]) {
      case Kind.PROCS:
        return void (state.gomaxprocs = trace.b[step]);
      case Kind.WORLD:
        return void (state.world = trace.reason[step]);
      case Kind.CREATE:
        return void state.gs.set(id, { status: Status.DEAD, why: 0, p: 0, m: 0, queues: [] });
      case Kind.STATUS:
        return this.changeStatus(step);
      case Kind.QUEUE:
        this.leaveQueues(id);
        return this.join(id, this.destination(step));
      case Kind.FIND:
        this.leaveQueues(id);
        return void (state.ps[trace.p[step]].g = id);
      case Kind.THREAD:
        return this.changeThread(step);
      case Kind.CHAN:
        return this.useChannel(step);
    }
  }

  /** @param {number} step */
  destination(step) {
    const reason = this.trace.reason[step];
    if (reason >= To.FIRST_GLOBAL) return this.state.global;
    const p = this.state.ps[this.trace.b[step]];
    return reason === To.RUNNEXT ? p.runnext : p.queue;
  }

  /** @param {number} id @param {Set<number>} queue */
  join(id, queue) {
    queue.add(id);
    this.state.gs.get(id)?.queues.push(queue);
  }

  /**
   * A goroutine in a select is in several queues.
   * @param {number} id
   */
  leaveQueues(id) {
    const queues = this.state.gs.get(id)?.queues;
    while (queues?.length) queues.pop()?.delete(id);
  }

  /** @param {number} m */
  machine(m) {
    return getOrAdd(this.state.ms, m, () => ({ doing: "awake", g: 0 }));
  }

  /** @param {number} step */
  changeStatus(step) {
    const { trace, state } = this;
    const id = trace.g[step];
    const g = /** @type {Goroutine} */ (state.gs.get(id));
    if (g.status === Status.RUNNING) state.ps[g.p].g = 0;
    if (g.status === Status.SYSCALL) this.machine(g.m).g = 0;
    g.status = trace.reason[step];
    g.p = trace.p[step];
    g.m = trace.m[step];
    if (g.status === Status.WAITING) g.why = trace.b[step];
    else this.leaveQueues(id);
    if (g.status === Status.RUNNING) state.ps[g.p].g = id;
    if (g.status === Status.SYSCALL) this.machine(g.m).g = id;
    if (g.status === Status.DEAD) state.gs.delete(id);
  }

  /** @param {number} step */
  changeThread(step) {
    const { trace, state } = this;
    const reason = trace.reason[step];
    const machine = this.machine(trace.b[step]);
    if (reason < Thread.ACQUIRES) machine.doing = THREAD_DOING[reason];
    else state.ps[trace.c[step]].m = reason === Thread.ACQUIRES ? trace.b[step] : NOBODY;
  }

  /** @param {number} step */
  useChannel(step) {
    const { trace, state } = this;
    const reason = trace.reason[step];
    const channel = getOrAdd(state.channels, trace.a[step], () => ({
      fill: 0,
      capacity: trace.d[step],
      closed: false,
      lastUse: step,
      senders: new Set(),
      receivers: new Set(),
    }));
    channel.fill = trace.c[step];
    channel.lastUse = step;
    if (reason === Chan.CLOSE) channel.closed = true;
    if (reason === Chan.WAIT_SEND) this.join(trace.g[step], channel.senders);
    if (reason === Chan.WAIT_RECEIVE) this.join(trace.g[step], channel.receivers);
  }
}
