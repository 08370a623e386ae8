// The view of positions, seen along one axis. The server sends a sample, so zooming and panning ask for nothing.
import { ask } from "./api.js";
import { box, byId, surface, text, theme, ticks, tips } from "./charts.js";
import { colourer, figure, Range, showKey } from "./colours.js";
import { isLargeWorld } from "./controls.js";
import { addOptions, counted, grouped, isShown } from "./dom.js";
import { onSelect, select, selection } from "./inspector.js";

export const interval = () => (isLargeWorld() ? 1500 : 250); // ms

const reach = 12; // how many pixels a click may miss a point by
const dragThreshold = 4; // pixels, below which a press is a click
const deepestZoom = 1000;
const canvas = byId("map");

let sample = null;
let bounds = []; // a Range for each axis
let valueRange = new Range();
let camera = null; // { x, y, zoom }, with the centre in the world's units; null shows all
let projection = null; // of the picture on the canvas
let dragged = 0; // how far the pointer has moved since it was pressed

function unpack(base64) {
  const binary = atob(base64), bytes = new Uint8Array(binary.length);
  for (let i = 0; i < binary.length; i++) bytes[i] = binary.charCodeAt(i);
  return new Float64Array(bytes.buffer);
}

export async function enter() {
  addOptions(byId("colour"), (await ask("names"))?.fields);
}

export async function refresh() {
  const field = byId("colour").value;
  const answer = await ask("map", { color: field });
  if (!answer || field !== byId("colour").value) return;
  if (field !== sample?.field) valueRange = new Range();
  const isFirst = !sample?.ids.length;
  sample = {
    ...answer,
    field,
    ids: unpack(answer.ids),
    slots: unpack(answer.slots),
    axes: (answer.axes ?? []).map(unpack),
    values: answer.values ? unpack(answer.values) : null,
  };
  valueRange.include(sample.values ?? []);
  widenBounds();
  if (isFirst) choosePlane();
  draw();
}

function widenBounds() {
  sample.axes.forEach((coordinates, axis) => {
    bounds[axis] ??= new Range();
    bounds[axis].include(coordinates);
  });
}

// choosePlane looks down on a world that is much flatter in y than in z, such as a game's level.
function choosePlane() {
  const extents = bounds.map(range => range.high - range.low);
  byId("plane").disabled = sample.axes.length < 3;
  byId("plane").value = extents[2] > 2 * extents[1] ? "xz" : "xy";
}

// project fits the world to a surface, with the same scale on both axes and the second pointing up.
function project(s) {
  const names = byId("plane").value, [across, up] = [...names].map(name => "xyz".indexOf(name));
  const middle = range => (range.isEmpty ? 0 : range.low / 2 + range.high / 2);
  const extent = range => (range.isEmpty ? 0 : range.high - range.low);
  const tightFit = Math.max(extent(bounds[across]) / s.width, extent(bounds[up]) / s.height);
  const unitsPerPixel = tightFit > 0 ? 1.04 * tightFit : 1 / s.height;
  const { x, y, zoom } = camera ?? { x: middle(bounds[across]), y: middle(bounds[up]), zoom: 1 };
  const scale = zoom / unitsPerPixel, centreX = s.left + s.width / 2, centreY = s.top + s.height / 2;
  return {
    names, scale, x, y, zoom,
    xs: sample.axes[across],
    ys: sample.axes[up],
    pixelX: worldX => centreX + (worldX - x) * scale,
    pixelY: worldY => centreY - (worldY - y) * scale,
    worldX: pixelX => x + (pixelX - centreX) / scale,
    worldY: pixelY => y - (pixelY - centreY) / scale,
  };
}

export function draw() {
  if (!sample || !isShown("map")) return;
  const count = sample.ids.length, all = counted(sample.total, "entity", "entities");
  byId("map-state").textContent = count < sample.total ? `a sample of ${grouped(count)} out of ${all}` : all;
  showKey(sample, valueRange);
  const s = surface("map");
  projection = count > 0 ? project(s) : null;
  if (!projection) {
    text(s.g, "No entity has a position.", s.left + s.width / 2, s.top + s.height / 2, "center");
    return;
  }
  drawAxes(s);
  s.g.rect(s.left, s.top, s.width, s.height);
  s.g.clip();
  drawPoints(s);
  drawSelection(s.g);
}

// gridLines gives none where a float cannot tell neighbouring lines apart, as when a lone entity has flown far off.
function gridLines(low, high, count) {
  const distinct = high - low > 1e-9 * Math.max(Math.abs(low), Math.abs(high));
  return distinct ? ticks(low, high, count) : [];
}

function drawAxes(s) {
  const { g } = s, { names, pixelX, pixelY, worldX, worldY } = projection, rule = theme("rule");
  for (const x of gridLines(worldX(s.left), worldX(s.right), s.width / 80)) {
    box(g, rule, Math.round(pixelX(x)), s.top, 1, s.height);
    if (pixelX(x) < s.right - 30) text(g, x, pixelX(x), s.bottom + 12, "center");
  }
  for (const y of gridLines(worldY(s.bottom), worldY(s.top), s.height / 80)) {
    box(g, rule, s.left, Math.round(pixelY(y)), s.width, 1);
    if (pixelY(y) > s.top + 6) text(g, y, s.left - 6, pixelY(y), "right");
  }
  text(g, names[0], s.right, s.bottom + 12, "right", theme("ink"));
  text(g, names[1], s.left - 6, s.top - 6, "right", theme("ink"));
}

function drawPoints(s) {
  const { xs, ys, pixelX, pixelY, zoom } = projection, colourOf = colourer(sample, valueRange);
  const spacing = (Math.min(s.width, s.height) * zoom) / Math.sqrt(xs.length);
  const side = Math.max(2, Math.min(8, 0.6 * spacing));
  for (let i = 0; i < xs.length; i++) {
    box(s.g, colourOf(i), pixelX(xs[i]) - side / 2, pixelY(ys[i]) - side / 2, side, side);
  }
}

function drawSelection(g) {
  const i = sample.ids.indexOf(Number(selection()?.id));
  if (i < 0) return;
  g.beginPath();
  g.arc(projection.pixelX(projection.xs[i]), projection.pixelY(projection.ys[i]), 9, 0, 2 * Math.PI);
  for (const [colour, width] of [["card", 6], ["bad", 2.5]]) {
    g.strokeStyle = theme(colour);
    g.lineWidth = width;
    g.stroke();
  }
}

// pointAt returns the index of the nearest point within reach of a pixel, or -1.
function pointAt(x, y) {
  if (!projection) return -1;
  const { xs, ys, pixelX, pixelY } = projection;
  let nearest = -1, least = reach;
  for (let i = 0; i < xs.length; i++) {
    const distance = Math.hypot(pixelX(xs[i]) - x, pixelY(ys[i]) - y);
    if (distance < least) {
      nearest = i;
      least = distance;
    }
  }
  return nearest;
}

tips(canvas, (x, y) => {
  const i = pointAt(x, y);
  if (i < 0) return null;
  const value = sample.values?.[i] ?? NaN;
  const shown = Number.isNaN(value) ? "" : `\n${sample.field}: ${sample.categories?.[value] ?? figure(value)}`;
  return `Entity ${sample.ids[i]}${shown}`;
});

canvas.onclick = event => {
  const i = pointAt(event.offsetX, event.offsetY);
  if (i >= 0 && dragged < dragThreshold) select({ id: String(sample.ids[i]), slot: sample.slots[i] });
};

canvas.onpointerdown = event => {
  dragged = 0;
  canvas.setPointerCapture(event.pointerId);
};

canvas.onpointermove = event => {
  if (event.buttons !== 1 || !projection) return;
  dragged += Math.hypot(event.movementX, event.movementY);
  if (dragged < dragThreshold) return;
  const { x, y, zoom, scale } = projection;
  camera = { x: x - event.movementX / scale, y: y + event.movementY / scale, zoom };
  draw();
};

// The point under the pointer stays where it is.
canvas.onwheel = event => {
  if (!projection) return;
  const zoom = Math.max(1, Math.min(deepestZoom, projection.zoom * 1.25 ** -Math.sign(event.deltaY)));
  if (zoom === projection.zoom) return; // once zoomed right out, the page scrolls
  event.preventDefault();
  const x = projection.worldX(event.offsetX), y = projection.worldY(event.offsetY), ratio = projection.zoom / zoom;
  camera = zoom === 1 ? null : { x: x + (projection.x - x) * ratio, y: y + (projection.y - y) * ratio, zoom };
  draw();
};

function resetView() {
  camera = null;
  bounds = [];
  if (sample) widenBounds();
  draw();
}

canvas.ondblclick = resetView;
byId("plane").onchange = resetView;
onSelect(draw);
