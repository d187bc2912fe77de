// The two charts. Places are percentages, so a chart fits any width while its text keeps its size.

import { counted, duration, make, meanTime, moment, shape, whole } from "./parts.js";

/** @import {Report, Soak} from "./report" */
/** @typedef {{at: number, label: string}} Tick A place from 0 to 1 on an axis. */

/** Round times, from which an axis of time takes its ticks. */
const ROUND_TIMES = [0.1, 1, 10, 60, 600, 3600, 36000, 86400, 864000, 8640000, 31536000, 315360000, 3153600000];
/** More labels than this collide on a phone. */
const MOST_TICKS = 6;

/** @param {number} share */
const percent = (share) => `${(100 * share).toFixed(2)}%`;

/** @param {string} description @param {Tick[]} across @param {Tick[]} up @param {Element[]} marks */
function chart(description, across, up, marks) {
  const axes = [
    ...up.flatMap(({ at, label }) => [
      shape("line", { class: "rule", x1: 0, x2: "100%", y1: percent(1 - at), y2: percent(1 - at) }),
      shape("text", { class: "tick up", x: -8, y: percent(1 - at) }, label),
    ]),
    ...across.map(({ at, label }) => shape("text", { class: "tick", x: percent(at), y: "100%", dy: 18 }, label)),
  ];
  return make("div", "chart", shape("svg", { role: "img", "aria-label": description }, ...axes, ...marks));
}

/** A logarithmic axis of time that holds both ends. @param {number} least @param {number} most */
function timeAxis(least, most) {
  const first = Math.max(
    0,
    ROUND_TIMES.findLastIndex((time) => time < least),
  );
  const low = ROUND_TIMES[first];
  const high = ROUND_TIMES.find((time) => time >= most && time > low) ?? most;
  /** @param {number} time */
  const place = (time) => Math.log(Math.max(time, low) / low) / Math.log(high / low);
  const times = ROUND_TIMES.filter((time) => time >= low && time <= high);
  const ticks = times.filter((_, i) => i % Math.ceil(times.length / MOST_TICKS) === 0);
  return { place, ticks: ticks.map((time) => ({ at: place(time), label: duration(time) })) };
}

/** @param {Report} report */
export function coverageChart({ features, seconds, reached }) {
  const times = features.flatMap((feature) => (feature.runs ? [feature.seconds ?? 0] : [])).sort((a, b) => a - b);
  const { place, ticks } = timeAxis(times[0] ?? 1, seconds);
  const total = Math.max(1, features.length);
  const steps = times.map((time, i) => `H${place(time)}V${1 - (i + 1) / total}`).join("");
  const line = `M0 1${steps}H${place(seconds)}`;
  const curve = shape(
    "svg",
    { viewBox: "0 0 1 1", preserveAspectRatio: "none" },
    shape("path", { class: "area", d: `${line}V1Z` }),
    shape("path", { class: "curve", d: line }),
  );
  const end = shape("circle", { class: "end", cx: percent(place(seconds)), cy: percent(1 - reached / total), r: 3.5 });
  const up = [0, 0.25, 0.5, 0.75, 1].map((at) => ({ at, label: `${100 * at}%` }));
  return chart(`${whole(reached)} of ${whole(total)} features reached in ${duration(seconds)}`, ticks, up, [
    curve,
    end,
  ]);
}

/** @param {Soak} soak */
function describeSoak(soak) {
  const failed = `${whole(soak.failed)} of ${counted(soak.runs, "run")} failed`;
  return [`Soak ${soak.number}: ${meanTime(soak)}`, failed, moment(soak.started), soak.settings.join(" ")].join("\n");
}

/** @param {Soak[]} history */
export function failureChart(history) {
  const soaks = history.filter(({ played }) => played > 0);
  const times = soaks.map(({ played, failed }) => played / Math.max(1, failed));
  const { place, ticks } = timeAxis(Math.min(...times, 60), Math.max(...times, 60));
  const slots = Math.max(soaks.length, 8);
  const bars = soaks.map((soak, i) => {
    const height = Math.max(0.01, place(times[i]));
    const box = { x: percent((i + 0.2) / slots), width: percent(0.6 / slots), y: percent(1 - height) };
    const look = { class: soak.failed ? "bar failed" : "bar clean", height: percent(height), rx: 2 };
    return shape("rect", { ...box, ...look }, shape("title", {}, describeSoak(soak)));
  });
  const every = Math.ceil(slots / (2 * MOST_TICKS));
  const across = soaks
    .map(({ number }, i) => ({ at: (i + 0.5) / slots, label: String(number) }))
    .filter((_, i) => (soaks.length - 1 - i) % every === 0);
  return chart(soaks.map((soak) => `Soak ${soak.number}: ${meanTime(soak)}`).join("; "), across, ticks, bars);
}
