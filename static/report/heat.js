// Heat maps: the game's screen, brighter where more happened.

import { make, shape, whole } from "./parts.js";

/** @import {Heat, Report} from "./report" */

/** From a single count to the most, each lighter than the last. report.css draws the same as a key. */
const RAMP = [
  [28, 38, 92],
  [30, 96, 168],
  [52, 170, 190],
  [168, 226, 176],
  [255, 250, 214],
];

/** @param {number} share */
function colourOf(share) {
  const at = share * (RAMP.length - 1);
  const step = Math.min(Math.floor(at), RAMP.length - 2);
  return RAMP[step].map((from, i) => from + (RAMP[step + 1][i] - from) * (at - step));
}

/** @param {Report} report @param {Heat} map */
export function heatMap({ columns, cell }, { group, name, counts, boxes = [] }) {
  const canvas = make("canvas");
  canvas.width = columns;
  canvas.height = counts.length / columns;
  const image = new ImageData(canvas.width, canvas.height);
  const most = counts.reduce((a, b) => Math.max(a, b), 0);
  const total = counts.reduce((a, b) => a + b, 0);
  // Against the mean, so that even cover looks alike on every map and a resting place does not black out the rest.
  const mean = total / counts.filter(Boolean).length;
  counts.forEach((count, i) => {
    if (count) image.data.set([...colourOf(count / (count + 2 * mean)), 255], 4 * i);
  });
  canvas.getContext("2d")?.putImageData(image, 0, 0);

  const outlines = boxes.map(([x, y, width, height]) => shape("rect", { x, y, width, height }));
  const label = `${group}, ${name}: ${whole(total)} in all, at most ${whole(most)} in one place`;
  const viewBox = `0 0 ${canvas.width * cell} ${canvas.height * cell}`;
  const overlay = shape("svg", { viewBox, role: "img", "aria-label": label }, ...outlines);
  const caption = make("figcaption", "", name, make("span", "muted", total ? whole(total) : "none"));
  return make("figure", "", make("div", "screen", canvas, overlay), caption);
}
