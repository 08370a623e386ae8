// The page: it switches between the views, and keeps the one that is shown up to date. Hidden views ask for nothing.
import { ask, disconnect, isConnected, onProblem, poll } from "./api.js";
import { byId, makeSortable, onRestyle } from "./charts.js";
import { isLargeWorld, onControl, showEnd, showNotice, showStatus, showWaiting } from "./controls.js";
import * as entities from "./entities.js";
import * as frames from "./frames.js";
import * as inspector from "./inspector.js";
import * as map from "./map.js";
import * as schedule from "./schedule.js";
import * as world from "./world.js";

// A view may have enter(), which is called as it is shown; refresh(), which is called every interval()
// milliseconds; and draw().
const views = {
  "frames-view": frames,
  "world-view": world,
  "schedule-view": schedule,
  "entities-view": entities,
  "map-view": map,
};

const statusInterval = () => (isLargeWorld() ? 1500 : 400); // ms
const patience = 3000; // ms for which a request may wait for a frame before the page says so

const currentName = () => (Object.hasOwn(views, location.hash.slice(1)) ? location.hash.slice(1) : "frames-view");
const current = () => views[currentName()];

function switchView() {
  const name = currentName();
  for (const part of document.querySelectorAll("[data-view]")) {
    part.hidden = !part.dataset.view.split(" ").includes(name);
  }
  for (const link of document.querySelectorAll("nav a")) {
    link.ariaCurrent = link.hash === `#${name}` ? "page" : null;
  }
  byId("tip").hidden = true;
  current().draw?.();
  current().enter?.();
}

async function refreshStatus() {
  const overdue = setTimeout(showWaiting, patience);
  const update = await ask("frames", frames.wanted());
  clearTimeout(overdue);
  if (!update || !isConnected()) return;
  showStatus(update.status);
  await frames.take(update);
}

// The server answers this request only when the run ends.
async function awaitEnd() {
  const last = await ask("end");
  if (!last) return;
  disconnect();
  showStatus(last.status);
  const outcome = last.status.failure ? `The run has failed: ${last.status.failure}.` : "The run has ended.";
  showEnd(last.status.failure ? "failed" : "ended", outcome);
  await frames.takeLast(last);
}

onProblem(({ message, lost }) => {
  if (!lost) {
    showNotice(message);
    return;
  }
  disconnect();
  showEnd("disconnected", "The run has ended, or can no longer be reached.");
});

document.querySelectorAll("table.sortable").forEach(makeSortable);
switchView();

const hurries = [poll(refreshStatus, statusInterval), poll(inspector.refresh, inspector.interval)];
for (const view of Object.values(views).filter(v => v.refresh)) {
  hurries.push(poll(() => view === current() && view.refresh(), view.interval));
}
const refreshNow = () => hurries.forEach(hurry => hurry());

addEventListener("hashchange", () => {
  switchView();
  refreshNow();
});
onRestyle(() => current().draw?.());
onControl(refreshNow);
inspector.onSelect(refreshNow);
byId("map-options").addEventListener("change", refreshNow);
awaitEnd();
