// data.js: the trace, as page.c has written it. Its events are held a column per field, since a
// million objects would be slow to make. runtime/trace/format.h says what the fields mean.

const Kind = {
  PROCS: 3, CREATE: 4, STATUS: 5, QUEUE: 6, FIND: 7, STEAL: 8, THREAD: 9, CHAN: 10, SELECT: 11,
  LOCK: 12, PREEMPT: 13, SAFEPOINT: 14, STACK: 15, WORLD: 16, COLLECT: 17, USER: 18, END: 19,
};
const Status = { DEAD: 0, RUNNABLE: 1, RUNNING: 2, SYSCALL: 3, WAITING: 4 };
const To = { RUNNEXT: 0, FIRST_GLOBAL: 5 };
const Thread = { SPINS: 0, STOPS_SPINNING: 1, SLEEPS: 2, POLLS: 3, WAKES: 4, ACQUIRES: 5 };
const Chan = { CLOSE: 3, WAIT_SEND: 4, WAIT_RECEIVE: 5 };
const World = { STOPPING: 0, STOPPED: 1, STARTED: 2 };
const User = { LOG: 0, REGION: 1, REGION_END: 2 };
const NOBODY = -1;

/**
 * @typedef {object} Tables
 * @property {string} name
 * @property {number} count of events
 * @property {number} procs how many Ps there ever were
 * @property {string[]} texts
 * @property {{func: number, path: number, line: number}[]} positions
 * @property {{path: number, contents: number}[]} sources
 * @property {{kind: number, reason: number, what: string, why: string}[]} sentences
 */

/**
 * Reads the numbers that put_number in page.c writes.
 * @param {string} text
 */
function numberReader(text) {
  const DIGITS = "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/";
  const values = new Uint8Array(128);
  [...DIGITS].forEach((digit, value) => (values[digit.charCodeAt(0)] = value));
  let at = 0;
  return () => {
    for (let number = 0, scale = 1; ; scale *= 32) {
      const digit = values[text.charCodeAt(at++)];
      number += (digit & 31) * scale;
      if (!(digit & 32)) return number;
    }
  };
}

class Trace {
  /** @param {Tables} tables @param {string} events */
  constructor(tables, events) {
    const count = tables.count;
    this.tables = tables;
    this.count = count;
    this.sentence = new Uint8Array(count);
    this.kind = new Uint8Array(count);
    this.reason = new Uint8Array(count);
    this.time = new Float64Array(count);
    this.g = new Uint32Array(count);
    this.a = new Float64Array(count);
    this.b = new Uint32Array(count);
    this.c = new Uint32Array(count);
    this.d = new Uint32Array(count);
    this.position = new Uint32Array(count);
    this.m = new Int16Array(count);
    this.p = new Int16Array(count);

    const next = numberReader(events);
    for (let step = 0, time = 0; step < count; step++) {
      const sentence = (this.sentence[step] = next());
      this.kind[step] = tables.sentences[sentence].kind;
      this.reason[step] = tables.sentences[sentence].reason;
      this.time[step] = time += next();
      this.g[step] = next();
      this.a[step] = next();
      this.b[step] = next();
      this.c[step] = next();
      this.d[step] = next();
      this.position[step] = next();
      this.m[step] = next() - 1;
      this.p[step] = next() - 1;
    }
    this.duration = Math.max(this.time[count - 1], 1);
  }

  /**
   * The last step at or before a time, or else the first.
   * @param {number} time
   */
  stepAt(time) {
    return Math.max(lastAtOrBefore(this.time, time), 0);
  }

  /**
   * The nearest step in one direction that passes a test, or undefined.
   * @param {number} from @param {1 | -1} direction @param {(step: number) => boolean} test
   */
  search(from, direction, test) {
    for (let step = from + direction; step >= 0 && step < this.count; step += direction)
      if (test(step)) return step;
    return undefined;
  }

  /**
   * Fills in the step's template, which sentences.h describes.
   * @param {number} step
   */
  what(step) {
    const template = this.tables.sentences[this.sentence[step]].what;
    return template.replace(/{(.)}/g, (_, name) => String(this.field(step, name)));
  }

  /** @param {number} step */
  why(step) {
    return this.tables.sentences[this.sentence[step]].why;
  }

  /** @param {number} step @param {string} name */
  field(step, name) {
    if (name === "B") return this.tables.texts[this.b[step]];
    if (name === "C") return this.tables.texts[this.c[step]];
    if (name === "t") return formatDuration(this.a[step]);
    if (name === "l") return this.b[step] - 1;
    if (name === "n") return this.b[step] + 1;
    if (name === "s") return this.goroutines(step).map((g) => ` G${g}`).join("");
    return this[/** @type {"g" | "m" | "p" | "a" | "b" | "c" | "d"} */ (name)][step];
  }

  /**
   * The goroutines that a step is about. A steal's are in the thief's next events.
   * @param {number} step
   */
  goroutines(step) {
    const kind = this.kind[step];
    if (kind === Kind.CHAN || kind === Kind.LOCK) return [this.g[step], this.b[step]];
    if (kind !== Kind.STEAL) return [this.g[step]];
    const stolen = [];
    for (let i = step + 1; i < this.count && stolen.length < this.c[step]; i++) {
      const isMove = this.kind[i] === Kind.QUEUE || this.kind[i] === Kind.FIND;
      if (isMove && this.p[i] === this.p[step]) stolen.push(this.g[i]);
    }
    return stolen;
  }

  /**
   * Such as "main.worker, pool.gl:12".
   * @param {number} position
   */
  place(position) {
    if (!position) return "outside the program's source";
    const { func, path, line } = this.tables.positions[position];
    return `${this.tables.texts[func]}, ${this.tables.texts[path].split("/").pop()}:${line}`;
  }
}

/**
 * Binary search. Gives -1 if all are later.
 * @param {ArrayLike<number>} times @param {number} time
 */
function lastAtOrBefore(times, time) {
  let low = 0;
  for (let high = times.length; low < high; ) {
    const middle = (low + high) >>> 1;
    if (times[middle] <= time) low = middle + 1;
    else high = middle;
  }
  return low - 1;
}

/** @template K, V @param {Map<K, V>} map @param {K} key @param {() => V} make @returns {V} */
function getOrAdd(map, key, make) {
  let value = map.get(key);
  if (value === undefined) map.set(key, (value = make()));
  return value;
}

/** @param {number} ns */
function formatDuration(ns) {
  if (ns < 1e3) return `${ns} ns`;
  return ns < 1e6 ? `${(ns / 1e3).toFixed(1)} µs` : `${(ns / 1e6).toFixed(1)} ms`;
}

/** @param {number} bytes */
function formatBytes(bytes) {
  if (bytes < 1024) return `${bytes} B`;
  const [unit, name] = bytes < 2 ** 20 ? [1024, "KiB"] : [2 ** 20, "MiB"];
  return `${Number((bytes / unit).toFixed(1))} ${name}`;
}
