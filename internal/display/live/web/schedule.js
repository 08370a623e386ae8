// The view of the schedule: what runs when, which conflict forces each wait, and who publishes and hears each event.
import { ask } from "./api.js";
import { byId } from "./charts.js";
import { element, row } from "./dom.js";

export const interval = () => 2000; // ms

let shown = ""; // the schedule on the page, as JSON

export async function refresh() {
  const schedule = await ask("schedule");
  if (!schedule || JSON.stringify(schedule) === shown) return;
  shown = JSON.stringify(schedule);
  const sections = [...Map.groupBy(schedule.systems ?? [], system => system.phase)].map(phaseSection);
  if (sections.length === 0) sections.push(element("section", "", schedule.problem ?? "The schedule has no systems."));
  if (schedule.events) sections.push(eventSection(schedule.events));
  byId("schedule").replaceChildren(...sections);
}

function phaseSection([phase, systems]) {
  const levels = [...Map.groupBy(systems, system => system.level)].sort(([a], [b]) => a - b);
  const levelRow = ([level, members]) =>
    element("div", "level", element("span", "", level), element("div", "", ...members.map(systemCard)));
  const title = `${phase[0].toUpperCase()}${phase.slice(1)} phase `;
  const heading = element("h2", "", title, element("small", "", "systems with the same number may run side by side"));
  return element("section", "", heading, ...levels.map(levelRow));
}

function systemCard(system) {
  const notes = (system.waits ?? []).map(wait => `after ${wait.for}: ${wait.reason}`);
  if (system.conditional) notes.unshift("on a condition");
  if (system.disabled) notes.unshift("disabled");
  const name = element("strong", "", system.name);
  const hints = notes.map(note => element("p", "hint", note));
  return element("div", system.disabled ? "system off" : "system", name, ...hints);
}

function eventSection(events) {
  const names = list => list?.join(", ") ?? "–";
  const headings = ["Name", "Kind", "Published by", "Read by", "Heard by"].map(title => element("th", "", title));
  const rows = events.map(event => row([
    event.name,
    event.immediate ? "signal" : "event",
    names(event.publishers),
    names(event.readers),
    names(event.listeners),
  ]));
  const table = element("table", "", element("thead", "", row(headings)), element("tbody", "", ...rows));
  return element("section", "", element("h2", "", "Events"), element("div", "scroll", table));
}
