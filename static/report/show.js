// A soak's report, the same in the file and on the server.

import { coverageChart, failureChart } from "./charts.js";
import { heatMap } from "./heat.js";
import { counted, duration, make, meanTime, moment, whole } from "./parts.js";

/** @import {Child} from "./parts.js" */
/** @import {Feature, Finding, Report} from "./report" */

/** A longer list of what was never reached starts folded. */
const FEW_MISSED = 40;
/** More heat maps in a row would be too small to read. */
const MOST_ACROSS = 6;

/** @param {Report} report @param {boolean} live @param {boolean} silent */
function stateBadge({ running, finished, updated }, live, silent) {
  if (!running) return finished ? null : make("span", "badge warn", "Interrupted");
  if (silent) return make("span", "badge warn", `Stopped or cut off: last heard ${moment(updated)}`);
  return live ? make("span", "badge good", "Running") : make("span", "badge warn", `As of ${moment(updated)}`);
}

/** @param {Report} report @param {boolean} live @param {boolean} silent */
function heading(report, live, silent) {
  const { failures, runs, settings } = report;
  const found = failures.length ? counted(failures.length, "distinct failure") : "No failure";
  const about = [`Soak ${report.number}`, moment(report.started), `build ${report.build}`, `seed ${report.seed}`];
  about.push(report.blind ? "blind" : "guided");
  return make(
    "div",
    "heading",
    make(
      "div",
      "",
      make("h1", "", runs ? `${found} in ${counted(runs, "run")}` : "No run has ended"),
      stateBadge(report, live, silent),
    ),
    make("p", "muted", about.join(" · "), settings.length > 0 && " · ", make("code", "", settings.join(" "))),
  );
}

/** @param {Report} report */
function figures(report) {
  const { runs, failed, played, frames, seconds, reached, features } = report;
  const tiles = [
    ["Played", duration(played), `${whole(frames)} frames in ${duration(seconds)}`],
    ["Failed runs", whole(failed), `of ${whole(runs)}`],
    ["Mean time to failure", meanTime(report), "of play"],
    [
      "Coverage",
      `${Math.floor((100 * reached) / (features.length || 1))}%`,
      `${reached} of ${features.length} features`,
    ],
  ];
  const tile = (/** @type {string[]} */ [name, value, note]) =>
    make("div", "card", make("dt", "muted", name), make("dd", "value", value), make("dd", "muted", note));
  return make("dl", "figures", ...tiles.map(tile));
}

/** @param {string} command */
function copyButton(command) {
  if (!navigator.clipboard) return null;
  const button = make("button", "", "Copy");
  button.addEventListener("click", async () => {
    button.textContent = await navigator.clipboard.writeText(command).then(
      () => "Copied",
      () => "Select it to copy",
    );
    setTimeout(() => button.replaceChildren("Copy"), 2000);
  });
  return button;
}

/** @param {Finding} finding @param {string} site */
function failureCard(
  { kind, class: cause, frame, summary, stack, count, seconds, flags, minimal, link, folder },
  site,
) {
  const open = link?.startsWith("inspect") && make("a", "button primary", "Open in the inspector");
  if (open) open.href = site + link;
  const command = `dandy verify ${flags}`;
  const facts = [counted(count, "run"), `first after ${duration(Math.max(0.1, seconds))}`];
  facts.push(`${minimal ? "shrunk to" : "repeats in"} ${counted(frame + 1, "frame")}`);
  const title = make("div", "title", make("h3", "", cause ?? kind), cause && make("span", "badge bad", kind));
  return make(
    "article",
    "card failure",
    make("header", "", make("div", "", title, make("p", "muted", facts.join(" · "))), open),
    make("p", "", summary),
    flags && make("div", "command", make("pre", "", command), copyButton(command)),
    stack && make("details", "", make("summary", "", "Stack"), make("pre", "", stack)),
    folder && make("p", "muted files", "Capture and traces: ", make("code", "", folder)),
  );
}

/** @param {string} title @param {Child} note @param {Child[]} content */
function section(title, note, ...content) {
  return make("section", "", make("h2", "", title), note && make("p", "muted", note), ...content);
}

/** @param {string} title @param {Child[]} content */
const panel = (title, ...content) => make("section", "card panel", make("h2", "", title), ...content);

/** @param {Report} report */
function charts(report) {
  const key = [
    make("span", "swatch failed", "play per failed run"),
    make("span", "swatch clean", "no failure: at least this"),
  ];
  return make(
    "div",
    "charts",
    panel("Mean time to failure, by soak", make("p", "muted key", ...key), failureChart(report.history)),
    panel("Coverage over time", make("p", "muted", "Features reached since the start"), coverageChart(report)),
  );
}

/** Lists "a/b/c" and "a/b/d" as b: c, d. @param {Feature[]} missed */
function missedList(missed) {
  const parts = missed.map(({ name }) => name.split("/").slice(1));
  const rows = [...Map.groupBy(parts, (part) => part.slice(0, -1).join("/"))].map(([head, rest]) =>
    make("li", "", head && make("b", "", `${head}: `), rest.map((part) => part.at(-1)).join(", ")),
  );
  return make("ul", "", ...rows);
}

/** @param {Report} report */
function neverReached({ features }) {
  const rows = [...Map.groupBy(features, ({ name }) => name.split("/")[0])].map(([group, all]) => {
    const missed = all.filter(({ runs }) => !runs);
    const bar = make("progress");
    bar.max = all.length;
    bar.value = all.length - missed.length;
    bar.ariaLabel = group;
    const state = missed.length
      ? make("span", "badge warn", `${missed.length} never`)
      : make("span", "badge good", "all");
    const cells = [make("b", "", group), bar, make("span", "muted", `${bar.value} of ${bar.max}`), state];
    if (!missed.length) return make("div", "group", ...cells);
    const details = make("details", "", make("summary", "group", ...cells), missedList(missed));
    details.dataset.key = group;
    details.open = missed.length <= FEW_MISSED;
    return details;
  });
  return section("Never reached", "What no run got to has not been tested.", make("div", "card groups", ...rows));
}

/** @param {Report} report */
function heatMaps(report) {
  return [...Map.groupBy(report.maps, ({ group }) => group)].map(([group, maps]) => {
    const key = make("span", "key", "never", make("span", "ramp"), "often");
    if (maps.some(({ boxes }) => boxes)) key.append(make("span", "swatch outline", "a control"));
    const grid = make("div", "maps", ...maps.map((map) => heatMap(report, map)));
    // Rows of equal length leave no map alone on the last.
    const across = Math.ceil(maps.length / Math.ceil(maps.length / MOST_ACROSS));
    grid.style.setProperty("--across", String(Math.max(across, 4)));
    return section(group, key, grid);
  });
}

/** What each part of the page was last made from. @type {string[]} */
const shownFrom = [];

/**
 * Fills the page. A part whose data has not changed is left alone, and so is one that the reader is using.
 * @param {HTMLElement} main
 * @param {Report} report
 * @param {boolean} live On the server, whose own inspector the links then open.
 * @param {boolean} [silent] The soak has stopped sending without saying so.
 */
export function show(main, report, live, silent = false) {
  const { failures, features, running } = report;
  const site = live ? "" : report.site;
  const note = !live && failures.some(({ link }) => link) && `Links need dandy serve at ${site}`;
  /** @type {[unknown, () => Child[]][]} */
  const parts = [
    [[report.updated, report.runs, running, silent], () => [heading(report, live, silent), figures(report)]],
    [failures, () => [failures.length > 0 && section("Failures", note, ...failures.map((f) => failureCard(f, site)))]],
    [[report.history, report.seconds], () => [charts(report)]],
    [features.map(({ name, runs }) => !runs && name), () => [neverReached(report)]],
    [[report.number, report.frames], () => heatMaps(report)],
  ];
  if (!main.querySelector(".part")) main.replaceChildren(...parts.map(() => make("div", "part")));
  parts.forEach(([data, content], i) => {
    const [old, from] = [main.children[i], JSON.stringify(data)];
    const selection = getSelection();
    const inUse = running && selection?.isCollapsed === false && selection.containsNode(old, true);
    if ((old.hasChildNodes() && from === shownFrom[i]) || inUse) return;
    shownFrom[i] = from;
    replacePart(old, make("div", "part", ...content()));
  });
  document.title = `${failures.length ? `(${failures.length}) ` : ""}Soak ${report.number} · Dandyscope`;
}

/** Keeps what was unfolded, and the focus. @param {Element} old @param {Element} fresh */
function replacePart(old, fresh) {
  const folds = [...old.querySelectorAll("details")];
  fresh.querySelectorAll("details").forEach((fold, i) => {
    const { key } = fold.dataset;
    fold.open = (key ? folds.find(({ dataset }) => dataset.key === key) : folds[i])?.open ?? fold.open;
  });
  /** @param {Element} part */
  const controls = (part) => [...part.querySelectorAll("a, button, summary")];
  const focused = controls(old).indexOf(document.activeElement ?? old);
  old.replaceWith(fresh);
  /** @type {HTMLElement | undefined} */ (controls(fresh)[focused])?.focus({ preventScroll: true });
}
