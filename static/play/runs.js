// The last few runs that were played in this browser, so that no reload or new game loses one.

import { fromBase64URL, toBase64URL } from "../link.js";
import { byId, make } from "./dom.js";

/** Local storage is used since it can be written while a page closes, which a database cannot. */
const KEY = "dandyscope.runs";
const MOST_RUNS = 5;
const TIME = new Intl.DateTimeFormat(undefined, { month: "short", day: "numeric", hour: "numeric", minute: "2-digit" });

/**
 * @typedef {object} Run
 * @property {string} id
 * @property {number} time
 * @property {number} frames
 * @property {string} hash
 * @property {string} flags what "dandy run" needs beside the capture
 * @property {Record<string, string>} settings
 * @property {string} pad the capture, in base 64
 */

/** @param {Run} run */
export const captureOf = (run) => fromBase64URL(run.pad);

export class Runs {
  /** The run on screen, which is kept like the others and not listed. */
  current = "";
  /** Those that storage would not take, which last until the page closes. @type {Run[]} */
  #unstored = [];
  #actions;

  /** @param {Record<string, {title: string, act: (run: Run) => unknown}>} actions */
  constructor(actions) {
    this.#actions = actions;
    addEventListener("storage", ({ key }) => key === KEY && this.show());
  }

  #all() {
    /** @type {Run[]} */
    let stored = [];
    try {
      stored = [...JSON.parse(localStorage.getItem(KEY) ?? "[]")];
    } catch {
      // The browser refuses storage.
    }
    const runs = new Map([...stored, ...this.#unstored].map((run) => [run.id, run]));
    return [...runs.values()].sort((a, b) => b.time - a.time);
  }

  /** Keeps the current run as far as it has got. @param {Omit<Run, "id" | "time" | "pad">} facts @param {Uint8Array} capture */
  keep(facts, capture) {
    const run = { id: this.current, time: Date.now(), ...facts, pad: toBase64URL(capture) };
    const runs = [run, ...this.#all().filter(({ id }) => id !== run.id)].slice(0, MOST_RUNS + 1);
    // Where they do not all fit, the oldest give way.
    let stored = runs.length;
    for (; stored > 0; stored--) {
      try {
        localStorage.setItem(KEY, JSON.stringify(runs.slice(0, stored)));
        break;
      } catch {}
    }
    this.#unstored = runs.slice(stored);
    return stored > 0;
  }

  show() {
    const runs = this.#all().filter(({ id }) => id !== this.current);
    byId("runs").hidden = runs.length === 0;
    byId("run-list").replaceChildren(...runs.slice(0, MOST_RUNS).map((run) => this.#row(run)));
  }

  /** @param {Run} run */
  #row(run) {
    const seconds = Math.round(run.frames / 60);
    const length = `${Math.floor(seconds / 60)}:${String(seconds % 60).padStart(2, "0")}`;
    const about = [TIME.format(run.time), run.settings.fault].filter(Boolean).join(" · ");
    const buttons = Object.entries(this.#actions).map(([textContent, { title, act }]) =>
      make("button", { type: "button", className: "quiet", textContent, title, onclick: () => act(run) }),
    );
    const [row, label] = [make("li"), make("span")];
    label.append(make("b", { textContent: length }), " ", make("small", { textContent: about }));
    row.append(label, ...buttons);
    return row;
  }
}
