// The view of archetypes and memory.
import { ask } from "./api.js";
import { byId } from "./charts.js";
import { byteSize, element, fillFigures, fillTable, grouped, numberCell, percent, row } from "./dom.js";

export const interval = () => 1000; // ms

const countCell = n => numberCell(n, grouped(n));
const sizeCell = bytes => numberCell(bytes, byteSize(bytes));

function shareCell(share) {
  const filled = element("i", "");
  filled.style.width = percent(share);
  return numberCell(share, element("span", "share", filled), element("span", "", percent(share)));
}

export async function refresh() {
  const world = await ask("world");
  if (!world) return;
  fillFigures("world-figures", [
    { value: grouped(world.entities), label: "entities" },
    { value: grouped(world.archetype_count), label: "archetypes" },
    { value: grouped(world.chunks), label: "chunks" },
    { value: byteSize(world.bytes), label: "in the world" },
    { value: world.entities > 0 ? byteSize(world.bytes / world.entities) : "–", label: "an entity" },
    { value: byteSize(world.heap_bytes), label: "in Go's heap" },
  ]);
  showComponents(world.components ?? [], world.bytes);
  showArchetypes(world.archetypes ?? [], world.archetype_count);
}

function showComponents(components, worldBytes) {
  const valueBytes = components.reduce((sum, c) => sum + c.bytes, 0);
  const rest = byteSize(Math.max(0, worldBytes - valueBytes));
  byId("other-bytes").textContent = `values only; handles, indices and spare room take another ${rest}`;
  fillTable("components", components.map(c => row([
    c.name,
    c.storage,
    countCell(c.entities),
    sizeCell(c.bytes),
    shareCell(Math.min(1, c.bytes / Math.max(1, worldBytes))),
  ])), "The world has no components.");
}

function showArchetypes(archetypes, count) {
  const cut = archetypes.length < count ? `the largest ${archetypes.length}; ` : "";
  byId("listed-archetypes").textContent = `${cut}sparse components are no part of one`;
  fillTable("archetypes", archetypes.map(a => row([
    a.components?.join(", ") ?? "(none)",
    countCell(a.entities),
    countCell(a.chunks),
    sizeCell(a.bytes),
  ])), "The world has no entities.");
}
