// The ways in which files arrive: a drop, the picker, pasted text, a link; and the options that read them.

import { acceptDrops, sourcesFor } from "../dropped.js";
import { RECIPE } from "../link.js";
import { shelve } from "../shelf.js";
import {
  currentView,
  nonsense,
  OPTION_KEYS,
  parse,
  pick,
  pluginParams,
  holdAddress,
  showView,
  sources,
  write,
} from "./address.js";
import { button, find, onClick, say } from "./dom.js";
import { cancelJob, complain, notify } from "./notices.js";
import { held, open, Unreadable } from "./opening.js";
import { comparing, state, watch } from "./state.js";

/** @import {Sources} from "./address.js" */
/** @import {Side, View} from "./plugin.js" */

/** Opens sources and tells the user of a failure. @param {Sources} wanted @param {View} view @param {"push" | "replace"} history */
export async function tryOpen(wanted, view = {}, history = "push") {
  try {
    return await open(wanted, view, history);
  } catch (error) {
    const local = [wanted.a, wanted.b].some((source) => source && !source.startsWith(RECIPE));
    const curable = error instanceof Unreadable && (local || Object.keys(wanted.options).length > 0);
    complain(error, curable ? button("", "Options", () => showOptions(wanted)) : undefined);
    return false;
  }
}

/** @param {Sources} wanted */
export function isOpen(wanted) {
  return state.summary !== null && JSON.stringify(wanted) === JSON.stringify(sources);
}

/** Shows what the address bar says. */
export async function followAddress() {
  const { keys, sources: wanted, plugins } = parse(location.hash);
  const bad = nonsense(keys).map((key) => `${key}=${keys[key].slice(0, 40)}`);
  const unnamed = !wanted.a && !wanted.b;
  if (unnamed && Object.keys(keys).some((key) => !(key in plugins || key in wanted.options))) {
    complain("This link is damaged: it does not say what to open.");
    if (state.summary) write();
    return;
  }
  if (bad.length > 0 && isOpen(wanted)) {
    complain(`This link is damaged: ${bad.join(" and ")} makes no sense.`);
    write();
    return;
  }
  for (const key of Object.keys(pluginParams)) delete pluginParams[key];
  Object.assign(pluginParams, plugins);
  if (isOpen(wanted)) {
    cancelJob();
    holdAddress(true);
    showView(keys);
    holdAddress(false);
    write();
  } else if ((await tryOpen(wanted, keys, "replace")) && bad.length > 0) {
    notify(`Part of this link makes no sense and was left out: ${bad.join(", ")}.`, "warn");
  }
}

/** What a single new file replaces unless told: the first free side, else B. @returns {Side} */
function freeSide() {
  return sources.a ? 1 : 0;
}

/** @param {File[]} files @param {Side} side */
async function openFiles(files, side) {
  try {
    const { a, b, pad } = await sourcesFor(files);
    if (b) return await tryOpen({ a, b, pad, options: keptOptions() });
    return await tryOpen({ ...sources, [side ? "b" : "a"]: a });
  } catch (error) {
    complain(error);
    return false;
  }
}

/** Options set with nothing open are meant for what comes next; those of an earlier pair are not. */
function keptOptions() {
  return state.summary ? {} : sources.options;
}

/** @type {Side | null} */
let pickingFor = null;

/** @param {Side | null} side */
export function pickFiles(side = null) {
  pickingFor = side;
  const input = find("#file", HTMLInputElement);
  input.multiple = side === null;
  input.click();
}

export function swap() {
  if (!comparing()) return;
  const { task, ...view } = currentView();
  const options = { ...sources.options };
  const offset = /^[-+]?\d+$/.test(options.offset ?? "") ? BigInt(options.offset) : 0n;
  if (offset) {
    // Frames are numbered as in A, so they change with the sides.
    options.offset = String(-offset);
    view.frame = String(BigInt(view.frame) - offset);
    if (options.range) options.range = options.range.replace(/-?\d+/g, (n) => String(BigInt(n) - offset));
  }
  if (task) view.task = (task.startsWith("a") ? "b" : "a") + task.slice(1);
  void tryOpen({ ...sources, a: sources.b, b: sources.a, options }, view);
}

/** @param {Side} side */
function showPaste(side = 0) {
  const form = find("#paste form", HTMLFormElement);
  form.reset();
  find("#paste", HTMLDialogElement).showModal();
  form.querySelectorAll("textarea")[side].focus();
}

/** What the options dialog will open. @type {Sources} */
let optionsFor;

function showOptions(wanted = sources) {
  optionsFor = wanted;
  for (const input of find("#options").querySelectorAll("input")) {
    if (input.type === "checkbox") input.checked = Boolean(wanted.options[input.name]);
    else input.value = wanted.options[input.name] ?? "";
  }
  find("#options", HTMLDialogElement).showModal();
}

/** @param {string} selector @param {(values: Record<string, string>) => void} action */
function onSubmit(selector, action) {
  const form = find(selector, HTMLFormElement);
  form.addEventListener("submit", () =>
    action(/** @type {Record<string, string>} */ (Object.fromEntries(new FormData(form)))),
  );
}

/** @param {string} text @param {Side} side */
function pasted(text, side) {
  return shelve(`Pasted text ${"AB"[side]}`, new Blob([text])).source;
}

/** @param {{clientX: number}} event @returns {Side} */
function sideUnder(event) {
  return comparing() ? (event.clientX < innerWidth / 2 ? 0 : 1) : freeSide();
}

/** @param {DragEvent | null} event */
function showDropHint(event) {
  const hint = find("#drop-hint");
  hint.hidden = !event;
  if (!event) return;
  const [left, right] = hint.querySelectorAll("p");
  const halves = comparing() && event.dataTransfer?.items.length === 1;
  const adding = sources.a && event.dataTransfer?.items.length === 1;
  say(left, halves ? "Replace A" : adding ? "Drop to compare with A" : "Drop to open");
  say(right, "Replace B");
  right.hidden = !halves;
  left.classList.toggle("aimed", !halves || sideUnder(event) === 0);
  right.classList.toggle("aimed", sideUnder(event) === 1);
}

export function showSides() {
  held.forEach((file, side) => {
    const chip = find(side ? "#side-b" : "#side-a");
    say(/** @type {Element} */ (chip.querySelector("span")), file ? file.name : "Compare with…");
    chip.title = file?.name ?? "";
    chip.classList.toggle("vacant", !file);
  });
  find("#swap").hidden = !comparing();
  const set = Object.keys(sources.options).length;
  say(find("#show-options"), set ? `Options (${set})` : "Options");
  const names = held.filter((file) => file !== null).map((file) => file.name);
  document.title = `${names.join(" vs ") || "Inspector"} · Dandyscope`;
}

export function acceptFiles() {
  acceptDrops({
    hover: showDropHint,
    drop: (files, event) => void openFiles(files, sideUnder(event)),
    refuse: complain,
  });
  addEventListener("popstate", () => void followAddress());
  watch(["summary"], showSides);

  const input = find("#file", HTMLInputElement);
  input.addEventListener("change", () => {
    const files = [...(input.files ?? [])];
    input.value = "";
    if (files.length > 0) void openFiles(files, pickingFor ?? freeSide());
  });
  document.addEventListener("paste", (event) => {
    if (event.target instanceof Element && event.target.closest("input, textarea, dialog")) return;
    const [files, text] = [[...(event.clipboardData?.files ?? [])], event.clipboardData?.getData("text") ?? ""];
    if (files.length > 0) void openFiles(files, freeSide());
    else if (text.trim()) void openFiles([new File([text], `Pasted text ${"AB"[freeSide()]}`)], freeSide());
  });

  /** @type {Side} */
  let menuFor = 0;
  for (const side of /** @type {const} */ ([0, 1])) {
    onClick(side ? "#side-b" : "#side-a", () => {
      menuFor = side;
      find("#side-close").hidden = !held[side];
    });
  }
  onClick("#side-pick", () => pickFiles(menuFor));
  onClick("#side-paste", () => showPaste(menuFor));
  onClick("#side-close", () => void tryOpen({ ...sources, [menuFor ? "b" : "a"]: null }));
  onClick("#pick", pickFiles);
  onClick("#empty-pick", pickFiles);
  onClick("#empty-paste", showPaste);
  onClick("#swap", swap);
  onClick("#show-options", showOptions);
  onClick("#cancel", cancelJob);
  onSubmit("#paste form", ({ a, b }) => {
    if (!a.trim() && !b.trim()) return;
    const both = a.trim() && b.trim();
    const options = both ? keptOptions() : sources.options;
    void tryOpen({
      ...sources,
      a: a.trim() ? pasted(a, 0) : sources.a,
      b: b.trim() ? pasted(b, 1) : sources.b,
      options,
    });
  });
  onSubmit(
    "#options form",
    (values) => void tryOpen({ ...optionsFor, options: pick(values, OPTION_KEYS) }).then(showSides),
  );
}
