// A field over time on both sides. The Object tab and the Clock tab each have one.

import { asker } from "./ask.js";
import { clamp, find, say } from "./dom.js";
import { comparing, frameNumber, seek, state, watch } from "./state.js";
import { drawLetter, font, ink, Surface, textWidth } from "./surface.js";

/** @import {History} from "./answers" */

const [TOP, BOTTOM, RIGHT] = [7, 18, 8];

/**
 * @param {string} selector A figure with a caption and a canvas.
 * @param {() => {caption: string, object?: string, field?: string, drift?: boolean} | null} subject
 * @param {(value: number, digits: number) => string} format
 * @returns {() => void} To be called when the subject may have changed.
 */
export function installPlot(selector, subject, format) {
  /** @type {History | null} */
  let history = null;
  /** Per column, the least and the greatest of A, then of B; NaN where there is none. */
  let values = new Float64Array(0);
  let [left, asked] = [40, ""];

  const refresh = asker(
    "history",
    () => {
      const wanted = surface.width >= 1 && subject();
      return wanted ? { ...wanted, at: state.at, columns: Math.floor(surface.width / 2) + 1 } : null;
    },
    (answer, [data], { caption }) => {
      [history, values] = [answer, new Float64Array(data)];
      say(
        find(`${selector} figcaption`),
        answer.done < 1 ? `${caption} (read ${Math.floor(answer.done * 100)}%)` : caption,
      );
      surface.canvas.dataset.done = String(answer.done);
      surface.paint();
    },
  );
  /** @type {Surface} */
  const surface = new Surface(find(`${selector} canvas`, HTMLCanvasElement), draw, refresh);

  /** @param {CanvasRenderingContext2D} pen */
  function draw(pen) {
    surface.backdrop([values, state.numbers], drawHistory);
    if (!history || state.at < history.from || state.at >= history.to) return;
    const part = (state.at + 0.5 - history.from) / (history.to - history.from);
    pen.fillStyle = ink["line-strong"];
    pen.fillRect(Math.round(left + (surface.width - left - RIGHT) * part), 0, 1, surface.height - BOTTOM + 4);
  }

  /** @param {CanvasRenderingContext2D} pen */
  function drawHistory(pen) {
    let [low, high] = [Infinity, -Infinity];
    for (const value of values) if (Number.isFinite(value)) [low, high] = [Math.min(low, value), Math.max(high, value)];
    pen.fillStyle = ink.muted;
    if (!history || low > high) {
      pen.textAlign = "center";
      const advice = subject() ? "It holds no numbers to plot" : "Select a field to plot it over time";
      if (!subject() || history?.done === 1) pen.fillText(advice, surface.width / 2, surface.height / 2);
      return;
    }
    let digits = 4;
    while (digits < 17 && low < high && format(low, digits) === format(high, digits)) digits++;
    pen.font = font(400, 10);
    left = Math.min(surface.width / 3, 8 + Math.max(...[low, high].map((value) => textWidth(format(value, digits)))));
    const [width, height] = [surface.width - left - RIGHT, surface.height - TOP - BOTTOM];
    const { from, to, columns } = history;
    const yOf = (/** @type {number} */ value) => TOP + height * (high > low ? (high - value) / (high - low) : 0.5);
    for (const value of new Set([low, high])) {
      pen.fillStyle = ink.line;
      pen.fillRect(left, Math.round(yOf(value)), width, 1);
      pen.fillStyle = ink.muted;
      pen.fillText(format(value, digits), left - 5 - textWidth(format(value, digits)), yOf(value));
    }
    const [last, base] = [frameNumber(to - 1), surface.height - 7];
    pen.fillText(frameNumber(from), left, base);
    pen.fillText(last, left + width - textWidth(last), base);
    pen.lineJoin = "round";
    for (const side of comparing() ? [0, 1] : [0]) {
      // B is dashed over a wider A, so that both show where they agree.
      pen.strokeStyle = side ? ink["side-b"] : ink["side-a"];
      pen.lineWidth = side ? 1.5 : 2;
      pen.setLineDash(side ? [4, 3] : []);
      pen.beginPath();
      let joined = false;
      for (let i = 0; i < columns; i++) {
        const [least, most] = values.subarray(4 * i + 2 * side);
        if (!Number.isFinite(least)) {
          joined = false;
          continue;
        }
        const x = left + (width * (i + 0.5)) / columns;
        if (!joined) pen.moveTo(x - 1.5, yOf(least));
        const falling = joined && values[4 * (i - 1) + 2 * side] > least;
        for (const value of falling ? [most, least] : [least, most]) pen.lineTo(x, yOf(value));
        joined = true;
      }
      const key = left + width / 2 - 44 + side * 48;
      pen.moveTo(key + 17, base);
      pen.lineTo(key + 36, base);
      pen.stroke();
      drawLetter(pen, side, key, base);
    }
  }

  surface.onDrag((x, event) => {
    if (!history) return;
    const place = history.from + ((x - left) / (surface.width - left - RIGHT)) * (history.to - history.from);
    seek(clamp(place, history.from, history.to - 1), { playing: 0 }, event.type === "pointerdown" ? "jump" : "step");
  });
  watch(["at"], () => surface.paint());
  watch(["learnt"], () => history?.done !== 1 && refresh());
  watch(["summary"], refresh);
  return () => {
    const now = JSON.stringify(subject());
    if (now === asked) return;
    [asked, history, values] = [now, null, new Float64Array(0)];
    say(find(`${selector} figcaption`), subject()?.caption ?? "History");
    surface.paint();
    refresh();
  };
}
