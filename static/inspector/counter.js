// One of a profiler's counters, under the timelines and on their axis.

import { asker } from "./ask.js";
import { fill, find, grouped } from "./dom.js";
import { change, comparing, state, watch } from "./state.js";
import { font, ink, Surface, textWidth } from "./surface.js";

const MARGIN = 7;

const choice = find("#counter select", HTMLSelectElement);
/** Per column, the least and the greatest of A, then of B. */
let values = new Float64Array(0);
/** The width of the lanes' names. */
let gutter = 84;

const chosen = () => state.summary?.counters.find((name) => name === state.counter) ?? state.summary?.counters[0];

const refresh = asker(
  "counter",
  () => {
    const [from, to] = state.zoom ?? [state.at, state.at + 1];
    const columns = Math.floor(surface.width - gutter);
    return columns > 0 && chosen() !== undefined ? { name: chosen(), from, to, columns } : null;
  },
  (_, [data]) => {
    values = new Float64Array(data);
    surface.paint();
  },
);
/** @type {Surface} */
const surface = new Surface(find("#counter canvas", HTMLCanvasElement), draw, refresh);

/** @param {CanvasRenderingContext2D} pen */
function draw(pen) {
  const known = values.filter(Number.isFinite);
  const [low, high] = [Math.min(0, ...known), Math.max(0, ...known)];
  const yOf = (/** @type {number} */ value) =>
    MARGIN + ((surface.height - 2 * MARGIN) * (high - value)) / (high - low || 1);
  pen.font = font(400, 10);
  for (const value of new Set([low, high])) {
    const text = grouped(Number(value.toPrecision(4)));
    pen.fillStyle = ink.line;
    pen.fillRect(gutter, Math.round(yOf(value)), surface.width, 1);
    pen.fillStyle = ink.muted;
    if (known.length > 0) pen.fillText(text, gutter - 5 - textWidth(text), yOf(value));
  }
  for (const side of comparing() ? [0, 1] : [0]) {
    [pen.strokeStyle, pen.lineWidth] = [side ? ink["side-b"] : ink["side-a"], 1.5];
    pen.setLineDash(side ? [4, 3] : []);
    pen.beginPath();
    for (let i = 2 * side; i < values.length; i += 4) {
      if (!Number.isFinite(values[i])) continue;
      const falling = values[i - 4] > values[i];
      for (const value of falling ? [values[i + 1], values[i]] : [values[i], values[i + 1]])
        pen.lineTo(gutter + (i >> 2), yOf(value));
    }
    pen.stroke();
  }
}

/** @param {number} width */
export function alignCounter(width) {
  if (width === gutter) return;
  gutter = width;
  find("#counter").style.setProperty("--gutter", `${width}px`);
  refresh();
}

export function installCounter() {
  let offered = "";
  watch(["summary", "counter"], () => {
    const names = state.summary?.counters ?? [];
    find("#counter").hidden = names.length === 0;
    if (offered !== JSON.stringify(names)) fill(choice, ...names.map((name) => new Option(name, name)));
    offered = JSON.stringify(names);
    choice.value = chosen() ?? "";
    surface.canvas.ariaLabel = `${chosen()} over time${comparing() ? "; B is dashed" : ""}`;
  });
  watch(["summary", "counter", "at", "zoom"], refresh);
  choice.addEventListener("change", () => change({ counter: choice.value }));
}
