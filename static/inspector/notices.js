// Messages that float over the page, the progress card and the tooltip.

import { button, clamp, find, make, say } from "./dom.js";

/** Long enough to read a sentence twice. Failures stay until they are dismissed. */
const SHOWN_MS = 6000;

/**
 * Shows a message in place of the last of its kind.
 * @param {string} text
 * @param {"good" | "plain" | "warn" | "bad"} [kind]
 * @param {HTMLElement} [action]
 */
export function notify(text, kind = "good", action) {
  const close = button("quiet icon", "×", () => notice.remove());
  close.setAttribute("aria-label", "Dismiss");
  const notice = make("div", `notice ${kind}`, make("p", "", text), action, close);
  dismiss(`.${kind}`);
  find("#notices").append(notice);
  if (kind !== "bad") setTimeout(() => notice.remove(), SHOWN_MS + 30 * text.length);
  return notice;
}

export function dismiss(selector = ".notice") {
  for (const notice of find("#notices").querySelectorAll(selector)) notice.remove();
}

/** @param {unknown} error @param {HTMLElement} [action] */
export function complain(error, action) {
  return notify(error instanceof Error ? error.message : String(error), "bad", action);
}

/** @type {AbortController | null} */
let current = null;

/** Begins long work that the user can watch and cancel. It cancels the work before it. @param {string} text */
export function beginJob(text) {
  current?.abort();
  const control = new AbortController();
  current = control;
  const [card, bar] = [find("#progress"), find("#progress progress", HTMLProgressElement)];
  const job = {
    signal: control.signal,
    /** @param {string} doing @param {number} fraction Negative where unknown. */
    report(doing, fraction = -1) {
      if (current !== control) return;
      say(find("#progress-text"), doing);
      if (fraction < 0) bar.removeAttribute("value");
      else bar.value = fraction;
    },
    end() {
      if (current !== control) return;
      current = null;
      card.hidden = true;
      document.body.classList.remove("busy");
    },
  };
  control.signal.addEventListener("abort", job.end);
  job.report(text);
  card.hidden = false;
  document.body.classList.add("busy");
  return job;
}

/** @typedef {ReturnType<typeof beginJob>} Job */

/** @returns {boolean} Whether there was anything to cancel. */
export function cancelJob() {
  const running = current;
  running?.abort();
  return running !== null;
}

/** Shows lines of text by the pointer; without any it hides. @param {{clientX: number, clientY: number}} [at] @param {string[]} lines */
export function tip(at, ...lines) {
  const box = find("#tip");
  box.hidden = !at || lines.length === 0;
  if (!at || box.hidden) return;
  box.replaceChildren(...lines.map((line) => make("div", "", line)));
  const below = at.clientY + 18 + box.offsetHeight < innerHeight;
  box.style.left = `${clamp(at.clientX + 12, 4, innerWidth - box.offsetWidth - 4)}px`;
  box.style.top = `${below ? at.clientY + 18 : at.clientY - 10 - box.offsetHeight}px`;
}
