// The view of frames. It follows the run, but holds still while the pointer is on a chart or a frame is picked.
import { ask } from "./api.js";
import { byId, drawCharts, ms, onPick, setProfile, short, showFrame } from "./charts.js";
import { byteSize, element, fillFigures, fillTable, grouped, isShown, numberCell, percent, row } from "./dom.js";

let frames = []; // with consecutive numbers, in the form that charts.js takes
let latest = null; // the update that the last of those came in
let ending = null; // the last update of a run that has ended, until the charts are free to show it
let picked = null; // the frame that the user has clicked
let hovering = false;
let inTimeline = null; // the frame that is in the timeline, or on its way there

const millis = nanoseconds => (nanoseconds ?? 0) / 1e6;
const isHeld = () => frames.length > 0 && (hovering || picked !== null);

// chartFrame converts a frame of the profiler. Its slices are null until they have been fetched.
const chartFrame = frame => ({
  number: frame.number,
  start: frame.start,
  work: millis(frame.work),
  wait: millis(frame.wait),
  steps: frame.steps,
  dropped: millis(frame.dropped),
  warmup: frame.warmup ?? false,
  collections: frame.heap?.collections ?? 0,
  wall: frame.wall.map(millis),
  calls: frame.calls,
  slices: frame.slices ? chartSlices(frame.slices, frame.start) : null,
});

function chartSlices(slices, frameStart) {
  const outerFirst = slices.toSorted((a, b) => a.lane - b.lane || a.start - b.start || a.depth - b.depth);
  const within = time => millis(time - frameStart);
  return outerFirst.map(s => [s.lane, s.depth, s.zone, s.role ?? 0, within(s.start), within(s.end)]);
}

// wanted returns the parameters of the next request for frames.
export function wanted() {
  if (isHeld() || !isShown("frames")) return {};
  return { from: (frames.at(-1)?.number ?? -1) + 1 };
}

// take adds the frames of an update.
export async function take(update) {
  if (isHeld() || !update.frames) return;
  const added = update.frames.map(chartFrame);
  const continues = added[0].number === frames.at(-1)?.number + 1; // a fast run leaves gaps between updates
  frames = (continues ? [...frames, ...added] : added).slice(-update.window);
  latest = update;
  draw();
  await showTimeline(frames.at(-1));
}

// takeLast is take for the update that comes as the run ends.
export async function takeLast(update) {
  ending = update;
  if (isHeld()) return;
  ending = null;
  await take(update);
}

async function showTimeline(frame) {
  inTimeline = frame;
  frame.slices ??= chartSlices((await ask("timeline", { frame: frame.number })) ?? [], frame.start);
  if (inTimeline !== frame) return; // a later pick has overtaken this one
  const note = frame === picked ? "The charts hold still while a frame is picked." : "The latest frame.";
  showFrame(frame, frame.slices.length > 0 ? note : "This frame's timeline is no longer kept.");
}

export function draw() {
  if (!latest) return;
  const zones = latest.zones ?? [], { report } = latest;
  for (const frame of frames) {
    while (frame.wall.length < zones.length) frame.wall.push(0); // of zones that were made since
  }
  setProfile({ frames, zones, budget: report.budget_ms, lanes: report.lanes.length });
  if (!isShown("frames")) return;
  drawCharts();
  showFigures(report);
  showSystems(report, zones);
  showEvents(report.events);
}

function showFigures(report) {
  const works = frames.map(f => f.work).sort((a, b) => a - b);
  const percentile = share => works[Math.ceil(share * works.length) - 1];
  const overBudget = report.over_budget_frames;
  fillFigures("frame-figures", [
    { value: ms(percentile(0.5)), label: `median of ${frames.length}` },
    { value: ms(percentile(0.99)), label: "99th percentile", bad: percentile(0.99) > report.budget_ms },
    { value: grouped(report.frames), label: "frames in all" },
    { value: grouped(overBudget), label: `over ${ms(report.budget_ms)}`, bad: overBudget > 0 },
    { value: grouped(report.clamped_frames), label: "clamped", bad: report.clamped_frames > 0 },
    { value: `${short(report.dropped_ms / 1000)} s`, label: "dropped", bad: report.dropped_ms > 0 },
  ]);
}

const timeCell = time => numberCell(time, time.toFixed(time < 10 ? 3 : 1));

// recentMean returns the mean time of a zone's calls in the frames that are shown.
function recentMean(index) {
  const wall = frames.reduce((sum, f) => sum + f.wall[index], 0);
  const calls = frames.reduce((sum, f) => sum + (f.calls[index] ?? 0), 0);
  return calls > 0 ? wall / calls : 0;
}

function showSystems(report, zones) {
  const rowOf = kind => zone => row([
    zone.name,
    timeCell(recentMean(zones.findIndex(z => z.kind === kind && z.name === zone.name && z.group === zone.phase))),
    timeCell(zone.ms.mean),
    timeCell(zone.ms.max),
    numberCell(zone.calls, grouped(zone.calls)),
    numberCell(zone.budget_share, percent(zone.budget_share)),
    numberCell(zone.efficiency, percent(zone.efficiency)),
    numberCell(zone.ns_per_entity, zone.ns_per_entity ? short(zone.ns_per_entity) : "–"),
  ]);
  const rows = [...report.systems.map(rowOf("system")), ...report.zones.map(rowOf("zone"))];
  fillTable("systems", rows, "No system has been timed.");
}

function showEvents(events) {
  const listener = ({ name, total_ms }) => element("div", "", `${name}: ${short(total_ms)}`);
  fillTable("events", events.map(event => row([
    event.name,
    numberCell(event.count, grouped(event.count)),
    numberCell(event.bytes, byteSize(event.bytes)),
    timeCell(event.total_ms),
    event.listeners.length > 0 ? element("td", "", ...event.listeners.map(listener)) : "–",
  ])), "No event has been timed.");
}

onPick(number => {
  const frame = frames.find(f => f.number === number);
  if (!frame) return;
  picked = frame;
  byId("follow").hidden = false;
  showTimeline(frame);
});

byId("follow").onclick = () => {
  picked = null;
  byId("follow").hidden = true;
  showTimeline(frames.at(-1));
  if (ending) takeLast(ending);
};

for (const id of ["frames", "stack", "timeline"]) {
  byId(id).addEventListener("pointerenter", () => (hovering = true));
  byId(id).addEventListener("pointerleave", () => {
    hovering = false;
    if (ending) takeLast(ending);
  });
}
