// Building elements and writing numbers. Names come from users, so they are only ever appended as text.
import { byId, short, sortRows } from "./charts.js";

export const grouped = n => n.toLocaleString("en-US");
export const counted = (n, one, many = `${one}s`) => `${grouped(n)} ${n === 1 ? one : many}`;
export const percent = share => `${Math.round(share * 100)}%`;

export function byteSize(bytes) {
  const units = ["B", "kB", "MB", "GB", "TB"];
  const power = Math.min(units.length - 1, Math.floor(Math.log10(Math.max(1, bytes)) / 3));
  return `${short(bytes / 1000 ** power)} ${units[power]}`;
}

export function element(tag, className, ...children) {
  const made = document.createElement(tag);
  if (className) made.className = className;
  made.append(...children);
  return made;
}

// numberCell returns a cell that sorts by its value, whatever it shows.
export function numberCell(value, ...shown) {
  const cell = element("td", "", ...shown);
  cell.dataset.value = value;
  return cell;
}

// row returns a row of cells, each of which may be given as its text.
export const row = cells => element("tr", "", ...cells.map(c => (c instanceof Element ? c : element("td", "", c))));

// fillTable replaces a table's rows, and keeps the order that the user has chosen.
export function fillTable(id, rows, ifEmpty) {
  const table = byId(id);
  table.tBodies[0].replaceChildren(...rows);
  sortRows(table);
  if (rows.length > 0) return;
  const note = element("td", "empty", ifEmpty);
  note.colSpan = table.tHead.rows[0].cells.length;
  table.tBodies[0].append(row([note]));
}

// fillFigures shows a card for each { value, label, bad }.
export function fillFigures(id, figures) {
  const card = ({ value, label, bad }) => element("div", bad ? "bad" : "", element("b", "", value), label);
  byId(id).replaceChildren(...figures.map(card));
}

// addOptions adds those of the names that a select does not offer yet.
export function addOptions(select, names) {
  const offered = new Set([...select.options].map(option => option.value));
  for (const name of names ?? []) {
    if (!offered.has(name)) select.add(new Option(name, name));
  }
}

// setText leaves an element alone if its text is the same, which keeps the user's selection in it.
export function setText(target, words) {
  if (target.textContent !== words) target.textContent = words;
}

export const isShown = id => byId(id).checkVisibility();
