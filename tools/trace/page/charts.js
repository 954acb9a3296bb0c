// charts.js: stack sizes over time, and how long goroutines take to reach a safe point.

const MOST_ROWS = 100;
const STACK_NAMES = ["call stack", "data stack"];
const STACK_COLOURS = ["#0b57b0", "#c25a00"];

class StackChart {
  /** @param {Trace} trace */
  constructor(trace) {
    this.trace = trace;
    this.step = 0;
    /** @type {Map<number, {steps: number[], peak: number, end: number}>} */
    this.histories = new Map();
    for (let step = 0; step < trace.count; step++) this.note(step);

    this.input = /** @type {HTMLInputElement} */ (byId("stack-goroutine"));
    this.input.oninput = () => this.draw();
    const largest = [...this.histories].sort(([, a], [, b]) => b.peak - a.peak).slice(0, 5);
    for (const [g, { peak }] of largest) {
      const button = element("button", "", `G${g} ${formatBytes(peak)}`);
      button.onclick = () => this.choose(g);
      byId("largest-stacks").append(button, " ");
    }
    this.input.value = String(largest[0]?.[0] ?? 1);
  }

  /** @param {number} step */
  note(step) {
    const { kind, reason, g, a, time, duration } = this.trace;
    if (kind[step] === Kind.CREATE)
      this.histories.set(g[step], { steps: [], peak: 0, end: duration });
    const history = this.histories.get(g[step]);
    if (!history) return;
    if (kind[step] === Kind.STATUS && reason[step] === Status.DEAD) history.end = time[step];
    if (kind[step] !== Kind.CREATE && kind[step] !== Kind.STACK) return;
    history.steps.push(step);
    history.peak = Math.max(history.peak, a[step]);
  }

  /** @param {number} g */
  choose(g) {
    this.input.value = String(g);
    this.draw();
  }

  /** @param {number} step */
  show(step) {
    this.step = step;
    if (this.trace.kind[step] === Kind.STACK) this.choose(this.trace.g[step]);
    else this.draw();
  }

  draw() {
    const surface = prepareCanvas(byId("stack-chart"));
    const history = this.histories.get(Number(this.input.value));
    if (!history) return byId("stack-changes").replaceChildren("There is no such goroutine.");
    this.plot(surface, history.steps, history.peak, history.end);
    this.list(history.steps);
  }

  /**
   * Stacks double, so the scale is logarithmic.
   * @param {ReturnType<typeof prepareCanvas>} surface
   * @param {number[]} steps @param {number} peak @param {number} end
   */
  plot({ pen, width, height, rem }, steps, peak, end) {
    const { time, reason, a } = this.trace;
    const [left, bottom, start] = [4.5 * rem, height - 1.3 * rem, time[steps[0]]];
    const lowest = 7;
    const highest = Math.max(Math.ceil(Math.log2(peak)), lowest) + 1;
    /** @param {number} at */
    const xOf = (at) => left + ((at - start) / Math.max(end - start, 1)) * (width - left - 2);
    /** @param {number} bytes */
    const yOf = (bytes) => bottom * Math.min((highest - Math.log2(bytes)) / (highest - lowest), 1);

    for (let power = highest - 1; power >= lowest; power -= Math.ceil((highest - lowest) / 7)) {
      pen.fillStyle = FAINT;
      pen.fillRect(left, yOf(2 ** power), width, 1);
      pen.fillStyle = INK;
      pen.fillText(formatBytes(2 ** power), 0, yOf(2 ** power));
    }
    const captionY = height - 0.5 * rem;
    pen.fillText(formatDuration(start), left, captionY);
    pen.textAlign = "right";
    pen.fillText(formatDuration(end), width, captionY);

    pen.lineWidth = 2.5;
    STACK_NAMES.forEach((name, stack) => {
      const changes = steps.filter((step) => reason[step] === stack);
      if (!changes.length) return;
      pen.strokeStyle = pen.fillStyle = STACK_COLOURS[stack];
      pen.fillText(name, width / 2 + 6 * rem * stack, captionY);
      pen.beginPath();
      changes.forEach((step, i) => {
        pen.lineTo(xOf(time[step]), yOf(a[step]));
        pen.lineTo(xOf(time[changes[i + 1]] ?? end), yOf(a[step]));
      });
      pen.stroke();
    });
    pen.fillStyle = ACCENT;
    if (time[this.step] >= start) pen.fillRect(xOf(time[this.step]), 0, 2, bottom);
  }

  /**
   * A long list shows the part around the current step.
   * @param {number[]} steps
   */
  list(steps) {
    const { trace } = this;
    const first = Math.max(lastAtOrBefore(steps, this.step) - MOST_ROWS / 2, 0);
    const rows = steps.slice(first, first + MOST_ROWS).map((step) => {
      const before = trace.kind[step] === Kind.CREATE ? "new" : formatBytes(trace.b[step]);
      return [
        stepLink(step, formatDuration(trace.time[step])),
        STACK_NAMES[trace.reason[step]],
        `${before} → ${formatBytes(trace.a[step])}`,
        trace.place(trace.position[step]),
      ];
    });
    const note = steps.length > rows.length ? `${rows.length} of ${steps.length} changes` : "";
    byId("stack-changes").replaceChildren(table(["time", "stack", "size", "at"], rows), note);
  }
}

/**
 * Buckets end at 1, 3, 10, 30 and so on.
 * @param {number[]} delays from shortest to longest
 */
function histogram(delays) {
  /** @param {number} bucket */
  const limit = (bucket) => (bucket % 2 ? 3 : 1) * 10 ** Math.floor(bucket / 2);
  const counts = [0];
  for (const delay of delays) {
    while (delay > limit(counts.length - 1)) counts.push(0);
    counts[counts.length - 1]++;
  }
  const tallest = Math.max(...counts);
  const columns = counts.map((count, bucket) => {
    const bar = element("div", "bar");
    bar.style.height = `${(6 * count) / tallest}rem`;
    const label = `≤ ${formatDuration(limit(bucket)).replace(".0", "")}`;
    return element("div", "", String(count), bar, label);
  });
  return element("div", "histogram", ...columns.slice(counts.findIndex(Boolean)));
}

/** @param {Trace} trace */
function showSafePoints(trace) {
  const { kind, reason, position, a: delay } = trace;
  const steps = [];
  for (let step = 0; step < trace.count; step++) if (kind[step] === Kind.SAFEPOINT) steps.push(step);
  if (!steps.length) return byId("safepoints").replaceChildren("No goroutine was preempted.");
  steps.sort((x, y) => delay[x] - delay[y]);

  /** @type {Map<string, number[]>} */
  const byLine = new Map();
  for (const step of steps) getOrAdd(byLine, `${position[step]} ${reason[step]}`, () => []).push(step);
  const lines = [...byLine.values()].map((answers) => ({
    count: answers.length,
    median: answers[answers.length >> 1],
    worst: answers[answers.length - 1],
  }));
  lines.sort((x, y) => delay[y.worst] - delay[x.worst]);
  const rows = lines.slice(0, MOST_ROWS).map(({ count, median, worst }) => [
    trace.place(position[worst]),
    ["entry", "loop", "signal"][reason[worst]],
    String(count),
    formatDuration(delay[median]),
    stepLink(worst, formatDuration(delay[worst])),
  ]);
  byId("safepoints").replaceChildren(
    element("h3", "", "From the request to the answer"),
    histogram(steps.map((step) => delay[step])),
    table(["answered at", "kind", "count", "median", "longest"], rows),
  );
}
