// The charts of a profile, for the HTML report and the live page. A page has the canvases "frames", "stack",
// "histogram" and "timeline", calls setProfile and then drawCharts, and answers a pick by calling showFrame.
//
// Times are in milliseconds. A frame is { number, work, wait, steps, dropped, warmup, collections, wall, slices },
// where wall is by zone, and a slice is [lane, depth, zone, role, start, end].
//
// Names come from users, so they reach the page only through textContent and fillText.
export const byId = id => document.getElementById(id);

const themeColours = new Map(); // reading a style for every bar would be slow

export function theme(name) {
  if (!themeColours.has(name)) themeColours.set(name, getComputedStyle(document.body).getPropertyValue(`--${name}`));
  return themeColours.get(name);
}

export const short = x => String(Number(x.toPrecision(3)));
export const ms = x => (x > 0 && x < 0.1 ? `${short(x * 1000)} µs` : `${short(x)} ms`);
export const plural = (n, noun) => `${n} ${noun}${n === 1 ? "" : "s"}`;
export const largest = (list, of) => list.reduce((most, item) => Math.max(most, of(item)), 0);

// The heaviest systems get the most distinct colours, and the same ones in every chart.
const palette = ["#6ea8e6", "#f0a35e", "#6cc59a", "#c99be0", "#e88a9a", "#d9c65c", "#63c7d1", "#b39a84", "#a3c264", "#9aa0ee"];
const colours = new Map(); // by the index of a zone
const depths = []; // the deepest slice that each lane has shown; lanes never shrink, or the page would jump

let frames = [], zones = [], budget = 0, lanes = 0;
let stacked = []; // the zones in the chart by system, heaviest first
let pick = () => {}; // is called with the number of a frame that the user has picked
let chosen = null; // the frame in the timeline
let view = [0, 1]; // the part of it that the timeline shows

// setProfile replaces what the charts show. A zone keeps the colour that it got first.
export function setProfile(profile) {
  ({ frames, zones, budget, lanes } = profile);
  const coloured = zones
    .map((zone, index) => ({ ...zone, index, total: frames.reduce((sum, f) => sum + f.wall[index], 0) }))
    .filter(z => ["system", "event", "listener", "zone"].includes(z.kind))
    .sort((a, b) => b.total - a.total);
  for (const { index } of coloured) {
    if (!colours.has(index)) colours.set(index, palette[colours.size % palette.length]);
  }
  const used = coloured.filter(z => z.total > 0);
  const outermost = used.filter(z => z.kind === "system" || z.kind === "event");
  stacked = outermost.length > 0 ? outermost : used;
}

// onPick sets what a click on a frame calls, or an arrow key in the chart of frames.
export function onPick(handle) {
  pick = handle;
  byId("frames").onkeydown = event => {
    const step = { ArrowLeft: -1, ArrowRight: 1 }[event.key];
    if (chosen && step) pick(chosen.number + step);
  };
}

// surface clears a canvas, and returns its context and the box inside its axes.
export function surface(id, left = 52) {
  const canvas = byId(id), scale = devicePixelRatio, { clientWidth: width, clientHeight: height } = canvas;
  Object.assign(canvas, { width: width * scale, height: height * scale });
  const g = canvas.getContext("2d");
  g.scale(scale, scale);
  Object.assign(g, { font: "11px system-ui, sans-serif", textBaseline: "middle" });
  return { g, canvas, left, top: 14, right: width - 8, bottom: height - 20, width: width - 8 - left, height: height - 34 };
}

export function ticks(lo, hi, count, least = 0) {
  const rough = Math.max((hi - lo) / Math.max(1, count), least, 1e-9), power = 10 ** Math.floor(Math.log10(rough));
  const step = power * [1, 2, 5, 10].find(m => m * power >= rough), values = [];
  for (let i = Math.ceil(lo / step); i * step <= hi; i++) values.push(Number((i * step).toPrecision(10)));
  return values;
}

export function box(g, colour, x, y, width, height) {
  g.fillStyle = colour;
  g.fillRect(x, y, width, height);
}

export function text(g, words, x, y, textAlign, fillStyle = theme("faint")) {
  Object.assign(g, { textAlign, fillStyle }).fillText(words, x, y);
}

// valueAxis rules a chart from 0 to most, and returns the map from a value to its y.
function valueAxis(s, most, label, least) {
  const y = value => s.bottom - (value / (most || 1)) * s.height;
  for (const value of ticks(0, most, 5, least)) {
    box(s.g, theme("rule"), s.left, Math.round(y(value)), s.width, 1);
    text(s.g, label(value), s.left - 6, y(value), "right");
  }
  return y;
}

export function legend(id, entries) {
  byId(id).replaceChildren(...entries.map(([name, colour]) => {
    const item = document.createElement("li"), swatch = document.createElement("i");
    swatch.style.background = colour;
    item.append(swatch, name);
    return item;
  }));
}

// tips shows what describe says about the point under the mouse.
export function tips(canvas, describe) {
  const tip = byId("tip");
  canvas.onmouseleave = () => (tip.hidden = true);
  canvas.onmousemove = event => {
    tip.textContent = describe(event.offsetX, event.offsetY) ?? "";
    tip.hidden = !tip.textContent;
    tip.style.left = `${Math.min(event.clientX + 14, innerWidth - tip.offsetWidth - 20)}px`;
    tip.style.top = `${Math.min(event.clientY + 14, innerHeight - tip.offsetHeight - 4)}px`;
  };
}

export const summary = f => [
  `Frame ${f.number}: ${ms(f.work)}`, plural(f.steps, "step"),
  f.dropped > 0 && `clamped, dropping ${ms(f.dropped)}`, f.collections > 0 && plural(f.collections, "collection"), f.warmup && "warm-up",
].filter(Boolean).join(", ");

// frameBars lays out a bar for each frame. Where frames share one, it stands for the slowest.
function frameBars(s, describe) {
  const count = Math.min(frames.length, Math.max(1, Math.floor(s.width))), pitch = s.width / Math.max(count, 12);
  const bars = Array.from({ length: count }, (_, i) => {
    const group = frames.slice(Math.floor((i * frames.length) / count), Math.floor(((i + 1) * frames.length) / count));
    const x = Math.round(s.left + i * pitch), width = Math.round(s.left + (i + 1) * pitch) - x - (pitch > 4 ? 1 : 0);
    return { group, frame: group.reduce((a, b) => (b.work > a.work ? b : a)), x, width };
  });
  if (count > 0) {
    const first = frames[0].number;
    for (const n of ticks(first, frames.at(-1).number, s.width / 80, 1)) {
      text(s.g, n, s.left + ((n - first + 0.5) / frames.length) * count * pitch, s.bottom + 12, "center");
    }
  }
  const at = x => bars[Math.floor((x - s.left) / pitch)]?.frame;
  s.canvas.onclick = event => at(event.offsetX) && pick(at(event.offsetX).number);
  tips(s.canvas, x => at(x) && describe(at(x)));
  return bars;
}

function drawFrames() {
  const s = surface("frames"), { g } = s;
  const y = valueAxis(s, 1.08 * Math.max(budget, largest(frames, f => f.work)), v => `${v} ms`);
  for (const { group, frame, x, width } of frameBars(s, summary)) {
    if (group.some(f => f.number === chosen?.number)) text(g, "▲", x + width / 2, s.bottom + 6, "center", theme("ink"));
    box(g, theme(frame.work > budget ? "bad" : frame.warmup ? "quiet" : "good"), x, y(frame.work), width, s.bottom - y(frame.work));
    if (group.some(f => f.dropped > 0)) box(g, theme("clamped"), x, 2, Math.max(width, 3), 7);
  }
  for (let x = s.left; x < s.right; x += 8) box(g, theme("ink"), x, Math.round(y(budget)), 5, 1);
  legend("frame-legend", [[`within the dashed budget of ${ms(budget)}`, "good"], ["over it", "bad"], ["clamped", "clamped"], ["warm-up", "quiet"]].map(([name, c]) => [name, theme(c)]));
}

function drawStack() {
  const s = surface("stack"), named = stacked.slice(0, 7), rest = stacked.slice(7);
  const layers = named.map(z => ({ name: z.name, colour: colours.get(z.index), of: f => f.wall[z.index] }));
  if (rest.length > 0) layers.push({ name: `${rest.length} more`, colour: theme("quiet"), of: f => rest.reduce((sum, z) => sum + f.wall[z.index], 0) });
  const y = valueAxis(s, 1.05 * largest(frames, f => layers.reduce((sum, layer) => sum + layer.of(f), 0)), v => `${v} ms`);
  for (const { frame, x, width } of frameBars(s, f => [summary(f), ...layers.map(l => `${l.name}: ${ms(l.of(f))}`)].join("\n"))) {
    let sum = 0;
    for (const layer of layers) {
      const base = y(sum);
      sum += layer.of(frame);
      box(s.g, layer.colour, x, y(sum), width, base - y(sum));
    }
  }
  legend("stack-legend", layers.map(l => [l.name, l.colour]));
}

function drawHistogram() {
  const s = surface("histogram", 36), counts = Array(40).fill(0), most = 1.03 * largest(frames, f => f.work) || 1;
  const pitch = s.width / counts.length, edge = bin => (bin / counts.length) * most;
  for (const f of frames) counts[Math.floor((f.work / most) * counts.length)]++;
  const y = valueAxis(s, 1.05 * Math.max(...counts), String, 1);
  counts.forEach((count, bin) => {
    const height = count && Math.max(2, s.bottom - y(count)); // a lone spike must still show
    box(s.g, theme(edge(bin + 0.5) > budget ? "bad" : "good"), s.left + bin * pitch, s.bottom - height, pitch - 1, height);
  });
  for (const t of ticks(0, most * 0.95, s.width / 70)) text(s.g, `${t} ms`, s.left + (t / most) * s.width, s.bottom + 12, "center");
  tips(s.canvas, x => {
    const bin = Math.floor((x - s.left) / pitch);
    return bin in counts ? `${plural(counts[bin], "frame")} from ${ms(edge(bin))} to ${ms(edge(bin + 1))}` : null;
  });
}

function drawTimeline() {
  const row = 20, gap = 8, tops = [0], slices = chosen?.slices ?? [];
  for (let lane = 0; lane < lanes; lane++) {
    depths[lane] = Math.max(depths[lane] ?? 0, largest(slices, s => (s[0] === lane ? s[1] : 0)));
    tops.push(tops[lane] + gap + row * (1 + depths[lane]));
  }
  byId("timeline").style.height = `${tops.at(-1) + 20}px`;
  const s = surface("timeline", 64), { g } = s, x = t => s.left + ((t - view[0]) / (view[1] - view[0])) * s.width;
  for (const t of ticks(...view, s.width / 90)) {
    box(g, theme("rule"), Math.round(x(t)), 0, 1, s.bottom);
    if (x(t) < s.right - 20) text(g, `${t} ms`, x(t), s.bottom + 12, "center");
  }
  tops.slice(0, -1).forEach((top, lane) => text(g, `worker ${lane}`, 0, top + row / 2, "left"));

  const drawn = [], [rule, ink, faint] = ["rule", "ink", "faint"].map(theme);
  for (const [lane, depth, zone, role, start, end] of slices.filter(slice => slice[5] >= view[0] && slice[4] <= view[1])) {
    const left = Math.max(s.left, x(start)), width = Math.max(1, Math.min(s.right, x(end)) - left - 0.5), top = tops[lane] + depth * row;
    const waiting = role === 2, colour = waiting ? undefined : colours.get(zone), name = zones[zone].name;
    box(g, colour ?? rule, left, top, width, row - 2);
    const label = waiting ? "waiting" : name;
    if (width > 24 && g.measureText(label).width < width - 8) text(g, label, left + 4, top + row / 2 - 1, "left", colour ? "#11151c" : waiting ? faint : ink);
    drawn.push({ left, width, top, words: `${[`${zones[zone].kind} `, "a stolen part of ", "waiting for "][role]}${name}: ${ms(end - start)}` });
  }
  tips(s.canvas, (px, py) => drawn.findLast(d => px >= d.left - 1 && px <= d.left + d.width + 1 && py >= d.top && py < d.top + row)?.words);
  enableZoom(s);
}

function enableZoom(s) {
  const whole = chosen ? chosen.work + chosen.wait || 1 : 1, span = view[1] - view[0];
  const show = (from, length) => {
    from = Math.max(0, Math.min(from, whole - length));
    view = [from, from + length];
    drawTimeline();
  };
  s.canvas.onwheel = event => {
    const length = Math.min(whole, Math.max(1e-4, span * 1.25 ** Math.sign(event.deltaY))), share = (event.offsetX - s.left) / s.width;
    if (length !== span) event.preventDefault(); // once zoomed right out, the page scrolls
    show(view[0] + share * (span - length), length);
  };
  s.canvas.onpointerdown = event => s.canvas.setPointerCapture(event.pointerId);
  s.canvas.onpointermove = event => event.buttons === 1 && show(view[0] - (event.movementX / s.width) * span, span);
  s.canvas.ondblclick = () => show(0, whole);
}

// showFrame puts a frame in the timeline, under a sentence that may be empty.
export function showFrame(frame, explanation) {
  chosen = frame;
  view = [0, frame.work + frame.wait || 1];
  byId("chosen").textContent = summary(frame);
  byId("explanation").textContent = explanation;
  drawFrames();
  drawTimeline();
}

// sortRows orders a table by the heading that was last clicked, if any. A cell's data-value counts before its text.
export function sortRows(table) {
  const heading = table.querySelector("th[aria-sort]"), body = table.tBodies[0];
  if (!heading) return;
  const sign = heading.ariaSort === "ascending" ? 1 : -1;
  body.append(...[...body.rows].sort((p, q) => {
    const a = p.cells[heading.cellIndex], b = q.cells[heading.cellIndex];
    return sign * (a.dataset.value ? a.dataset.value - b.dataset.value : a.textContent.localeCompare(b.textContent));
  }));
}

export function makeSortable(table) {
  const headings = [...table.tHead.rows[0].cells];
  headings.forEach((heading, column) => {
    const button = document.createElement("button");
    button.append(...heading.childNodes);
    heading.append(button);
    heading.onclick = () => {
      const ascending = heading.ariaSort ? heading.ariaSort === "descending" : column === 0;
      headings.forEach(h => h.removeAttribute("aria-sort"));
      heading.ariaSort = ascending ? "ascending" : "descending";
      sortRows(table);
    };
  });
}

export function drawCharts() {
  drawFrames();
  drawStack();
  drawHistogram();
  drawTimeline();
}

// onRestyle calls draw whenever a canvas would be left with the wrong size or colours.
export function onRestyle(draw) {
  addEventListener("resize", draw);
  matchMedia("(prefers-color-scheme: dark)").addEventListener("change", () => {
    themeColours.clear();
    draw();
  });
}
