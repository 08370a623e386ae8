// The view that finds entities by component, name or id.
import { ask } from "./api.js";
import { byId } from "./charts.js";
import { addOptions, counted, element, fillTable, row } from "./dom.js";
import { onSelect, select, selection } from "./inspector.js";

const form = byId("search");

let conditions = null; // of the latest search
let matches = [];
let next = 0; // where that search goes on, or 0 if it has found all
let underWay = null; // aborts the request

export async function enter() {
  if (!conditions) startSearch();
  addOptions(form.elements.component, (await ask("names"))?.components);
}

function startSearch() {
  conditions = Object.fromEntries(new FormData(form));
  matches = [];
  next = 0;
  continueSearch();
}

async function continueSearch() {
  underWay?.abort(); // a search of a large world takes many frames
  underWay = new AbortController();
  const { signal } = underWay;
  byId("search-state").textContent = "searching…";
  byId("more").hidden = true;
  const found = await ask("search", { ...conditions, from: next }, { signal });
  if (signal.aborted) return;
  if (!found) {
    byId("search-state").textContent = "";
    return;
  }
  matches.push(...(found.matches ?? []));
  next = found.next ?? 0;
  byId("search-state").textContent = `${next ? "the first " : ""}${counted(matches.length, "match", "matches")}`;
  byId("more").hidden = !next;
  fillTable("matches", matches.map(matchRow), "No entity matches.");
  markSelected();
  if (matches.length === 1) select(matches[0]);
}

function matchRow(match) {
  const id = element("td", "", element("button", "link", match.id)); // a button, so that keys can reach it
  const made = row([id, match.name ?? "–", match.components?.join(", ") ?? "–"]);
  made.dataset.id = match.id;
  made.onclick = () => {
    select(match);
    byId("entity").scrollIntoView({ block: "nearest" }); // on a narrow screen it is below the list
  };
  return made;
}

function markSelected() {
  for (const matchedRow of byId("matches").querySelectorAll("[data-id]")) {
    matchedRow.ariaCurrent = matchedRow.dataset.id === selection()?.id ? "true" : null;
  }
}

form.onsubmit = event => {
  event.preventDefault();
  startSearch();
};
form.elements.component.onchange = () => form.requestSubmit();
byId("more").onclick = continueSearch;
onSelect(markSelected);
