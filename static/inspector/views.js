// The two views of a frame: the game's own picture, or marks for another engine's objects.

import { closeIn, FIELD, fit, hasDepth, orbit, outside, projection } from "./camera.js";
import { clamp, find, grouped } from "./dom.js";
import { differs, drawArrows, drawGrid, drawMarks, magnification, ON_SCREEN, poseOn } from "./marks.js";
import { tip } from "./notices.js";
import { drawRing } from "./ring.js";
import { change, comparing, frameNumber, state, watch } from "./state.js";
import { drawLetter, fitted, font, ink, Surface, textWidth } from "./surface.js";

/** @import {Frame, Listed} from "./answers" */
/** @import {Projection, Rect} from "./camera.js" */

/** Beyond this a picture costs more to draw than it gains in sharpness. */
const WIDEST_PICTURE = 640;
const [GAP, CAPTION] = [8, 22];
/** With more marks than this, only those that differ or are selected have labels. */
const MOST_LABELS = 40;
const MOST_RING_LABELS = 4;
/** More rings than this would hide the picture, and so are faint; marks then show the difference themselves. */
const MOST_PLAIN_RINGS = 40;
/** A press that moves no further than this is a click. */
const CLICK_SLOP = 4;

/** A view on the canvas, and the sides that it shows. @typedef {Rect & {sides: (0 | 1)[]}} Screen */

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
  const taken = game ? [] : drawGrid(pen, screen, view);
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
    for (let i = 0; i < points.length; i += 3) {
      const point = points.slice(i, i + 3);
      pen.lineTo(view.x(point), view.y(point));
    }
    pen.stroke();
  }
  pen.globalAlpha = 1;
  screen.sides.forEach((side, ghost) => {
    if (!game) drawMarks(pen, screen, view, frame, side, ghost > 0);
    pen.setLineDash(ghost ? [3, 3] : []);
    pen.strokeStyle = ON_SCREEN.sides[side];
    for (const object of game && state.boxes ? frame.objects : []) {
      const pose = poseOn(object, side);
      if (!pose) continue;
      const box = view.rect(pose);
      pen.strokeRect(box.x, box.y, box.w, box.h);
    }
  });
  pen.setLineDash([]);
  if (state.magnify && comparing()) {
    const factor = magnification(frame, view);
    drawArrows(pen, screen, view, frame, factor);
    const times = factor < 1e6 ? grouped(factor) : factor.toExponential(0).replace("+", "");
    const key = factor ? `Arrows: A to B, ×${times}` : "Arrows: the positions are equal";
    const box = { x: screen.x, y: screen.y, w: textWidth(key) + 12, h: 18 };
    pen.fillStyle = ink.screen;
    pen.fillRect(box.x, box.y, box.w, box.h);
    pen.fillStyle = ON_SCREEN.selected;
    pen.fillText(key, box.x + 6, box.y + 10);
    taken.push(box);
  }
  const rings = drawRings(pen, screen, view, frame);
  drawTags(pen, screen, rings, taken);
  if (!game && frame.objects.length <= MOST_LABELS) drawNames(pen, screen, view, frame, rings, taken);
}

/** @param {Listed} object @param {Frame} frame */
function isRinged(object, frame) {
  if (object.name === state.object) return true;
  // A box shows a difference by its own colour, and a pile of them has no room for rings.
  const most = state.summary?.game ? Infinity : hasDepth() ? MOST_RING_LABELS : MOST_PLAIN_RINGS;
  return differs(object) && frame.differing <= most;
}

/**
 * Rings what differs and what is selected, or points to it from the edge.
 * @param {CanvasRenderingContext2D} pen @param {Screen} screen @param {Projection} view @param {Frame} frame
 * @returns {Map<Listed, Rect>} Those that are to be named, the selected one first.
 */
function drawRings(pen, screen, view, frame) {
  /** @type {[Listed, Rect][]} */
  const named = [];
  for (const object of frame.objects) {
    if (!isRinged(object, frame)) continue;
    const selected = object.name === state.object;
    const weight = selected ? "bold" : frame.differing > MOST_PLAIN_RINGS ? "faint" : "plain";
    const [own, other] = [poseOn(object, screen.sides[0]), poseOn(object, 1 - screen.sides[0])];
    // Dashes show where the other side has it: in the overlay, or when it is missing here.
    const dashed = other && (!own || (screen.sides.length > 1 && String(own) !== String(other))) ? other : undefined;
    let first = true;
    for (const pose of [own, dashed]) {
      if (!pose) continue;
      const box = view.rect(pose);
      const pad = Math.max(4, 9 - Math.min(box.w, box.h) / 2);
      const ring = { x: box.x - pad, y: box.y - pad, w: box.w + 2 * pad, h: box.h + 2 * pad };
      const colour = differs(object) && !(hasDepth() && selected) ? ON_SCREEN.differs : ON_SCREEN.selected;
      const anchor = outside(box, screen) ? drawPointer(pen, screen, box, colour) : ring;
      if (anchor === ring) drawRing(pen, ring, { colour, weight, dashed: pose !== own });
      if (first && (selected || frame.differing <= MOST_RING_LABELS))
        named[selected ? "unshift" : "push"]([object, anchor]);
      first = false;
    }
  }
  return new Map(named);
}

/** Takes the first of some places that no other text has. @param {Rect[]} places @param {Rect[]} taken */
function claim(places, taken) {
  const free = places.find((place) => taken.every((other) => outside(place, other)));
  if (free) taken.push(free);
  return free;
}

/** @param {CanvasRenderingContext2D} pen @param {Screen} screen @param {Map<Listed, Rect>} rings @param {Rect[]} taken */
function drawTags(pen, screen, rings, taken) {
  for (const [object, ring] of rings) {
    const absent = screen.sides.length === 1 && !poseOn(object, screen.sides[0]);
    const text = fitted(object.name + (absent ? " (absent)" : ""), screen.w - 20);
    const w = textWidth(text) + 10;
    const x = clamp(ring.x + ring.w / 2 - w / 2, screen.x + 2, screen.x + screen.w - w - 2);
    const tops = [ring.y + ring.h + 3, ring.y - 19].filter((y) => y >= screen.y + 2 && y <= screen.y + screen.h - 18);
    const inside = clamp(ring.y + ring.h / 2, screen.y + 20, screen.y + screen.h - 36);
    const tag = claim(
      (tops.length > 0 ? tops : [inside]).map((y) => ({ x, y, w, h: 16 })),
      taken,
    );
    if (!tag) continue;
    pen.fillStyle = differs(object) ? ON_SCREEN.differs : ON_SCREEN.selected;
    pen.beginPath();
    pen.roundRect(tag.x, tag.y, tag.w, tag.h, 4);
    pen.fill();
    pen.fillStyle = ink.screen;
    pen.fillText(text, tag.x + 5, tag.y + 8.5);
  }
}

/**
 * Names the marks that have room for it beside them.
 * @param {CanvasRenderingContext2D} pen @param {Screen} screen @param {Projection} view @param {Frame} frame
 * @param {Map<Listed, Rect>} rings @param {Rect[]} taken
 */
function drawNames(pen, screen, view, frame, rings, taken) {
  const marks = frame.objects.flatMap((object) => {
    const pose = poseOn(object, screen.sides[0]);
    if (!pose) return [];
    // A name may lie within a large flat box, such as the ground.
    const { w, h } = view.rect(pose);
    const reach = hasDepth() || w < 40 ? clamp(Math.max(w, h) / 2, 5, 40) : 5;
    return { object, x: view.x(pose), y: view.y(pose), reach };
  });
  taken.push(...rings.values());
  for (const { x, y, reach } of marks) taken.push({ x: x - reach, y: y - reach, w: 2 * reach, h: 2 * reach });
  pen.fillStyle = ON_SCREEN.label;
  for (const { object, x, y, reach } of marks) {
    if (rings.has(object)) continue;
    const text = fitted(object.name, 110);
    const [w, gap] = [textWidth(text), reach + (isRinged(object, frame) ? 7 : 3)];
    const places = [x + gap, x - gap - w].map((left) => ({ x: left, y: y - 6, w, h: 12 }));
    const place = claim(
      places.filter(({ x }) => x >= screen.x && x + w <= screen.x + screen.w),
      taken,
    );
    if (place) pen.fillText(text, place.x, y);
  }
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
      const place = poseOn(object, side) ?? poseOn(object, 1 - side);
      if (!place) continue;
      let box = view.rect(place);
      if (outside(box, screen) && isRinged(object, state.frame)) box = edgeFor(screen, box);
      const size = box.w * box.h + Math.hypot(box.x + box.w / 2 - x, box.y + box.h / 2 - y);
      if (!outside(reach, box) && size < least) [best, least] = [object, size];
    }
  }
  return best;
}

function watchPointer() {
  const { canvas } = surface;
  /** Where the drag last turned the camera, and whether it has. @type {{x: number, y: number, turned: boolean} | null} */
  let drag = null;
  canvas.addEventListener("pointerdown", (event) => {
    drag = { x: event.clientX, y: event.clientY, turned: false };
    if (event.button === 0 && hasDepth()) canvas.setPointerCapture(event.pointerId);
  });
  canvas.addEventListener("pointermove", (event) => {
    if (drag && canvas.hasPointerCapture(event.pointerId)) {
      const [dx, dy] = [event.clientX - drag.x, event.clientY - drag.y];
      if (Math.hypot(dx, dy) < (drag.turned ? 2 : CLICK_SLOP)) return;
      drag = { x: event.clientX, y: event.clientY, turned: true };
      tip();
      return orbit(-dx / 2, dy / 2);
    }
    const object = objectUnder(event);
    canvas.style.cursor = object ? "pointer" : hasDepth() ? "grab" : "";
    tip(event, ...(object ? [object.name] : []));
  });
  canvas.addEventListener("click", (event) => {
    if (!drag?.turned) change({ object: objectUnder(event)?.name ?? "", tab: "object" });
  });
  canvas.addEventListener("pointerleave", () => tip());
  canvas.addEventListener(
    "wheel",
    (event) => {
      if (state.summary?.game) return;
      event.preventDefault();
      closeIn(Math.exp(clamp(-event.deltaY * (event.deltaMode || event.ctrlKey ? 0.02 : 0.003), -0.4, 0.4)));
    },
    { passive: false },
  );
}

export function installViews() {
  watch(["summary", "mode"], askForPictures);
  watch(["pictures"], () => {
    state.pictures.forEach((picture, side) => {
      const target = scratch[side];
      if (target.width !== picture.width) [target.width, target.height] = [picture.width, picture.height];
      target.getContext("2d")?.putImageData(picture, 0, 0);
    });
  });
  watch(["frame"], () => state.frame && !state.summary?.game && fit(state.frame));
  watch(["frame", "mode", "boxes", "flip", "camera", "up", "close", "magnify"], () => surface.paint());
  watchPointer();
}
