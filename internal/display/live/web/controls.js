// The top of the page: the state of the run, and the controls of its clock.
import { ask, isConnected } from "./api.js";
import { byId, short } from "./charts.js";
import { counted, grouped, setText } from "./dom.js";

const scales = [0.01, 0.1, 0.25, 0.5, 1, 2, 4, 16];

let status = null; // the latest
let afterControl = () => {};

// A large world keeps every core busy, and a browser on the same machine draws at its expense. A sample of it also
// misses the cache at every entity. So the views refresh less often.
export const isLargeWorld = () => status?.entities > 200_000;

export function onControl(handle) {
  afterControl = handle;
}

function showState(state, words = state) {
  byId("state").dataset.state = state;
  setText(byId("state"), words);
}

export function showStatus(latest) {
  const scaleChanged = latest.scale !== status?.scale;
  status = latest;
  document.title = `${status.title}: live`;
  setText(byId("title"), status.title);
  setText(byId("progress"), `Step ${grouped(status.step)}, ${counted(status.entities, "entity", "entities")}`);
  setText(byId("pause"), status.paused ? "Resume" : "Pause");
  showState(status.paused ? "paused" : "running");
  byId("controls").disabled = false;
  byId("scale").disabled = status.lockstep;
  byId("scale").title = status.lockstep ? "A run in lockstep has one step in each frame" : "";
  if (scaleChanged) showScale();
}

// showScale also offers a scale that the program or its window has set.
function showScale() {
  const offered = [...new Set([...scales, status.scale])].sort((a, b) => a - b);
  const option = scale => new Option(`× ${short(scale)}`, scale, false, scale === status.scale);
  byId("scale").replaceChildren(...offered.map(option));
}

export function showWaiting() {
  if (isConnected()) showState("waiting", "waiting for a frame");
}

export function showNotice(words) {
  byId("notice").textContent = words;
  byId("notice").hidden = !words;
}

export function showEnd(state, sentence) {
  showState(state);
  showNotice(`${sentence} The page keeps what it had loaded.`);
  document.title = `${status?.title ?? "Live"}: ${state}`;
  byId("controls").disabled = true;
  for (const control of document.querySelectorAll("#search *, #more, #colour")) control.disabled = true;
}

async function control(parameters) {
  showNotice("");
  const latest = await ask("control", parameters, { method: "POST" });
  if (!latest || !isConnected()) return;
  showStatus(latest);
  afterControl();
}

async function saveCapture() {
  const capture = await ask("capture", {}, { as: "blob" });
  if (!capture) return;
  const link = document.createElement("a");
  link.href = URL.createObjectURL(capture);
  link.download = `${status.title}-${status.step}.capture`;
  link.click();
  setTimeout(() => URL.revokeObjectURL(link.href), 60_000); // by then the browser has read it
}

byId("pause").onclick = () => control({ action: status.paused ? "resume" : "pause" });
byId("step").onclick = () => control({ action: "step" });
byId("scale").onchange = event => control({ action: "scale", value: event.target.value });
byId("capture").onclick = saveCapture;
