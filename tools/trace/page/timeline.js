// timeline.js: draws the lanes. A frame's cost depends on the pixels, not on the number of events.

/** With more events than this in sight, their arrows and marks would hide everything else. */
const MOST_DETAILED_EVENTS = 1500;

/** The kinds of event that are marked on their lane. */
const MARKS = new Map([
  [Kind.STEAL, { name: "steal", glyph: "◆" }],
  [Kind.SAFEPOINT, { name: "safe point", glyph: "▼" }],
  [Kind.STACK, { name: "stack change", glyph: "▲" }],
  [Kind.USER, { name: "log or region", glyph: "●" }],
]);

class Timeline {
  /** @param {Trace} trace @param {(step: number) => void} goTo */
  constructor(trace, goTo) {
    this.trace = trace;
    this.canvas = byId("timeline");
    this.surface = prepareCanvas(this.canvas);
    this.arrows = makeArrows(trace);
    this.world = makeWorldLane(trace);
    /** @type {View} */
    this.view = "p";
    this.rows = makeLanes(trace, this.view);
    this.rowsByView = new Map([[String(this.view), this.rows]]);
    this.step = 0;
    this.start = 0; // of the time in sight
    this.length = trace.duration;
    this.firstRow = 0;
    this.isStale = false;
    this.listen(goTo);
    this.showLegend();
  }

  showLegend() {
    const spans = [...SPAN_STYLES.values()].map(({ name, colour }) => {
      const swatch = element("span", "swatch");
      swatch.style.background = colour;
      return element("span", "", swatch, name);
    });
    const marks = [...MARKS.values()].map(({ name, glyph }) => `${glyph} ${name}`);
    const signs = [...marks, "→ wakes"].map((text) => element("span", "", text));
    byId("legend").replaceChildren(...spans, ...signs);
  }

  // ---- Geometry

  get left() {
    return 4 * this.surface.rem;
  }

  get top() {
    return 1.3 * this.surface.rem;
  }

  get timePerPixel() {
    return this.length / Math.max(this.surface.width - this.left, 1);
  }

  get rowsInSight() {
    const fit = Math.floor((this.surface.height - this.top) / (1.1 * this.surface.rem));
    return Math.max(Math.min(fit, this.rows.ids.length), 1);
  }

  get rowHeight() {
    return (this.surface.height - this.top) / this.rowsInSight;
  }

  /** @param {number} time */
  xOf(time) {
    return this.left + (time - this.start) / this.timePerPixel;
  }

  /** @param {number} x */
  timeAt(x) {
    return this.start + (x - this.left) * this.timePerPixel;
  }

  /**
   * The row of a P, M or G, or -1.
   * @param {number} id
   */
  rowOf(id) {
    const row = lastAtOrBefore(this.rows.ids, id);
    return this.rows.ids[row] === id ? row : -1;
  }

  /**
   * The row's middle.
   * @param {number} row
   */
  yOf(row) {
    return this.top + (row - Math.round(this.firstRow) + 0.5) * this.rowHeight;
  }

  // ---- Moving

  /** @param {View} view */
  setView(view) {
    this.view = view;
    this.rows = getOrAdd(this.rowsByView, view, () => makeLanes(this.trace, view));
    this.scroll(-Infinity);
    this.showStep(this.step);
  }

  /** @param {number} start @param {number} length */
  showTime(start, length) {
    this.length = Math.min(length, this.trace.duration);
    this.start = Math.max(Math.min(start, this.trace.duration - this.length), 0);
    this.redraw();
  }

  /** @param {number} factor @param {number} [around] the time that stays in place */
  zoom(factor, around) {
    const SHORTEST = 100;
    const now = this.trace.time[this.step];
    around ??= this.isInSight(now) ? now : this.start + this.length / 2;
    const length = Math.max(this.length * factor, SHORTEST);
    this.showTime(around - ((around - this.start) * length) / this.length, length);
  }

  zoomToStep() {
    const NEIGHBOURS = 60;
    const { time, count } = this.trace;
    const from = time[Math.max(this.step - NEIGHBOURS, 0)];
    const to = time[Math.min(this.step + NEIGHBOURS, count - 1)];
    this.showTime(from, Math.max(to - from, 1));
  }

  /** @param {number} fraction of the width */
  pan(fraction) {
    this.showTime(this.start + fraction * this.length, this.length);
  }

  /** @param {number} rows */
  scroll(rows) {
    const last = this.rows.ids.length - this.rowsInSight;
    this.firstRow = Math.max(Math.min(this.firstRow + rows, last), 0);
    this.redraw();
  }

  /** @param {number} time */
  isInSight(time) {
    return time >= this.start && time <= this.start + this.length;
  }

  /** @param {number} step */
  showStep(step) {
    this.step = step;
    const time = this.trace.time[step];
    if (!this.isInSight(time)) this.showTime(time - this.length / 2, this.length);
    const row = this.rowOf(this.trace[this.view][step]);
    const offset = row - Math.round(this.firstRow);
    if (row >= 0 && (offset < 0 || offset >= this.rowsInSight))
      this.scroll(offset - Math.floor(this.rowsInSight / 2));
    this.redraw();
  }

  /** @param {(step: number) => void} goTo */
  listen(goTo) {
    const CLICK_SLACK = 4; // in pixels; any further is a drag
    let travelled = 0;
    this.canvas.onpointerdown = (event) => {
      travelled = 0;
      this.canvas.setPointerCapture(event.pointerId);
    };
    this.canvas.onpointermove = (event) => {
      if (!this.canvas.hasPointerCapture(event.pointerId)) return;
      travelled += Math.hypot(event.movementX, event.movementY);
      this.showTime(this.start - event.movementX * this.timePerPixel, this.length);
      this.scroll(-event.movementY / this.rowHeight);
    };
    this.canvas.onclick = (event) => {
      if (travelled < CLICK_SLACK) goTo(this.trace.stepAt(this.timeAt(event.offsetX)));
    };
    this.canvas.onwheel = (event) => {
      event.preventDefault();
      this.pan(event.deltaX / this.surface.width);
      this.zoom(1.002 ** event.deltaY, this.timeAt(event.offsetX));
    };
  }

  // ---- Drawing

  redraw() {
    if (!this.isStale) requestAnimationFrame(() => this.draw());
    this.isStale = true;
  }

  draw() {
    this.isStale = false;
    this.surface = prepareCanvas(this.canvas);
    const { pen, width, height } = this.surface;
    this.drawAxis();
    this.drawLane(this.world, (this.top + height) / 2, height - this.top, true);
    const first = Math.round(this.firstRow);
    this.rows.lanes.slice(first, first + this.rowsInSight).forEach((lane, i) => {
      const y = this.yOf(first + i);
      pen.fillStyle = INK;
      pen.fillText(this.view.toUpperCase() + this.rows.ids[first + i], 0, y);
      this.drawLane(lane, y, Math.min(0.8 * this.rowHeight, 2.4 * this.surface.rem), false);
    });

    pen.rect(this.left - 1, this.top, width, height);
    pen.clip();
    this.drawDetails();
    pen.fillStyle = ACCENT;
    pen.fillRect(Math.min(this.xOf(this.trace.time[this.step]), width - 1) - 1, 0, 2, height);
    this.drawArrow(this.step, ACCENT);
  }

  drawAxis() {
    const { pen, height, rem } = this.surface;
    const least = 7 * rem * this.timePerPixel;
    const power = 10 ** Math.floor(Math.log10(least));
    const gap = Math.max(power * ([1, 2, 5].find((n) => n * power >= least) ?? 10), 1);
    const end = this.start + this.length;
    const [unit, name] = end < 1e6 ? [1e3, "µs"] : [1e6, "ms"];
    const decimals = Math.max(Math.ceil(Math.log10(unit / gap)), 0);
    for (let tick = Math.ceil(this.start / gap) * gap; tick <= end; tick += gap) {
      pen.fillStyle = FAINT;
      pen.fillRect(this.xOf(tick), 0, 1, height);
      pen.fillStyle = INK;
      pen.fillText(`${(tick / unit).toFixed(decimals)} ${name}`, this.xOf(tick) + 4, this.top / 2);
    }
  }

  /** @param {Lane} lane @param {number} y @param {number} height @param {boolean} isBackdrop */
  drawLane(lane, y, height, isBackdrop) {
    const { pen, width } = this.surface;
    for (let x = Math.ceil(this.left); x < width; ) {
      const from = this.timeAt(x);
      const to = this.timeAt(x + 1);
      const first = lastAtOrBefore(lane.starts, from);
      const last = lastAtOrBefore(lane.starts, to);
      if (first === last) {
        const end = Math.floor(this.xOf(lane.starts[last + 1] ?? this.trace.duration));
        const length = Math.max(Math.min(end, width) - x, 1);
        this.drawSpan(lane.values[first], x, length, y, height, isBackdrop);
        x += length;
        continue;
      }
      // Several spans share this pixel. Its bar says how much of that time was spent running.
      const share = (lane.busyUntil(last, to) - lane.busyUntil(first, from)) / (to - from);
      const bar = Math.max(share * height, 2);
      pen.fillStyle = "#5b7ca3";
      if (share > 0) pen.fillRect(x, y + height / 2 - bar, 1, bar);
      else this.drawSpan(lane.values[first + 1], x, 1, y, height, isBackdrop);
      x++;
    }
  }

  /**
   * @param {number} value @param {number} x @param {number} width @param {number} y
   * @param {number} height @param {boolean} isBackdrop
   */
  drawSpan(value, x, width, y, height, isBackdrop) {
    if (value === Span.NONE) return;
    const { pen, rem } = this.surface;
    if (value < 0 && !isBackdrop) height /= 3;
    pen.fillStyle = SPAN_STYLES.get(value)?.colour ?? goroutineColour(value);
    pen.fillRect(x, y - height / 2, width, height);
    const label = `G${value}`;
    if (value < 0 || width < 0.6 * rem * label.length + 4) return;
    pen.fillStyle = INK;
    pen.fillText(label, x + 3, y);
  }

  drawDetails() {
    const { trace } = this;
    const first = trace.stepAt(this.start);
    const last = trace.stepAt(this.start + this.length);
    if (last - first > MOST_DETAILED_EVENTS) return;
    for (let step = first; step <= last; step++) {
      // An arrow is drawn from its start, unless that is out of sight.
      if (this.arrows[step] > step || this.arrows[step] < first) this.drawArrow(step, "#1b233088");
      const mark = MARKS.get(trace.kind[step]);
      const row = this.rowOf(trace[this.view][step]);
      if (!mark || row < 0) continue;
      const { pen, rem } = this.surface;
      pen.fillStyle = INK;
      pen.textAlign = "center";
      const y = this.yOf(row) - Math.min(0.3 * this.rowHeight, 1.2 * rem);
      pen.fillText(mark.glyph, this.xOf(trace.time[step]), y);
    }
  }

  /** @param {number} step at either end @param {string} colour */
  drawArrow(step, colour) {
    if (!this.arrows[step]) return;
    const { trace, view } = this;
    const cause = Math.min(step, this.arrows[step]);
    const run = Math.max(step, this.arrows[step]);
    const fromRow = this.rowOf(view === "g" ? wakerAt(trace, cause) : trace[view][cause]);
    if (fromRow < 0) return;
    const [x0, y0] = [this.xOf(trace.time[cause]), this.yOf(fromRow)];
    const [x1, y1] = [this.xOf(trace.time[run]), this.yOf(this.rowOf(trace[view][run]))];

    // It bends, so that one that stays in its lane can be seen.
    const { pen, rem } = this.surface;
    const bend = y0 === y1 ? Math.min(0.8 * this.rowHeight, 3 * rem) : 0;
    const [bendX, bendY] = [(x0 + x1) / 2, (y0 + y1) / 2 + bend];
    const angle = Math.atan2(y1 - bendY, x1 - bendX);
    pen.strokeStyle = colour;
    pen.lineWidth = colour === ACCENT ? 2.5 : 1;
    pen.beginPath();
    pen.moveTo(x0, y0);
    pen.quadraticCurveTo(bendX, bendY, x1, y1);
    for (const barb of [angle - 0.4, angle + 0.4]) {
      pen.moveTo(x1, y1);
      pen.lineTo(x1 - 0.5 * rem * Math.cos(barb), y1 - 0.5 * rem * Math.sin(barb));
    }
    pen.stroke();
  }
}
