// draw.js: what the views share. Nothing on the page is parsed as HTML: strings reach it only as
// text nodes, so a program's source and its messages stay text.

const INK = "#1b2330";
const FAINT = "#dde2e9";
const ACCENT = "#d12f2f";

/** @param {string} id */
function byId(id) {
  return /** @type {HTMLElement} */ (document.getElementById(id));
}

/** @param {string} tag @param {string} className @param {(Node | string)[]} children */
function element(tag, className, ...children) {
  const made = document.createElement(tag);
  if (className) made.className = className;
  made.append(...children);
  return made;
}

/** @param {string[]} headings @param {(Node | string)[][]} rows */
function table(headings, rows) {
  /** @param {string} tag @param {(Node | string)[]} cells */
  const row = (tag, cells) => element("tr", "", ...cells.map((cell) => element(tag, "", cell)));
  return element("table", "", row("th", headings), ...rows.map((cells) => row("td", cells)));
}

/** @param {number} step @param {string} text */
function stepLink(step, text) {
  const link = element("a", "", text);
  link.setAttribute("href", `#step=${step}`);
  return link;
}

/**
 * A goroutine has one colour everywhere. The golden angle keeps neighbours apart.
 * @param {number} g
 */
function goroutineColour(g) {
  return `hsl(${Math.round((g * 137.508 + 70) % 360)} 65% 76%)`;
}

/** @param {number} g */
function goroutineChip(g, isInvolved = false) {
  const chip = element("span", isInvolved ? "chip involved" : "chip", `G${g}`);
  chip.style.background = goroutineColour(g);
  return chip;
}

/**
 * Clears a canvas, and sets it up for drawing in CSS pixels.
 * @param {HTMLElement} target
 */
function prepareCanvas(target) {
  const canvas = /** @type {HTMLCanvasElement} */ (target);
  const { clientWidth: width, clientHeight: height } = canvas;
  const rem = parseFloat(getComputedStyle(document.documentElement).fontSize);
  canvas.width = width * devicePixelRatio;
  canvas.height = height * devicePixelRatio;
  const pen = /** @type {CanvasRenderingContext2D} */ (canvas.getContext("2d"));
  pen.scale(devicePixelRatio, devicePixelRatio);
  pen.font = `${0.8 * rem}px system-ui, sans-serif`;
  pen.textBaseline = "middle";
  return { pen, width, height, rem };
}
