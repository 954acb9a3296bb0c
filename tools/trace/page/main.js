// main.js: the player, which keeps the views at one step, and its keys.

const PANELS = ["picture", "stacks", "safepoints"];
const PLAY_INTERVAL = 900; // in milliseconds: time to read a sentence

class Player {
  /** @param {Trace} trace */
  constructor(trace) {
    this.trace = trace;
    this.replay = new Replay(trace);
    this.timeline = new Timeline(trace, (step) => this.goTo(step));
    this.source = new SourceView(trace);
    /** @type {StackChart | undefined} made when it is first shown */
    this.stacks = undefined;
    this.step = 0;
    this.panel = 0;
    this.ticker = 0; // while playing
    showSafePoints(trace);
  }

  /** @param {number | undefined} step */
  goTo(step) {
    if (step === undefined) return;
    const { trace } = this;
    this.step = step = Math.max(Math.min(step, trace.count - 1), 0);
    if (this.ticker && step === trace.count - 1) this.togglePlaying();
    history.replaceState(null, "", `#step=${step}`);
    byId("link").setAttribute("href", `#step=${step}`);
    const time = `${(trace.time[step] / 1e6).toFixed(6)} ms`;
    byId("link").textContent = `step ${step} of ${trace.count - 1}, ${time}`;
    byId("what").textContent = byId("what").title = trace.what(step);
    byId("why").textContent = trace.why(step);
    this.timeline.showStep(step);
    this.source.show(step);
    this.showPanel(this.panel);
  }

  /** Without a link, starts where the events that describe the opening state end. */
  followLink() {
    const named = /^#step=(\d+)$/.exec(location.hash);
    this.goTo(named ? Number(named[1]) : this.trace.stepAt(0));
  }

  /**
   * Goes to the nearest event that has the same value as this one in a column.
   * @param {ArrayLike<number>} column @param {1 | -1} direction
   */
  goToSame(column, direction) {
    this.goTo(this.trace.search(this.step, direction, (i) => column[i] === column[this.step]));
  }

  goToSteal() {
    this.goTo(this.trace.search(this.step, 1, (i) => this.trace.kind[i] === Kind.STEAL));
  }

  /** @param {number} panel */
  showPanel(panel) {
    this.panel = panel;
    PANELS.forEach((id, i) => (byId(id).hidden = i !== panel));
    if (PANELS[panel] === "picture") new Picture(this.trace, this.replay.stateAt(this.step)).show();
    if (PANELS[panel] === "stacks") (this.stacks ??= new StackChart(this.trace)).show(this.step);
    this.showButtons();
  }

  /** @param {View} view */
  showView(view) {
    this.timeline.setView(view);
    this.showButtons();
  }

  togglePlaying() {
    clearInterval(this.ticker);
    this.ticker = this.ticker ? 0 : setInterval(() => this.goTo(this.step + 1), PLAY_INTERVAL);
    this.showButtons();
  }

  showButtons() {
    const pressed = [this.timeline.view, String(this.panel + 1), this.ticker ? " " : ""];
    for (const [key, button] of keyButtons())
      if ("pmg123 ".includes(key)) button.ariaPressed = String(pressed.includes(key));
  }
}

/**
 * Each button does what one key does.
 * @returns {[string, HTMLElement][]}
 */
function keyButtons() {
  const buttons = Array.from(document.querySelectorAll("button"));
  return buttons.flatMap((button) => (button.dataset.key ? [[button.dataset.key, button]] : []));
}

function toggleHelp() {
  const help = /** @type {HTMLDialogElement} */ (byId("help"));
  help.onclick = () => help.close();
  if (help.open) help.close();
  else help.showModal();
}

/** @param {Player} player @returns {Record<string, () => void>} */
function keyActions(player) {
  const { trace, timeline } = player;
  const zoomIn = () => timeline.zoom(1 / 2);
  const zoomOut = () => timeline.zoom(2);
  return {
    ArrowLeft: () => player.goTo(player.step - 1),
    ArrowRight: () => player.goTo(player.step + 1),
    PageUp: () => player.goTo(player.step - 100),
    PageDown: () => player.goTo(player.step + 100),
    Home: () => player.goTo(0),
    End: () => player.goTo(Infinity),
    " ": () => player.togglePlaying(),
    "[": () => player.goToSame(trace.g, -1),
    "]": () => player.goToSame(trace.g, 1),
    ",": () => player.goToSame(trace.sentence, -1),
    ".": () => player.goToSame(trace.sentence, 1),
    t: () => player.goToSteal(),
    p: () => player.showView("p"),
    m: () => player.showView("m"),
    g: () => player.showView("g"),
    w: zoomIn,
    "+": zoomIn,
    "=": zoomIn,
    s: zoomOut,
    "-": zoomOut,
    a: () => timeline.pan(-0.1),
    d: () => timeline.pan(0.1),
    ArrowUp: () => timeline.scroll(-1),
    ArrowDown: () => timeline.scroll(1),
    z: () => timeline.zoomToStep(),
    0: () => timeline.showTime(0, Infinity),
    1: () => player.showPanel(0),
    2: () => player.showPanel(1),
    3: () => player.showPanel(2),
    "?": toggleHelp,
  };
}

function main() {
  const tables = JSON.parse(byId("tables").textContent ?? "");
  const player = new Player(new Trace(tables, byId("events").textContent ?? ""));
  document.title = byId("name").textContent = tables.name;

  const actions = keyActions(player);
  for (const [key, button] of keyButtons()) button.onclick = actions[key];
  onkeydown = (event) => {
    const isTyping = event.target instanceof HTMLInputElement;
    if (isTyping || event.ctrlKey || event.metaKey || event.altKey || !actions[event.key]) return;
    event.preventDefault();
    actions[event.key]();
  };
  onhashchange = () => player.followLink();
  onresize = () => player.goTo(player.step);
  player.followLink();
}
