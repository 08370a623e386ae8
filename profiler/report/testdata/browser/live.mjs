// usage: node live.mjs CHROMIUM URL light|dark WIDTH
// Drives every view of the live page of the Go test's herd. It prints a line when the test is to end the run.
import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { gunzipSync } from "node:zlib";
import { chromium } from "playwright-core";

const [executablePath, url, colorScheme, width] = process.argv.slice(2);
const markup = "</script><b>";

const browser = await chromium.launch({ executablePath });
const page = await browser.newPage({ colorScheme, viewport: { width: Number(width), height: 900 } });
const complaints = [];
page.on("console", message => complaints.push(message.text()));
page.on("pageerror", error => complaints.push(error.message));
page.on("request", request => {
  if (new URL(request.url()).origin !== new URL(url).origin) complaints.push(`it fetched ${request.url()}`);
});

// sees waits for an element to show some text.
const sees = (selector, hasText) => page.locator(selector, { hasText }).first().waitFor();
const picture = selector => page.$eval(selector, canvas => canvas.toDataURL());
const changes = (selector, before) =>
  page.waitForFunction(([s, old]) => document.querySelector(s).toDataURL() !== old, [selector, before]);
const step = async () => Number((await page.textContent("#progress")).match(/Step ([\d,]+)/)[1].replaceAll(",", ""));

async function checkLayout() {
  assert.equal(await page.locator("b:not(.figures b)").count(), 0, "a name has become markup");
  assert.ok(await page.evaluate(() => document.documentElement.scrollWidth <= innerWidth), "the page is too wide");
}

async function frames() {
  await sees("#title", `herd${markup}`);
  await sees("#state", "running");
  await sees("#systems td", `shout${markup}`);
  await sees("#events td", `hear${markup}`);
  await sees("#frame-figures", "clamped");
  await sees("#chosen", /^Frame \d\d/);
  await changes("#frames", await picture("#frames"));

  await page.click("#frames", { position: { x: 100, y: 100 } });
  await sees("#explanation", "while a frame is picked");
  const picked = Number((await page.textContent("#chosen")).match(/\d+/)[0]);
  await page.keyboard.press("ArrowRight");
  await sees("#chosen", `Frame ${picked + 1}:`);
  await sees("#explanation", "while a frame is picked");
  const whole = await picture("#timeline");
  await page.hover("#timeline");
  await page.mouse.wheel(0, -100);
  await changes("#timeline", whole);

  await page.click("#follow");
  await sees("#explanation", "The latest frame");
  await page.click("#systems th:has-text('Name')");
  await sees("#systems tbody tr:last-child", "transform.move");
}

async function controls() {
  await page.click("#pause");
  await sees("#state", "paused");
  const paused = await step();
  await page.click("#step");
  await sees("#progress", `Step ${(paused + 1).toLocaleString("en-US")},`);

  const [download] = await Promise.all([page.waitForEvent("download"), page.click("#capture")]);
  assert.equal(JSON.parse(gunzipSync(readFileSync(await download.path()))).capture.steps, paused + 1);

  const [scaled] = await Promise.all([page.waitForResponse(/action=scale/), page.selectOption("#scale", "2")]);
  assert.equal((await scaled.json()).scale, 2);
  await page.click("#pause");
  await sees("#state", "running");
}

async function world() {
  await page.click("nav >> text=World");
  await sees("#world-figures div", /^102entities/);
  await sees("#components tbody tr:first-child", /^routelist14 kB/);
  await sees("#archetypes td", `position, name, ${markup}, route`);
}

async function schedule() {
  await page.click("nav >> text=Schedule");
  await sees("#schedule .system", `shout${markup}after transform.move`);
  await sees("#schedule td", `call${markup}`);
}

async function entities() {
  await page.click("nav >> text=Entities");
  await sees("#search-state", "the first 50 matches");
  await page.click("#more");
  await sees("#search-state", "the first 100 matches");

  await page.selectOption("#search select", "marked");
  await sees("#search-state", /^2 matches/);
  await page.click("#matches tr[data-id='101']");
  await sees("#entity", `Entity 101: Leader ${markup}`);
  await sees("#fields dd", "9223372036854775809");
  await checkLayout();
  await page.click("#fields .link");
  await sees("#entity", /^Entity 100$/);

  await page.fill("#search [name=name]", "LEADER </");
  await page.click("#search button");
  await sees("#entity", "Entity 101");

  await page.fill("#search [name=name]", "");
  await page.fill("#search [name=id]", "7");
  await page.selectOption("#search select", "");
  await sees("#fields dd", /^\[7, /);
}

async function map() {
  await page.click("nav >> text=Map");
  await sees("#map-state", "102 entities");
  await page.selectOption("#colour", `${markup}.mood`);
  await sees("#map-legend li", markup);
  await page.selectOption("#colour", "x");
  await sees("#colour-high", /^100$/);

  // The world is 100 by 20, and is fitted with 4% to spare between the margins. The leader is at the top middle.
  const box = await page.locator("#map").boundingBox(), inner = { width: box.width - 60, height: box.height - 34 };
  const position = { x: 52 + inner.width / 2, y: 14 + inner.height / 2 - (10 * inner.width) / 104 };
  await page.click("#map", { position });
  await sees("#entity", "Entity 101");
  await sees("#tip", "x: 50");

  await page.mouse.wheel(0, -100);
  await page.selectOption("#plane", "xz");
  await page.click("#map", { position: { x: 52 + inner.width * (0.5 - 50 / 104), y: 14 + inner.height / 2 } });
  await sees("#entity", /^Entity 0$/);
}

async function end() {
  console.log("end the run");
  await sees("#state", "ended");
  await sees("#notice", "The run has ended.");
  assert.ok(await page.isDisabled("#pause"));
  await page.click("nav >> text=Frames");
  await page.click("#frames", { position: { x: 100, y: 100 } });
  await sees("#explanation", "while a frame is picked");
  await page.waitForTimeout(1000); // for any request that would fail, now that the server has gone
}

try {
  await page.goto(url);
  for (const check of [frames, controls, world, schedule, entities, map, end]) {
    await check();
    await checkLayout();
  }
} finally {
  await browser.close();
  assert.deepEqual(complaints, []);
}
