// usage: node check.mjs CHROMIUM FOLDER
// Checks the page and the trace that the Go test has left in the folder.
import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { pathToFileURL } from "node:url";
import { chromium } from "playwright-core";

const [executablePath, folder] = process.argv.slice(2);
const markup = "</script><b>";

const browser = await chromium.launch({ executablePath });
for (const colorScheme of ["light", "dark"]) {
  const page = await browser.newPage({ colorScheme, offline: true }), complaints = [];
  page.on("console", message => complaints.push(message.text()));
  page.on("pageerror", error => complaints.push(error.message));
  await page.goto(pathToFileURL(`${folder}/empty.html`).href);
  await page.goto(pathToFileURL(`${folder}/page.html`).href);

  // The chart has 60 bars between its margins of 52 and 8.
  const { width } = await page.locator("#frames").boundingBox();
  await page.click("#frames", { position: { x: 52 + ((width - 60) * 30.5) / 60, y: 100 } });
  assert.match(await page.textContent("#chosen"), /^Frame 30: 40 ms/);
  assert.match(await page.textContent("#explanation"), /the listener sluggish/);
  await page.keyboard.press("ArrowRight");
  assert.match(await page.textContent("#chosen"), /^Frame 31/);

  const picture = () => page.$eval("#timeline", canvas => canvas.toDataURL()), whole = await picture();
  await page.hover("#timeline", { position: { x: 100, y: 50 } });
  assert.equal(await page.textContent("#tip"), `system ${markup}: 5 ms`);
  await page.mouse.wheel(0, -100);
  await page.waitForFunction(before => document.getElementById("timeline").toDataURL() !== before, whole);

  const top = () => page.textContent("#systems tbody td");
  await page.click("#systems th:has-text('Max')");
  assert.equal(await top(), markup);
  await page.click("#systems th:has-text('Max')");
  assert.notEqual(await top(), markup);
  assert.equal(await page.locator("section b, h1 b").count(), 0);
  assert.deepEqual(complaints, []);
}
await browser.close();

globalThis.DOMRect ??= class {};
const { TraceModel } = await import("@paulirish/trace_engine");
const model = TraceModel.Model.createWithAllHandlers();
await model.parse(JSON.parse(readFileSync(`${folder}/trace.json`, "utf8")).traceEvents);
const threads = [...model.parsedTrace().data.Renderer.processes.values()].flatMap(p => [...p.threads.values()]);
const worker = threads.find(thread => thread.name === "worker 0");
assert.equal(worker.entries.filter(e => e.name === markup).length, 64);
assert.equal(worker.tree.roots.size, 64);
assert.equal(worker.tree.maxDepth, 4);
