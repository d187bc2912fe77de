// The two views of a frame: the game's own picture, or marks for another engine's objects.

import { clamp, find, onClick } from "./dom.js";
import { tip } from "./notices.js";
import { drawRing } from "./ring.js";
import { change, comparing, frameNumber, state, toggle, watch } from "./state.js";
import { drawLetter, fitted, font, ink, roundStep, Surface, textWidth } from "./surface.js";

/** @import {Frame, Listed, Place} from "./answers" */

/** The game's field, in the units of its objects' x and y. */
const FIELD = { x: 0, y: 0, w: 320, h: 240 };
/** Beyond this a picture costs more to draw than it gains in sharpness. */
const WIDEST_PICTURE = 640;
const [GAP, CAPTION] = [8, 22];
/** The screens are dark in both schemes, so what is drawn on them has colours of its own. */
const ON_SCREEN = {
  differs: "#ff6b9f",
  selected: "#ffffff",
  sides: ["#62cbe8", "#eeb954"],
  grid: "#1b2030",
  label: "#aab3c4",
};
/** With more marks than this, only those that differ or are selected have labels. */
const MOST_LABELS = 40;
const MOST_RING_LABELS = 4;
/** More rings than this would hide the picture, and so are faint. */
const MOST_PLAIN_RINGS = 40;

/** @typedef {{x: number, y: number, w: number, h: number}} Rect */
/** A view on the canvas, and the sides that it shows. @typedef {Rect & {sides: (0 | 1)[]}} Screen */

/** The part of another engine's world that is shown. @type {Rect | null} */
let world = null;
const scratch = [0, 1].map(() => new OffscreenCanvas(1, 1));

/** @type {Surface} */
const surface = new Surface(find("#screens", HTMLCanvasElement), draw, askForPictures);

function askForPictures() {
  const wanted = surface.width < 1 || !state.summary?.game ? 0 : screens()[0].w * devicePixelRatio;
  // Drawn any smaller than its field, the game would lose whole rows of its letters.
  change({ pictureWidth: wanted && clamp(Math.ceil(wanted / 4) * 4, FIELD.w, WIDEST_PICTURE) }, "outside");
}

/** @returns {Screen[]} */
function screens() {
  /** @type {(0 | 1)[][]} */
  const groups = !comparing() ? [[0]] : state.mode === "overlay" ? [[0, 1]] : [[0], [1]];
  let w = Math.max(4, Math.floor((surface.width - GAP * (groups.length + 1)) / groups.length));
  let h = Math.max(3, Math.floor(surface.height - CAPTION - GAP));
  if (state.summary?.game) {
    w = Math.min(w, Math.floor((h * FIELD.w) / FIELD.h));
    w = Math.max(4, w - (w % 4));
    h = (w * FIELD.h) / FIELD.w;
  }
  const left = Math.round((surface.width - groups.length * (w + GAP) + GAP) / 2);
  const y = CAPTION + Math.max(0, Math.floor((surface.height - CAPTION - GAP - h) / 2));
  return groups.map((sides, i) => ({ x: left + i * (w + GAP), y, w, h, sides }));
}

/** Refits only when objects leave the view or huddle in a corner of it, so that motion shows. @param {Frame} frame */
function fit(frame) {
  let [left, top, right, bottom] = [Infinity, Infinity, -Infinity, -Infinity];
  for (const { a, b } of frame.objects) {
    for (const place of [a, b]) {
      if (!place) continue;
      const box = boxOf(place);
      [left, top] = [Math.min(left, box.x), Math.min(top, box.y)];
      [right, bottom] = [Math.max(right, box.x + box.w), Math.max(bottom, box.y + box.h)];
    }
  }
  if (left > right) return;
  const size = Math.max(right - left, bottom - top);
  const inside =
    world && left >= world.x && top >= world.y && right <= world.x + world.w && bottom <= world.y + world.h;
  if (world && inside && (size === 0 || size > Math.max(world.w, world.h) / 6)) return;
  const margin = 0.15 * size || Math.max(10, Math.abs(left), Math.abs(top));
  world = { x: left - margin, y: top - margin, w: right - left + 2 * margin, h: bottom - top + 2 * margin };
}

/** The game places an object by its corner; most other engines do by its centre. @param {Place} place @returns {Rect} */
function boxOf([x, y, w, h]) {
  return state.summary?.game ? { x, y, w, h } : { x: x - w / 2, y: y - h / 2, w, h };
}

/** How a screen shows the world. @param {Screen} screen */
function projection(screen) {
  const seen = state.summary?.game ? FIELD : (world ?? FIELD);
  const scale = Math.min(screen.w / seen.w, screen.h / seen.h);
  const down = state.flip && !state.summary?.game ? -scale : scale;
  const [cx, cy] = [seen.x + seen.w / 2, seen.y + seen.h / 2];
  const x = (/** @type {number} */ value) => screen.x + screen.w / 2 + (value - cx) * scale;
  const y = (/** @type {number} */ value) => screen.y + screen.h / 2 + (value - cy) * down;
  /** @param {Place} place @returns {Rect} */
  const rect = (place) => {
    const box = boxOf(place);
    return { x: x(box.x), y: Math.min(y(box.y), y(box.y + box.h)), w: box.w * scale, h: box.h * scale };
  };
  return { x, y, rect, scale, cx, cy };
}

/** @param {Listed} object @param {number} side */
const placeOn = (object, side) => (side ? object.b : object.a);
/** @param {Listed} object */
const differs = (object) => object.change !== "same" && object.change !== "ignored";

/** @param {CanvasRenderingContext2D} pen */
function draw(pen) {
  const { frame } = state;
  if (!frame) return;
  for (const screen of screens()) {
    drawCaption(pen, screen, frame);
    pen.save();
    pen.beginPath();
    pen.rect(screen.x, screen.y, screen.w, screen.h);
    pen.clip();
    pen.fillStyle = ink.screen;
    pen.fillRect(screen.x, screen.y, screen.w, screen.h);
    if (screen.sides.some((side) => frame.sides[side])) drawScreen(pen, screen, frame);
    else {
      pen.fillStyle = ON_SCREEN.label;
      pen.textAlign = "center";
      pen.font = font(400, 13);
      pen.fillText(
        `${"AB"[screen.sides[0]]} has no frame ${frameNumber(frame.at)}`,
        screen.x + screen.w / 2,
        screen.y + screen.h / 2,
      );
    }
    pen.restore();
  }
}

/** @param {CanvasRenderingContext2D} pen @param {Screen} screen @param {Frame} frame */
function drawCaption(pen, screen, frame) {
  const middle = screen.y - CAPTION / 2;
  const inputs = new Set(screen.sides.map((side) => frame.sides[side]?.input).filter(Boolean));
  const held = inputs.size > 0 ? fitted(`Input: ${[...inputs].join(" / ")}`, screen.w * 0.5) : "";
  const right = screen.x + screen.w - textWidth(held);
  pen.fillStyle = ink.muted;
  pen.fillText(held, right, middle);
  pen.fillStyle = ink.text;
  let x = screen.x;
  for (const side of screen.sides) {
    const title = screen.sides.length > 1 ? ["with", "as ghosts"][side] : (state.summary?.sides[side]?.title ?? "");
    const text = fitted(title, right - x - 28);
    drawLetter(pen, side, x, middle);
    pen.fillText(text, x + 19, middle);
    x += 24 + textWidth(text);
  }
}

/** @param {CanvasRenderingContext2D} pen @param {Screen} screen @param {Frame} frame */
function drawScreen(pen, screen, frame) {
  const view = projection(screen);
  const game = state.summary?.game;
  if (!game) drawGrid(pen, screen, view);
  screen.sides.forEach((side, ghost) => {
    if (game && state.pictures[side] && frame.sides[side]) {
      // Half of B's objects over A leaves what they share as it is, and makes ghosts of the rest.
      pen.globalAlpha = ghost && frame.sides[0] ? 0.55 : 1;
      pen.imageSmoothingEnabled = scratch[side].width * 1.5 > screen.w * devicePixelRatio;
      pen.drawImage(scratch[side], screen.x, screen.y, screen.w, screen.h);
      pen.globalAlpha = 1;
    }
  });
  for (const { side, object, points } of frame.trails) {
    if (!screen.sides.includes(side)) continue;
    pen.strokeStyle = ON_SCREEN.sides[side];
    pen.globalAlpha = object === state.object ? 1 : 0.5;
    pen.beginPath();
    for (let i = 0; i < points.length; i += 4) {
      const box = view.rect(/** @type {Place} */ (points.slice(i, i + 4)));
      pen.lineTo(box.x + box.w / 2, box.y + box.h / 2);
    }
    pen.stroke();
  }
  pen.globalAlpha = 1;
  screen.sides.forEach((side, ghost) => {
    pen.setLineDash(ghost ? [3, 3] : []);
    pen.strokeStyle = ON_SCREEN.sides[side];
    for (const object of frame.objects) {
      const place = placeOn(object, side);
      if (!place) continue;
      const box = view.rect(place);
      if (state.boxes || !game) pen.strokeRect(box.x, box.y, box.w, box.h);
      if (!game)
        drawMark(
          pen,
          box,
          side,
          ghost > 0,
          frame.objects.length <= MOST_LABELS && !ghost && !ringed(object) ? object.name : "",
        );
    }
  });
  drawRings(pen, screen, frame);
}

/** @param {Listed} object */
const ringed = (object) => differs(object) || object.name === state.object;

/** @param {CanvasRenderingContext2D} pen @param {Screen} screen @param {ReturnType<typeof projection>} view */
function drawGrid(pen, screen, view) {
  const step = roundStep(70 / view.scale);
  const lines = Math.ceil(Math.max(screen.w, screen.h) / view.scale / step / 2) + 1;
  pen.font = font(400, 10);
  for (let i = -lines; i <= lines; i++) {
    const [across, down] = [(Math.round(view.cx / step) + i) * step, (Math.round(view.cy / step) + i) * step];
    const [x, y] = [Math.round(view.x(across)), Math.round(view.y(down))];
    pen.fillStyle = ON_SCREEN.grid;
    pen.fillRect(x, screen.y, 1, screen.h);
    pen.fillRect(screen.x, y, screen.w, 1);
    pen.fillStyle = "#6b7487";
    if (x > screen.x + 24) pen.fillText(String(Number(across.toPrecision(10))), x + 3, screen.y + screen.h - 8);
    if (y < screen.y + screen.h - 16) pen.fillText(String(Number(down.toPrecision(10))), screen.x + 3, y - 6);
  }
  pen.font = font();
}

/** @param {CanvasRenderingContext2D} pen @param {Rect} box @param {number} side @param {boolean} ghost @param {string} label */
function drawMark(pen, box, side, ghost, label) {
  const [x, y] = [box.x + box.w / 2, box.y + box.h / 2];
  pen.fillStyle = ON_SCREEN.sides[side];
  pen.beginPath();
  pen.arc(x, y, ghost ? 5 : 3, 0, 2 * Math.PI);
  if (ghost) pen.stroke();
  else pen.fill();
  pen.fillStyle = ON_SCREEN.label;
  if (label) pen.fillText(fitted(label, 110), x + 8, y);
}

/** Rings what differs and what is selected, or points to it from the edge. @param {CanvasRenderingContext2D} pen @param {Screen} screen @param {Frame} frame */
function drawRings(pen, screen, frame) {
  const view = projection(screen);
  /** @type {[Listed, Rect][]} */
  const labels = [];
  for (const object of frame.objects.filter(ringed)) {
    const selected = object.name === state.object;
    const weight = selected ? "bold" : frame.differing > MOST_PLAIN_RINGS ? "faint" : "plain";
    const [own, other] = [placeOn(object, screen.sides[0]), placeOn(object, 1 - screen.sides[0])];
    // Dashes show where the other side has it: in the overlay, or when it is missing here.
    const dashed = other && (!own || (screen.sides.length > 1 && String(own) !== String(other))) ? other : undefined;
    let first = true;
    for (const place of [own, dashed]) {
      if (!place) continue;
      const box = view.rect(place);
      const pad = Math.max(4, 9 - Math.min(box.w, box.h) / 2);
      const ring = { x: box.x - pad, y: box.y - pad, w: box.w + 2 * pad, h: box.h + 2 * pad };
      const colour = differs(object) ? ON_SCREEN.differs : ON_SCREEN.selected;
      const anchor = outside(box, screen) ? drawPointer(pen, screen, box, colour) : ring;
      if (anchor === ring) drawRing(pen, ring, { colour, weight, dashed: place !== own });
      if (first && (selected || frame.differing <= MOST_RING_LABELS))
        labels[selected ? "unshift" : "push"]([object, anchor]);
      first = false;
    }
  }
  /** @type {Rect[]} */
  const taken = [];
  for (const [object, ring] of labels) {
    const absent = screen.sides.length === 1 && !placeOn(object, screen.sides[0]);
    const text = fitted(object.name + (absent ? " (absent)" : ""), screen.w - 20);
    const w = textWidth(text) + 10;
    const below = ring.y + ring.h + 19 < screen.y + screen.h;
    const tag = {
      x: clamp(ring.x + ring.w / 2 - w / 2, screen.x + 2, screen.x + screen.w - w - 2),
      y: clamp(below ? ring.y + ring.h + 3 : ring.y - 19, screen.y + 2, screen.y + screen.h - 18),
      w,
      h: 16,
    };
    if (taken.some((other) => !outside(tag, other))) continue;
    taken.push(tag);
    pen.fillStyle = differs(object) ? ON_SCREEN.differs : ON_SCREEN.selected;
    pen.beginPath();
    pen.roundRect(tag.x, tag.y, tag.w, tag.h, 4);
    pen.fill();
    pen.fillStyle = ink.screen;
    pen.fillText(text, tag.x + 5, tag.y + 8.5);
  }
}

/** @param {Rect} box @param {Rect} area */
function outside(box, area) {
  return box.x + box.w < area.x || box.y + box.h < area.y || box.x > area.x + area.w || box.y > area.y + area.h;
}

/** Where at a screen's edge an object beyond it is shown. @param {Screen} screen @param {Rect} box @returns {Rect} */
function edgeFor(screen, box) {
  const x = clamp(box.x + box.w / 2, screen.x + 9, screen.x + screen.w - 9);
  const y = clamp(box.y + box.h / 2, screen.y + 9, screen.y + screen.h - 9);
  return { x: x - 7, y: y - 7, w: 14, h: 14 };
}

/** @param {CanvasRenderingContext2D} pen @param {Screen} screen @param {Rect} box @param {string} colour */
function drawPointer(pen, screen, box, colour) {
  const edge = edgeFor(screen, box);
  const [x, y] = [edge.x + 7, edge.y + 7];
  const angle = Math.atan2(box.y + box.h / 2 - y, box.x + box.w / 2 - x);
  pen.fillStyle = colour;
  pen.beginPath();
  for (const turn of [0, 2.4, -2.4]) pen.lineTo(x + 7 * Math.cos(angle + turn), y + 7 * Math.sin(angle + turn));
  pen.fill();
  return edge;
}

/** The smallest object under the pointer, so that a shot can be picked off the enemy that it hits. @param {MouseEvent} event */
function objectUnder(event) {
  const { x, y } = surface.point(event);
  const screen = screens().find((area) => !outside({ x, y, w: 0, h: 0 }, area));
  if (!screen || !state.frame) return null;
  const view = projection(screen);
  const reach = { x: x - 6, y: y - 6, w: 12, h: 12 };
  let [best, least] = [/** @type {Listed | null} */ (null), Infinity];
  for (const object of state.frame.objects) {
    for (const side of screen.sides) {
      const place = placeOn(object, side) ?? placeOn(object, 1 - side);
      if (!place) continue;
      let box = view.rect(place);
      if (outside(box, screen) && ringed(object)) box = edgeFor(screen, box);
      const size = box.w * box.h + Math.hypot(box.x + box.w / 2 - x, box.y + box.h / 2 - y);
      if (!outside(reach, box) && size < least) [best, least] = [object, size];
    }
  }
  return best;
}

export function toggleOverlay() {
  change({ mode: state.mode === "overlay" ? "beside" : "overlay" });
}

export function installViews() {
  watch(["desk"], () => {
    world = null;
  });
  watch(["summary", "mode"], askForPictures);
  watch(["pictures"], () => {
    state.pictures.forEach((picture, side) => {
      const target = scratch[side];
      if (target.width !== picture.width) [target.width, target.height] = [picture.width, picture.height];
      target.getContext("2d")?.putImageData(picture, 0, 0);
    });
  });
  watch(["frame", "mode", "boxes", "flip"], () => {
    if (state.frame && !state.summary?.game) fit(state.frame);
    surface.paint();
  });
  onClick("#mode-beside", () => change({ mode: "beside" }));
  onClick("#mode-overlay", () => change({ mode: "overlay" }));
  for (const key of /** @type {const} */ (["trails", "boxes", "flip"])) onClick(`#${key}`, () => toggle(key));

  surface.canvas.addEventListener("click", (event) =>
    change({ object: objectUnder(event)?.name ?? "", tab: "object" }),
  );
  surface.canvas.addEventListener("pointermove", (event) => {
    const object = objectUnder(event);
    surface.canvas.style.cursor = object ? "pointer" : "";
    tip(event, ...(object ? [object.name] : []));
  });
  surface.canvas.addEventListener("pointerleave", () => tip());
}
