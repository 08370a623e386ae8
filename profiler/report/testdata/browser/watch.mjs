// usage: node watch.mjs CHROMIUM URL frames|map
// Keeps a view of the live page open for a benchmark. It answers each line "show" or "hide" with a line.
import { createInterface } from "node:readline";
import { chromium } from "playwright-core";

const [executablePath, url, view] = process.argv.slice(2);
const browser = await chromium.launch({ executablePath });
const page = await browser.newPage();
await page.goto(`${url}#${view}-view`);

// The run may have no frames yet, so the field cannot be picked from a list that it has sent.
await page.$eval("#colour", select => select.add(new Option("speed", "speed", true, true)));

for await (const command of createInterface({ input: process.stdin })) {
  // A hidden page asks for nothing, but a headless one is never really hidden.
  const setHidden = value => Object.defineProperty(document, "hidden", { value, configurable: true }).hidden;
  await page.evaluate(setHidden, command === "hide");
  console.log("done");
}
await browser.close();
