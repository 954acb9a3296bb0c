// picture.js: the textbook picture of the scheduler, at one step. What the step touched is in red.

const MOST_CHIPS = 12;
const MOST_CELLS = 16;
const MOST_CHANNELS = 6;

class Picture {
  /** @param {Trace} trace @param {State} state */
  constructor(trace, state) {
    this.trace = trace;
    this.state = state;
    this.involved = new Set(trace.goroutines(state.step));
  }

  show() {
    const { state } = this;
    // A P beyond GOMAXPROCS stays in sight until it has given up what it holds.
    const processors = state.ps.flatMap((p, id) =>
      id < state.gomaxprocs || p.g || p.runnext.size || p.queue.size ? this.processor(p, id) : [],
    );
    const world = ["The world is stopping.", "The world is stopped."][state.world];
    byId("picture").replaceChildren(
      ...processors,
      element("div", "box", this.slot("global queue", state.global)),
      element("div", "row", ...this.threads(), element("b", "", world ?? "")),
      element("div", "row", ...this.channels()),
      element("div", "row", ...this.unqueued()),
    );
  }

  /**
   * A long queue shows its head, and those that the step touched.
   * @param {string} label @param {Iterable<number>} goroutines
   */
  slot(label, goroutines) {
    const slot = element("div", "slot", element("small", "", label));
    let seen = 0;
    let hidden = 0;
    const noteHidden = () => {
      if (hidden) slot.append(`+${hidden}`);
      hidden = 0;
    };
    for (const g of goroutines) {
      const isInvolved = this.involved.has(g);
      if (++seen > MOST_CHIPS && (!isInvolved || slot.childNodes.length > 2 * MOST_CHIPS)) {
        hidden++;
        continue;
      }
      noteHidden();
      slot.append(goroutineChip(g, isInvolved));
    }
    noteHidden();
    return slot;
  }

  /** @param {Processor} p @param {number} id */
  processor(p, id) {
    const { trace, state } = this;
    const kind = trace.kind[state.step];
    const isTarget = (kind === Kind.STEAL || kind === Kind.PREEMPT) && trace.b[state.step] === id;
    const machine = state.ms.get(p.m);
    const holder = machine ? element("span", "thread", `M${p.m}`) : element("small", "", "idle");
    const g = p.g || machine?.g;
    const doing = machine?.doing === "spinning" ? "spinning" : "runs";
    const box = element(
      "div",
      "box processor",
      element("div", "slot", element("b", "", `P${id}`), holder),
      this.slot(machine?.g ? "syscall" : machine ? doing : "", g ? [g] : []),
      this.slot("runnext", p.runnext),
      this.slot("queue", p.queue),
    );
    box.classList.toggle("idle", !machine);
    box.classList.toggle("involved", isTarget || trace.p[state.step] === id);
    return box;
  }

  /** The Ms that hold no P. */
  threads() {
    const holders = new Set(this.state.ps.map((p) => p.m));
    /** @type {Map<string, string[]>} */
    const groups = new Map();
    for (const [id, { doing, g }] of [...this.state.ms].sort(([a], [b]) => a - b)) {
      if (id === NOBODY || holders.has(id)) continue;
      const group = getOrAdd(groups, g ? "in a system call" : doing, () => []);
      group.push(g ? `M${id} with G${g}` : `M${id}`);
    }
    return [...groups].map(([doing, names]) => {
      const shown = names.slice(0, MOST_CHIPS).map((name) => element("span", "thread", name));
      const rest = names.length > MOST_CHIPS ? `+${names.length - MOST_CHIPS}` : "";
      return element("div", "slot", element("small", "", `no P, ${doing}`), ...shown, rest);
    });
  }

  /** The channels that were used last, in a steady order. */
  channels() {
    const all = [...this.state.channels].sort(([, a], [, b]) => b.lastUse - a.lastUse);
    const shown = all.slice(0, MOST_CHANNELS).sort(([a], [b]) => a - b);
    const boxes = shown.map(([id, channel]) => this.channel(channel, id));
    const rest = all.length - shown.length;
    return rest ? [...boxes, element("small", "", `+${rest} used earlier`)] : boxes;
  }

  /** @param {Channel} channel @param {number} id */
  channel(channel, id) {
    const { fill, capacity, closed, senders, receivers } = channel;
    const cells = Array.from({ length: capacity <= MOST_CELLS ? capacity : 0 }, (_, i) =>
      element("span", i < fill ? "cell full" : "cell"),
    );
    const note = (capacity ? `${fill} of ${capacity}` : "no buffer") + (closed ? ", closed" : "");
    const name = element("b", "", `chan ${id}`);
    const box = element(
      "div",
      "box",
      element("div", "slot", name, ...cells, element("small", "", note)),
      element("div", "row", this.slot("senders", senders), this.slot("receivers", receivers)),
    );
    box.classList.toggle("involved", channel.lastUse === this.state.step);
    return box;
  }

  /** The goroutines that wait, by reason, and those that are between two places. */
  unqueued() {
    const picked = new Set(this.state.ps.map((p) => p.g));
    /** @type {Map<string, number[]>} */
    const groups = new Map();
    for (const [id, g] of this.state.gs) {
      const isOnItsWay = g.status <= Status.RUNNABLE && !g.queues.length && !picked.has(id);
      if (g.status === Status.WAITING)
        getOrAdd(groups, `waiting: ${this.trace.tables.texts[g.why]}`, () => []).push(id);
      else if (isOnItsWay) getOrAdd(groups, "about to be queued", () => []).push(id);
    }
    return [...groups].map(([label, ids]) => element("div", "box", this.slot(label, ids)));
  }
}
