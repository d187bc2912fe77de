// Canvases that are sharp at any pixel ratio and take their colours from the style sheet.

import { grouped } from "./dom.js";

const TOKENS = /** @type {const} */ ([
  "panel",
  "sunken",
  "hover",
  "line",
  "line-strong",
  "text",
  "muted",
  "select",
  "select-wash",
  "accent",
  "accent-wash",
  "warn",
  "side-a",
  "side-b",
  "screen",
  "sans",
  "on-kind",
]);
/** The colour of work of no known kind, and then one for each of the worker's. */
const KINDS = 13;

function readInk() {
  const style = getComputedStyle(document.documentElement);
  const tokens = Object.fromEntries(TOKENS.map((name) => [name, style.getPropertyValue(`--${name}`).trim()]));
  const kinds = Array.from({ length: KINDS }, (_, i) => style.getPropertyValue(`--kind-${i}`).trim());
  return { .../** @type {Record<(typeof TOKENS)[number], string>} */ (tokens), kinds };
}

export let ink = readInk();

/** @type {Surface[]} */
const surfaces = [];

matchMedia("(prefers-color-scheme: dark)").addEventListener("change", () => {
  ink = readInk();
  for (const surface of surfaces) surface.paint();
});

// Moving to a screen of another density resizes nothing in CSS pixels.
(function watchDensity() {
  const changed = () => {
    for (const surface of surfaces) surface.paint();
    watchDensity();
  };
  matchMedia(`(resolution: ${devicePixelRatio}dppx)`).addEventListener("change", changed, { once: true });
})();

/**
 * Gives a canvas a size in CSS pixels, and draws on it from a blank panel.
 * @param {CanvasRenderingContext2D} pen
 * @param {{width: number, height: number}} size
 * @param {(pen: CanvasRenderingContext2D) => void} draw
 */
function paint(pen, { width, height }, draw) {
  const { canvas } = pen;
  const [across, down] = [Math.round(width * devicePixelRatio), Math.round(height * devicePixelRatio)];
  if (canvas.width !== across || canvas.height !== down) [canvas.width, canvas.height] = [across, down];
  pen.save();
  pen.scale(across / width, down / height);
  pen.fillStyle = ink.panel;
  pen.fillRect(0, 0, width, height);
  pen.font = font();
  pen.textBaseline = "middle";
  draw(pen);
  pen.restore();
}

/** @param {HTMLCanvasElement} canvas */
const penOf = (canvas) => /** @type {CanvasRenderingContext2D} */ (canvas.getContext("2d", { alpha: false }));

export class Surface {
  /** In CSS pixels, as is all drawing; 0 while hidden. */
  width = 0;
  height = 0;

  /** @type {CanvasRenderingContext2D | null} */
  #backdrop = null;
  /** What the backdrop was drawn from. @type {unknown[]} */
  #drawnFrom = [];

  /**
   * @param {HTMLCanvasElement} canvas
   * @param {(pen: CanvasRenderingContext2D) => void} draw
   * @param {() => void} [resized]
   */
  constructor(canvas, draw, resized) {
    this.canvas = canvas;
    this.draw = draw;
    this.pen = penOf(canvas);
    surfaces.push(this);
    new ResizeObserver(([{ contentRect }]) => {
      [this.width, this.height] = [contentRect.width, contentRect.height];
      resized?.();
      this.paint();
    }).observe(canvas);
  }

  paint() {
    if (this.width >= 1 && this.height >= 1) paint(this.pen, this, this.draw);
  }

  /**
   * Begins a painting with the part that seldom changes, which is kept as pixels: a line through a
   * whole run takes as long to draw as all the rest of a step.
   * @param {unknown[]} sources It is drawn again when one of these is another.
   * @param {(pen: CanvasRenderingContext2D) => void} draw
   */
  backdrop(sources, draw) {
    const from = [ink, devicePixelRatio, this.width, this.height, ...sources];
    this.#backdrop ??= penOf(document.createElement("canvas"));
    if (from.some((source, i) => source !== this.#drawnFrom[i])) paint(this.#backdrop, this, draw);
    this.#drawnFrom = from;
    this.pen.drawImage(this.#backdrop.canvas, 0, 0, this.width, this.height);
  }

  /** Where on the canvas a pointer is. @param {{clientX: number, clientY: number}} event */
  point(event) {
    const { left, top } = this.canvas.getBoundingClientRect();
    return { x: event.clientX - left, y: event.clientY - top };
  }

  /** Calls back on a press and all through the drag that follows. @param {(x: number, event: PointerEvent) => void} moved */
  onDrag(moved) {
    this.canvas.addEventListener("pointerdown", (event) => {
      if (event.button !== 0) return;
      this.canvas.setPointerCapture(event.pointerId);
      moved(this.point(event).x, event);
    });
    this.canvas.addEventListener("pointermove", (event) => {
      if (this.canvas.hasPointerCapture(event.pointerId)) moved(this.point(event).x, event);
    });
  }
}

export function font(weight = 400, size = 11) {
  return `${weight} ${size}px ${ink.sans}`;
}

/** @type {Map<string, number>} */
const widths = new Map();
/** Measuring is dear and labels repeat, but a trace can hold millions of them. */
const KEPT_WIDTHS = 4096;

const ruler = /** @type {OffscreenCanvasRenderingContext2D} */ (new OffscreenCanvas(1, 1).getContext("2d"));

/** In the usual font unless given another. @param {string} text */
export function textWidth(text, face = "") {
  let width = widths.get(face + text);
  if (width === undefined) {
    if (widths.size > KEPT_WIDTHS) widths.clear();
    ruler.font = face || font();
    width = ruler.measureText(text).width;
    widths.set(face + text, width);
  }
  return width;
}

/** Cuts text to a width. @param {string} text @param {number} room */
export function fitted(text, room, face = "") {
  const width = textWidth(text, face);
  if (width <= room) return text;
  const kept = Math.floor((text.length * (room - 12)) / width);
  return kept < 2 ? "" : `${text.slice(0, kept)}…`;
}

/** The least of 1, 2, 5, 10… that is no smaller than a step. @param {number} least */
export function roundStep(least) {
  const power = 10 ** Math.floor(Math.log10(least));
  return power * ([1, 2, 5].find((times) => power * times >= least) ?? 10);
}

/** The letter of a side on its colour. @param {CanvasRenderingContext2D} pen @param {number} side @param {number} x @param {number} middle */
export function drawLetter(pen, side, x, middle) {
  pen.save();
  pen.fillStyle = side ? ink["side-b"] : ink["side-a"];
  pen.beginPath();
  pen.roundRect(x, middle - 7, 14, 14, 3);
  pen.fill();
  pen.fillStyle = ink.panel;
  pen.font = font(700, 10);
  pen.textAlign = "center";
  pen.fillText("AB"[side], x + 7, middle + 0.5);
  pen.restore();
}

/** @param {number} seconds @param {number} [unitOf] The size that picks the unit. @param {number} [digits] */
export function duration(seconds, unitOf = seconds, digits = 3) {
  const size = Math.abs(unitOf);
  const [scale, unit] =
    size >= 1 || size === 0 ? [1, "s"] : size >= 1e-3 ? [1e3, "ms"] : size >= 1e-6 ? [1e6, "µs"] : [1e9, "ns"];
  return `${grouped(Number((seconds * scale).toPrecision(digits)))} ${unit}`;
}
