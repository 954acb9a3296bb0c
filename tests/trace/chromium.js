// Drives a headless Chromium through its DevTools protocol, over a pipe.
"use strict";
const { spawn } = require("child_process");

class Chromium {
  constructor(profile) {
    const flags = [
      "--headless",
      "--remote-debugging-pipe",
      "--disable-background-networking",
      "--disable-component-update",
      "--host-resolver-rules=MAP * ~NOTFOUND", // the page must work offline
      `--user-data-dir=${profile}`,
      ...(process.getuid() === 0 ? ["--no-sandbox"] : []), // it refuses to run as root otherwise
    ];
    const stdio = ["ignore", "ignore", "ignore", "pipe", "pipe"];
    this.process = spawn("chromium", flags, { stdio });
    this.replies = new Map();
    this.calls = 0;
    this.errors = [];
    let pending = "";
    this.process.stdio[4].setEncoding("utf8").on("data", (data) => {
      const messages = (pending + data).split("\0");
      pending = messages.pop();
      messages.forEach((message) => this.receive(JSON.parse(message)));
    });
  }

  receive({ id, method, params, result, error }) {
    if (method === "Runtime.exceptionThrown") this.errors.push(params.exceptionDetails);
    if (method === "Page.loadEventFired") this.onLoad?.();
    if (error) this.errors.push(error);
    this.replies.get(id)?.(result);
  }

  call(method, params = {}) {
    const id = ++this.calls;
    this.process.stdio[3].write(JSON.stringify({ id, method, params, sessionId: this.tab }) + "\0");
    return new Promise((resolve) => this.replies.set(id, resolve));
  }

  async start() {
    const { targetId } = await this.call("Target.createTarget", { url: "about:blank" });
    this.tab = (await this.call("Target.attachToTarget", { targetId, flatten: true })).sessionId;
    await this.call("Page.enable");
    await this.call("Runtime.enable");
    const projector = { width: 1280, height: 720, deviceScaleFactor: 1, mobile: false };
    await this.call("Emulation.setDeviceMetricsOverride", projector);
  }

  async open(url) {
    const loaded = new Promise((resolve) => (this.onLoad = resolve));
    await this.call("Page.navigate", { url });
    await loaded;
    await this.frame();
  }

  /** Runs a function in the page. */
  async run(code, ...args) {
    const expression = `(${code})(...${JSON.stringify(args)})`;
    const options = { expression, awaitPromise: true, returnByValue: true };
    const { result, exceptionDetails } = await this.call("Runtime.evaluate", options);
    if (exceptionDetails) throw new Error(JSON.stringify(exceptionDetails));
    return result.value;
  }

  frame() {
    return this.run(() => new Promise(requestAnimationFrame));
  }

  async press(...keys) {
    for (const key of keys) await this.call("Input.dispatchKeyEvent", { type: "keyDown", key });
    await this.frame();
  }

  text(selector) {
    return this.run((selector) => document.querySelector(selector)?.textContent, selector);
  }

  stop() {
    this.tab = undefined;
    this.call("Browser.close");
    return new Promise((resolve) => this.process.on("exit", resolve));
  }
}

module.exports = { Chromium };
