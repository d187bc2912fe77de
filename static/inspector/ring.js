// The ring round an object. A frame can have hundreds in a few sizes, so each is drawn once and then copied.

import { ink } from "./surface.js";

const WIDTHS = { faint: 1, plain: 1.5, bold: 2.5 };

/** @typedef {{colour: string, weight: keyof typeof WIDTHS, dashed: boolean}} Style */

/** The room that a ring's line needs outside its box. */
const MARGIN = 3;
/** Together these keep the copies to a few megabytes. */
const [LARGEST_STAMP, KEPT_STAMPS] = [64, 128];

/** @type {Map<string, OffscreenCanvas>} */
const stamps = new Map();

/** @param {CanvasRenderingContext2D} pen @param {{x: number, y: number, w: number, h: number}} box @param {Style} style */
export function drawRing(pen, { x, y, w, h }, style) {
  if (Math.max(w, h) > LARGEST_STAMP) return stroke(pen, x, y, w, h, style);
  // On whole pixels of the screen a copy needs no filtering.
  const ratio = devicePixelRatio;
  const stamp = stampOf(Math.round((w + 2 * MARGIN) * ratio), Math.round((h + 2 * MARGIN) * ratio), style);
  const [left, top] = [Math.round((x - MARGIN) * ratio), Math.round((y - MARGIN) * ratio)];
  pen.imageSmoothingEnabled = false;
  pen.drawImage(stamp, left / ratio, top / ratio, stamp.width / ratio, stamp.height / ratio);
}

/** @param {number} across @param {number} down @param {Style} style */
function stampOf(across, down, style) {
  const ratio = devicePixelRatio;
  const key = `${across} ${down} ${ratio} ${ink.screen} ${style.colour} ${style.weight} ${style.dashed}`;
  let stamp = stamps.get(key);
  if (!stamp) {
    if (stamps.size >= KEPT_STAMPS) stamps.clear();
    stamp = new OffscreenCanvas(across, down);
    const pen = /** @type {OffscreenCanvasRenderingContext2D} */ (stamp.getContext("2d"));
    pen.scale(ratio, ratio);
    stroke(pen, MARGIN, MARGIN, across / ratio - 2 * MARGIN, down / ratio - 2 * MARGIN, style);
    stamps.set(key, stamp);
  }
  return stamp;
}

/**
 * @param {CanvasRenderingContext2D | OffscreenCanvasRenderingContext2D} pen
 * @param {number} x @param {number} y @param {number} w @param {number} h @param {Style} style
 */
function stroke(pen, x, y, w, h, { colour, weight, dashed }) {
  pen.save();
  pen.setLineDash(dashed ? [5, 4] : []);
  pen.beginPath();
  pen.roundRect(x, y, w, h, 10);
  // A dark edge keeps a ring visible on any sprite.
  [pen.strokeStyle, pen.lineWidth, pen.globalAlpha] = [ink.screen, WIDTHS[weight] + 2, 0.6];
  if (weight !== "faint") pen.stroke();
  [pen.strokeStyle, pen.lineWidth, pen.globalAlpha] = [colour, WIDTHS[weight], weight === "faint" ? 0.5 : 1];
  pen.stroke();
  pen.restore();
}
