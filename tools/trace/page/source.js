// source.js: the program's text, marked at the current event.

class SourceView {
  /** @param {Trace} trace */
  constructor(trace) {
    this.trace = trace;
    this.panel = byId("source");
    /** @type {Element | undefined} */
    this.marked = undefined;
    this.path = "";
    const { sources, texts } = trace.tables;
    this.files = new Map(sources.map(({ path, contents }) => [texts[path], texts[contents]]));
    this.open(sources.length ? texts[sources[0].path] : "");
  }

  /** @param {string} path */
  open(path) {
    this.path = path;
    const contents = this.files.get(path);
    this.panel.replaceChildren(contents === undefined ? "The trace lacks this source." : "");
    for (const line of contents?.split("\n") ?? []) this.panel.append(element("div", "", line));
  }

  /**
   * An event without a line of its own shows where its goroutine was last seen.
   * @param {number} step
   */
  show(step) {
    const { g, position, tables } = this.trace;
    /** @param {number} i */
    const locates = (i) => position[i] !== 0 && (i === step || (g[i] !== 0 && g[i] === g[step]));
    const seen = this.trace.search(step + 1, -1, locates);
    this.marked?.removeAttribute("class");
    if (seen === undefined) {
      byId("source-title").textContent = this.path;
      return;
    }

    const place = this.trace.place(position[seen]);
    byId("source-title").textContent = seen === step ? place : `G${g[step]} was last at ${place}`;
    const { path, line } = tables.positions[position[seen]];
    if (tables.texts[path] !== this.path) this.open(tables.texts[path]);
    const marked = /** @type {HTMLElement | undefined} */ (this.panel.children[line - 1]);
    this.marked = marked;
    if (!marked) return;
    marked.className = seen === step ? "current" : "earlier";
    const offset = marked.offsetTop - this.panel.scrollTop;
    if (offset < 0 || offset + 2 * marked.offsetHeight > this.panel.clientHeight)
      this.panel.scrollTop = marked.offsetTop - this.panel.clientHeight / 2;
  }
}
