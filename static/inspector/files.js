// The ways in which files arrive: a drop, the picker and pasted text.

import { acceptDrops, pickedFolder, sourcesFor } from "../dropped.js";
import { currentView, keptView, sources } from "./address.js";
import { followAddress, inHand, tryOpen } from "./attempt.js";
import { find, onClick, say } from "./dom.js";
import { cancelJob, complain } from "./notices.js";
import { held } from "./opening.js";
import { comparing, state, watch } from "./state.js";

/** @import {Side, View} from "./plugin.js" */

/** What a single new file replaces unless told: the first free side, else B. @returns {Side} */
function freeSide() {
  return sources.a ? 1 : 0;
}

/** The view of a link whose second file has still to be dropped. @type {View | null} */
let awaitedView = null;

/** @param {File[]} files @param {Side} side Where a single one goes. */
async function openFiles(files, side) {
  try {
    const [{ a, b, pad }, before] = [await sourcesFor(files), inHand()];
    // A failure that came with a link is about that link's runs.
    const { failure, ...options } = before.wanted.options;
    const awaited = awaitedView;
    awaitedView = null;
    if (before.missing) {
      if (!b && before.wanted.b) awaitedView = before.view;
      await tryOpen({ a, b, pad, options: before.wanted.options }, before.view);
    } else if (!b) {
      const { failure: _, ...open } = sources.options;
      await tryOpen(
        { ...sources, [side ? "b" : "a"]: a, options: state.summary ? open : options },
        awaited ?? keptView(),
      );
    } else if (before.names.length === 0 || files.every((file) => before.names.includes(file.name))) {
      // These are the files that the options were set for, or the same after another run of the game.
      await tryOpen({ a, b, pad, options }, keptView());
    } else await tryOpen({ a, b, pad, options: {} });
  } catch (error) {
    complain(error);
  }
}

/** @type {Side | null} */
let pickingFor = null;

/** @param {Side | null} side */
export function pickFiles(side = null, folder = false) {
  pickingFor = side;
  const input = find("#file", HTMLInputElement);
  input.webkitdirectory = folder;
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
  if (options.failure) {
    const failure = JSON.parse(options.failure);
    if (failure.cause?.side) failure.cause.side = failure.cause.side === "a" ? "b" : "a";
    options.failure = JSON.stringify({ ...failure, frame: failure.frame - Number(offset) });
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

/** @param {string} text @param {number} side */
function pasted(text, side) {
  return new File([text], `Pasted text ${"AB"[side]}`);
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

function showSides() {
  held.forEach((file, side) => {
    const chip = find(side ? "#side-b" : "#side-a");
    say(/** @type {Element} */ (chip.querySelector("span")), file ? file.name : "Compare with…");
    chip.title = file?.name ?? "";
    chip.classList.toggle("vacant", !file);
  });
  find("#swap").hidden = !comparing();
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
    if (files.length > 0)
      void openFiles(input.webkitdirectory ? [pickedFolder(files)] : files, pickingFor ?? freeSide());
  });
  document.addEventListener("paste", (event) => {
    if (event.target instanceof Element && event.target.closest("input, textarea, dialog")) return;
    const [files, text] = [[...(event.clipboardData?.files ?? [])], event.clipboardData?.getData("text") ?? ""];
    if (files.length > 0) void openFiles(files, freeSide());
    else if (text.trim()) void openFiles([pasted(text, freeSide())], freeSide());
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
  onClick("#side-folder", () => pickFiles(menuFor, true));
  onClick("#side-paste", () => showPaste(menuFor));
  onClick("#side-close", () => {
    const { failure, ...options } = sources.options;
    void tryOpen({ ...sources, [menuFor ? "b" : "a"]: null, options: comparing() ? options : {} }, keptView());
  });
  onClick("#pick", pickFiles);
  onClick("#empty-pick", pickFiles);
  onClick("#empty-paste", showPaste);
  onClick("#swap", swap);
  onClick("#cancel", cancelJob);
  find("#paste form").addEventListener("submit", () => {
    const texts = [...document.querySelectorAll("#paste textarea")].map(
      (box) => /** @type {HTMLTextAreaElement} */ (box).value,
    );
    const files = texts.flatMap((text, side) => (text.trim() ? pasted(text, side) : []));
    if (files.length > 0) void openFiles(files, texts[0].trim() ? 0 : 1);
  });
}
