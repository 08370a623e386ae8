// The colours of the map's points, and their key. They follow the rules of --color-by.
import { byId, legend, theme } from "./charts.js";

// Range is the least and the greatest finite number that it has been shown. It never narrows, so nothing flickers.
export class Range {
  low = Infinity;
  high = -Infinity;

  include(values) {
    for (const value of values) {
      if (!Number.isFinite(value)) continue;
      this.low = Math.min(this.low, value);
      this.high = Math.max(this.high, value);
    }
  }

  get isEmpty() {
    return this.low > this.high;
  }
}

export const figure = x => String(Number(x.toPrecision(5)));

// Values that differ only by rounding would show as noise if they were spread over the palette.
const isConstant = (range, precision) =>
  range.high - range.low <= precision * Math.max(Math.abs(range.low), Math.abs(range.high));

// colourer returns the function from the index of a point in a sample to its colour.
export function colourer({ values, categories, palette, precision }, range) {
  const plain = theme("good"), none = theme("quiet");
  if (!values) return () => plain;
  if (categories) return i => palette[values[i]] ?? none;
  const constant = isConstant(range, precision);
  return i => {
    if (Number.isNaN(values[i])) return none;
    const fraction = constant ? 0.5 : (values[i] - range.low) / (range.high - range.low);
    return palette[Math.max(0, Math.min(palette.length - 1, Math.floor(fraction * palette.length)))];
  };
}

// showKey shows a bar for a number, and a legend for categories.
export function showKey({ values, categories, palette, precision }, range) {
  const entries = (categories ?? []).map((name, i) => [name, palette[i]]);
  if (values?.some(Number.isNaN)) entries.push(["no value", theme("quiet")]);
  legend("map-legend", entries);

  byId("colour-bar").hidden = !values || Boolean(categories) || range.isEmpty;
  if (byId("colour-bar").hidden) return;
  const middle = palette[palette.length / 2];
  const stops = isConstant(range, precision) ? [middle, middle] : palette;
  byId("colour-ramp").style.background = `linear-gradient(to right, ${stops.join(", ")})`;
  byId("colour-low").textContent = figure(range.low);
  byId("colour-high").textContent = figure(range.high);
}
