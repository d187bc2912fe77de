// The keys, and the list of them that "?" shows.

import { closeIn, nextCamera, orbit } from "./camera.js";
import { fill, find, make, onClick } from "./dom.js";
import { pickFiles, swap } from "./files.js";
import { cycleTabs } from "./layout.js";
import { focusSearch } from "./log.js";
import { cancelJob, dismiss } from "./notices.js";
import { copyLink } from "./save.js";
import { change, seek, state, toggle } from "./state.js";
import { fitSelection, moveSelection, panBy, zoomBy, zoomToRun } from "./timeline.js";
import { changeSpeed, goToEnd, goToVerdict, nextDifference, play, step } from "./transport.js";
import { toggleArrows, toggleOverlay } from "./view-tools.js";

const [ZOOM_STEP, PAN_STEP] = [1.5, 0.15];

/** What each row does, and its keys as KeyboardEvent.key has them. @type {[string, Record<string, (shift: boolean) => void>][]} */
const KEYS = [
  ["Play or pause; with Shift, backwards", { " ": (shift) => play(shift ? -1 : 1) }],
  [
    "Step a frame; with Shift, ten",
    { ArrowLeft: (shift) => step(shift ? -10 : -1), ArrowRight: (shift) => step(shift ? 10 : 1) },
  ],
  ["Slower, faster", { "-": () => changeSpeed(-1), "+": () => changeSpeed(1) }],
  ["First and last frame; End follows a live run", { Home: () => seek(0, { playing: 0 }, "jump"), End: goToEnd }],
  ["Next and previous difference", { n: () => nextDifference(1), p: () => nextDifference(-1) }],
  ["Go to the first difference", { g: goToVerdict }],
  ["Zoom the timelines in and out", { w: () => zoomBy(1 / ZOOM_STEP), s: () => zoomBy(ZOOM_STEP) }],
  ["Pan the timelines", { a: () => panBy(-PAN_STEP), d: () => panBy(PAN_STEP) }],
  ["Fit the whole run, or the selection", { 0: zoomToRun, f: fitSelection }],
  [
    "Previous task, next task, its twin",
    { "[": () => moveSelection(-1), "]": () => moveSelection(1), "\\": () => moveSelection(0) },
  ],
  ["Critical path", { r: () => toggle("critical") }],
  ["Overlay, trails, hit boxes", { v: toggleOverlay, t: () => toggle("trails"), b: () => toggle("boxes") }],
  [
    "Orbit; with Shift, down and up",
    { q: (shift) => (shift ? orbit(0, -15) : orbit(-15, 0)), e: (shift) => (shift ? orbit(0, 15) : orbit(15, 0)) },
  ],
  [
    "Next camera; arrows from A to B; zoom the views, with Shift out",
    { k: nextCamera, m: toggleArrows, z: (shift) => closeIn(shift ? 1 / ZOOM_STEP : ZOOM_STEP) },
  ],
  ["Next lower pane; next tab of details", { l: () => cycleTabs("pane"), i: () => cycleTabs("tab") }],
  ["Search the logs", { "/": focusSearch }],
  ["Open files, swap sides, copy the link", { o: () => pickFiles(), x: swap, c: copyLink }],
  ["Cancel, or clear the selection", { Escape: backOut }],
  ["This list", { "?": showKeys }],
];
/** @type {Record<string, string>} */
const CAPS = { " ": "Space", ArrowLeft: "←", ArrowRight: "→", Escape: "Esc", "-": "−" };
const WITH_NOTHING_OPEN = ["o", "?", "Escape"];

function backOut() {
  if (cancelJob()) return;
  if (find("#notices").childElementCount > 0) dismiss();
  else if (state.summary) change(state.task ? { task: "" } : { object: "", field: "" });
}

function showKeys() {
  find("#keys", HTMLDialogElement).showModal();
}

/** @param {KeyboardEvent} event */
function pressed(event) {
  const { target } = event;
  // Many keyboards need AltGr for brackets, which Windows reports as Ctrl and Alt.
  const chord = (event.ctrlKey || event.metaKey || event.altKey) && !event.getModifierState("AltGraph");
  if (
    event.defaultPrevented ||
    chord ||
    !(target instanceof HTMLElement) ||
    document.querySelector("dialog[open], :popover-open")
  )
    return;
  // The focus lingers for a moment in a dialog that has closed.
  const typing = target.matches("textarea, select, input:not([type=checkbox])") && !target.closest("dialog");
  if (typing) {
    if (event.key === "Escape" || (event.key === "Enter" && target.id === "frame")) target.blur();
    return;
  }
  if (event.key === " " && target.matches("button, input")) return;
  const key = event.key === "=" ? "+" : event.key.length === 1 ? event.key.toLowerCase() : event.key;
  const action = KEYS.find(([, keys]) => Object.hasOwn(keys, key))?.[1][key];
  if (!action || (!state.summary && !WITH_NOTHING_OPEN.includes(key))) return;
  event.preventDefault();
  action(event.shiftKey);
}

export function installKeys() {
  const cap = (/** @type {string} */ key) => make("kbd", "", CAPS[key] ?? (key.length === 1 ? key.toUpperCase() : key));
  fill(
    find("#keys dl"),
    ...KEYS.flatMap(([does, keys]) => [make("dt", "", ...Object.keys(keys).map(cap)), make("dd", "", does)]),
  );
  onClick("#show-keys", showKeys);
  addEventListener("keydown", pressed);
  // A list that kept the focus after a choice would swallow the keys.
  for (const list of document.querySelectorAll("select")) {
    let byPointer = false;
    list.addEventListener("pointerdown", () => {
      byPointer = true;
    });
    list.addEventListener("change", () => {
      if (byPointer) list.blur();
      byPointer = false;
    });
  }
}
