// lanes.js: what the timeline shows: a lane of spans for each P, M or G, and the arrows.

/** A span's value is the id of a running goroutine, or one of these. */
const Span = { NONE: 0, RUNNABLE: -1, WAITING: -2, SYSCALL: -3, SPINS: -4, POLLS: -5, STOPPED: -6 };

/** @type {Map<number, {name: string, colour: string}>} */
const SPAN_STYLES = new Map([
  [Span.RUNNABLE, { name: "runnable", colour: "#f2b632" }],
  [Span.WAITING, { name: "waiting", colour: "#c5ccd6" }],
  [Span.SYSCALL, { name: "system call", colour: "#7a4fc0" }],
  [Span.SPINS, { name: "spinning", colour: "#f07c2e" }],
  [Span.POLLS, { name: "in the poller", colour: "#2a9d8f" }],
  [Span.STOPPED, { name: "stop the world", colour: "#f3b4b4" }],
]);

/** Each span lasts until the next begins. */
class Lane {
  constructor() {
    this.starts = [0];
    this.values = [Span.NONE];
    /** How long goroutines had run in this lane before each span. */
    this.busy = [0];
  }

  /** @param {number} time @param {number} value */
  begin(time, value) {
    this.busy.push(this.busyUntil(this.starts.length - 1, time));
    this.starts.push(time);
    this.values.push(value);
  }

  /** @param {number} span that includes the time @param {number} time */
  busyUntil(span, time) {
    return this.busy[span] + (this.values[span] > 0 ? time - this.starts[span] : 0);
  }
}

/** @typedef {"p" | "m" | "g"} View */

/** @param {Trace} trace @param {number} step a change of status */
function statusSpan(trace, step) {
  return [Span.NONE, Span.RUNNABLE, trace.g[step], Span.SYSCALL, Span.WAITING][trace.reason[step]];
}

/** @param {Trace} trace @param {(id: number) => Lane} lane */
function fillGoroutineLanes(trace, lane) {
  for (let step = 0; step < trace.count; step++)
    if (trace.kind[step] === Kind.STATUS)
      lane(trace.g[step]).begin(trace.time[step], statusSpan(trace, step));
}

/** @param {Trace} trace @param {"p" | "m"} view @param {(id: number) => Lane} lane */
function fillHostLanes(trace, view, lane) {
  /** @type {Map<number, number>} the goroutine that each lane shows */
  const guests = new Map();
  /** @type {Map<number, number>} the lane that each goroutine was last in */
  const hosts = new Map();
  /** @param {number} id @param {number} step @param {number} value @param {number} guest */
  const begin = (id, step, value, guest) => {
    lane(id).begin(trace.time[step], value);
    guests.set(id, guest);
  };

  for (let step = 0; step < trace.count; step++) {
    const reason = trace.reason[step];
    if (trace.kind[step] === Kind.STATUS) {
      const g = trace.g[step];
      const old = hosts.get(g) ?? NOBODY;
      const host = trace[view][step];
      if (guests.get(old) === g) begin(old, step, Span.NONE, 0);
      if (host === NOBODY || (reason !== Status.RUNNING && reason !== Status.SYSCALL)) continue;
      begin(host, step, statusSpan(trace, step), g);
      hosts.set(g, host);
    } else if (trace.kind[step] === Kind.THREAD && view === "p") {
      if (reason > Thread.ACQUIRES) begin(trace.c[step], step, Span.NONE, 0);
    } else if (trace.kind[step] === Kind.THREAD && reason < Thread.ACQUIRES) {
      const idle = reason === Thread.POLLS ? Span.POLLS : Span.NONE;
      if (!guests.get(trace.b[step]))
        begin(trace.b[step], step, reason === Thread.SPINS ? Span.SPINS : idle, 0);
    }
  }
}

/**
 * The lanes of a view, in order of id.
 * @param {Trace} trace @param {View} view
 */
function makeLanes(trace, view) {
  /** @type {Map<number, Lane>} */
  const lanes = new Map();
  /** @param {number} id */
  const lane = (id) => getOrAdd(lanes, id, () => new Lane());
  for (let p = 0; view === "p" && p < trace.tables.procs; p++) lane(p);
  if (view === "g") fillGoroutineLanes(trace, lane);
  else fillHostLanes(trace, view, lane);
  const ids = [...lanes.keys()].sort((a, b) => a - b);
  return { ids, lanes: ids.map(lane) };
}

/** @param {Trace} trace */
function makeWorldLane(trace) {
  const lane = new Lane();
  for (let step = 0; step < trace.count; step++)
    if (trace.kind[step] === Kind.WORLD && trace.reason[step] !== World.STOPPED)
      lane.begin(trace.time[step], trace.reason[step] === World.STARTED ? Span.NONE : Span.STOPPED);
  return lane;
}

/**
 * The goroutine that creates or wakes another at a step, or 0.
 * @param {Trace} trace @param {number} step
 */
function wakerAt(trace, step) {
  if (trace.kind[step] === Kind.CREATE) return trace.b[step];
  const wakes = trace.kind[step] === Kind.STATUS && trace.reason[step] === Status.RUNNABLE;
  return wakes ? trace.c[step] : 0;
}

/**
 * An arrow joins the step that wakes a goroutine and the step at which it next runs. For each
 * step, gives the other end of its arrow, or 0.
 * @param {Trace} trace
 */
function makeArrows(trace) {
  const otherEnd = new Uint32Array(trace.count);
  /** @type {Map<number, number>} */
  const wokenAt = new Map();
  for (let step = 0; step < trace.count; step++) {
    const g = trace.g[step];
    if (wakerAt(trace, step)) wokenAt.set(g, step);
    if (trace.kind[step] !== Kind.STATUS || trace.reason[step] !== Status.RUNNING) continue;
    const cause = wokenAt.get(g);
    if (!cause) continue;
    otherEnd[cause] = step;
    otherEnd[step] = cause;
    wokenAt.set(g, 0);
  }
  return otherEnd;
}
