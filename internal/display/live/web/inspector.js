// The fields of the selected entity, beside the search and the map.
import { ask } from "./api.js";
import { byId } from "./charts.js";
import { isLargeWorld } from "./controls.js";
import { counted, element, isShown, setText } from "./dom.js";

export const interval = () => (isLargeWorld() ? 1500 : 400); // ms

let selected = null; // { id, slot, gone }
let layout = ""; // all that is shown but the values, as JSON
const listeners = [];

export const selection = () => selected;

export function onSelect(listener) {
  listeners.push(listener);
}

export function select({ id, slot }) {
  selected = { id, slot, gone: false };
  layout = "";
  byId("inspector").classList.remove("gone");
  byId("entity").textContent = `Entity ${id}`;
  byId("fields").replaceChildren();
  listeners.forEach(listener => listener());
}

export async function refresh() {
  const asked = selected;
  if (!asked || asked.gone || !isShown("inspector")) return;
  const entity = await ask("entity", { id: asked.id, slot: asked.slot });
  if (!entity || asked !== selected) return;
  if (!entity.found) {
    selected.gone = true;
    byId("inspector").classList.add("gone");
    byId("entity").textContent = `Entity ${asked.id} has been despawned`;
    return;
  }
  selected.slot = entity.slot;
  setText(byId("entity"), entity.name ? `Entity ${entity.id}: ${entity.name}` : `Entity ${entity.id}`);
  showComponents(entity.components ?? []);
}

// showComponents keeps the elements for as long as only values change, so that a link survives until it is clicked.
function showComponents(components) {
  const latestLayout = JSON.stringify(components, (key, value) => (key === "value" ? undefined : value));
  if (latestLayout !== layout) {
    layout = latestLayout;
    byId("fields").replaceChildren(...components.flatMap(componentElements));
  }
  const cells = byId("fields").querySelectorAll("dd");
  components.flatMap(component => component.fields ?? []).forEach((field, i) => {
    if (!field.link) setText(cells[i], field.value);
  });
}

function componentElements({ name, fields, length, cut }) {
  const terms = (fields ?? []).flatMap(({ path, link }) => [
    element("dt", "", path),
    link ? element("dd", "", linkTo(link)) : element("dd", ""),
  ]);
  const notes = [length !== undefined && counted(length, "element"), cut && "only the first fields are shown"];
  const note = notes.filter(Boolean).join("; ");
  return [element("h3", "", name), element("dl", "", ...terms), ...(note ? [element("p", "hint", note)] : [])];
}

function linkTo(target) {
  const button = element("button", "link", target.name ? `entity ${target.id}: ${target.name}` : `entity ${target.id}`);
  button.onclick = () => select(target);
  return button;
}
