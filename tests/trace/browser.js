// Tests the trace page, and the Perfetto export, in Debian's chromium.
"use strict";
const assert = require("assert/strict");
const { execFileSync } = require("child_process");
const fs = require("fs");
const os = require("os");
const path = require("path");
const { Chromium } = require("./chromium");

const GOLET = process.env.GOLET ?? path.join(__dirname, "../../build/bin/golet");
const STORED = path.join(__dirname, "../scripts/testdata/version1.trace");
const PROGRAM = path.join(__dirname, "../scripts/testdata/traced.gl");
const work = fs.mkdtempSync(path.join(os.tmpdir(), "golet-"));
const browser = new Chromium(path.join(work, "profile"));

function trace(...args) {
  return execFileSync(GOLET, ["trace", ...args], { cwd: work, encoding: "utf8", stdio: "pipe" });
}

/** The sentences that --text printed, without their times and places. */
function sentences(text) {
  const lines = text.trimEnd().split("\n");
  return lines.map((line) => line.replace(/^.*? ms {2}| \(\w+\.gl:\d+\)$/g, ""));
}

function currentLink() {
  return browser.run(() => document.querySelector("#link").hash);
}

async function saysWhatTextSays() {
  const told = sentences(trace("--text", "-o", "all.html", STORED));
  await browser.open(`file://${work}/all.html#step=0`);
  const shown = await browser.run((count) =>
    Array.from({ length: count }, () => {
      const sentence = document.querySelector("#what").textContent;
      onkeydown(new KeyboardEvent("keydown", { key: "ArrowRight" }));
      return sentence;
    }), told.length);
  assert.deepEqual(shown, told);
}

async function followsLinksAndKeys() {
  const told = sentences(trace("--text", "-o", "keys.html", STORED));
  const steal = told.findIndex((sentence) => sentence.includes("steals"));
  await browser.open(`file://${work}/keys.html#step=${steal}`);
  assert.equal(await browser.text("#what"), told[steal]);
  const stolen = await browser.run(() =>
    Array.from(document.querySelectorAll(".chip.involved"), (chip) => chip.textContent),
  );
  assert.deepEqual(stolen, told[steal].match(/G\d+/g));

  const picture = await browser.text("#picture");
  await browser.press("End", "Home", "t", "PageDown", "PageUp");
  assert.equal(await currentLink(), `#step=${steal}`);
  assert.equal(await browser.text("#picture"), picture);

  await browser.press(..."gzwsad0mp][.,??2");
  assert.match(await browser.text("#stack-changes"), /main\.depth, pool\.gl:\d+/);
  await browser.press("3");
  assert.match(await browser.text("#safepoints"), /pool\.gl:\d+loop/);
  await browser.run(() => document.querySelector("#safepoints a").click());
  await browser.frame();
  assert.match(await browser.text("#what"), /answers at a loop's poll/);
  assert.match(await browser.text("#source .current"), /for /);
  assert.ok(await browser.run(() => document.documentElement.scrollHeight <= innerHeight));
}

async function keepsTextAsText() {
  const told = sentences(trace("--text", "-o", "markup.html", PROGRAM, "markup"));
  const log = told.findIndex((sentence) => sentence.includes("logs"));
  await browser.open(`file://${work}/markup.html#step=${log}`);
  assert.ok((await browser.text("#what")).includes('<img src=x onerror="hacked=1">{g}\n'));
  assert.ok((await browser.text("#source")).includes("</script><!-- <script>"));
  assert.equal(await browser.run(() => document.images.length), 0);
}

/** Presses a key on each of 60 frames, and gives the mean time of a frame. */
function frameTime(key) {
  return browser.run(async (key) => {
    const start = performance.now();
    for (let i = 0; i < 60; i++) {
      onkeydown(new KeyboardEvent("keydown", { key: key[i % key.length] }));
      await new Promise(requestAnimationFrame);
    }
    return Math.round((performance.now() - start) / 60);
  }, key);
}

async function copesWithAMillionEvents() {
  trace("-o", "large.html", PROGRAM, "chatter", "150000");
  const start = Date.now();
  await browser.open(`file://${work}/large.html`);
  const opening = Date.now() - start;
  const events = Number(/of (\d+)/.exec(await browser.text("#link"))[1]);
  await browser.press("w", "w");
  const byP = await frameTime("da");
  await browser.press("g");
  const byG = await frameTime("da");
  await browser.press("End");
  const back = await frameTime(["ArrowLeft"]);
  const fromCheckpoint = await browser.text("#picture");
  await browser.open(`file://${work}/large.html?afresh${await currentLink()}`);
  assert.equal(await browser.text("#picture"), fromCheckpoint);
  console.log(`${events} events open in ${opening} ms; a frame takes ${byP} ms to pan by P,`,
    `${byG} ms by G, and ${back} ms to step back`);
  assert.ok(events >= 1e6 && opening < 5000 && Math.max(byP, byG, back) < 100);
}

// Debian's chromium lacks chrome://tracing, so this asks the engine of its Performance panel.
async function loadsInChromiumsViewer() {
  trace("--perfetto", "flows.json", STORED);
  const records = JSON.parse(fs.readFileSync(path.join(work, "flows.json"), "utf8")).traceEvents;
  await browser.open("devtools://devtools/bundled/devtools_app.html");
  const flows = await browser.run(async (records) => {
    const { TraceModel } = await import("./models/trace/trace.js");
    const model = TraceModel.Model.createWithAllHandlers();
    await model.parse(records);
    return model.parsedTrace().data.Flows.flows.map((flow) => flow.map((event) => event.name));
  }, records);
  assert.ok(flows.length > 0);
  assert.equal(flows.length, records.filter((record) => record.ph === "s").length);
  for (const [from, to] of flows) assert.match(from, new RegExp(`(creates|wakes) ${to}\\b`));
}

function timeLimit() {
  return new Promise((_, reject) => setTimeout(reject, 30000, new Error("timed out")).unref());
}

async function main() {
  const tests = [saysWhatTextSays, followsLinksAndKeys, keepsTextAsText, copesWithAMillionEvents,
    loadsInChromiumsViewer];
  let failed = 0;
  await browser.start();
  for (const test of tests) {
    try {
      await Promise.race([test(), timeLimit()]);
      assert.deepEqual(browser.errors.splice(0), []);
    } catch (error) {
      failed++;
      console.log(`FAIL ${test.name}: ${error.stack}`);
    }
  }
  await browser.stop();
  fs.rmSync(work, { recursive: true, maxRetries: 5 });
  console.log(`${tests.length - failed} passed, ${failed} failed`);
  process.exitCode = failed ? 1 : 0;
}

main();
