// The form that says what runs. It is mirrored in the address, so that a link opens the same game:
//
//   play.html#fault=stale-bullets&shadow=on

import { byId, make, setText } from "./dom.js";

const form = byId("settings", HTMLFormElement);
const fields = /** @type {(HTMLInputElement | HTMLSelectElement)[]} */ ([...form.querySelectorAll("[name]")]);

/** @param {string} name */
const field = (name) => /** @type {HTMLInputElement | HTMLSelectElement} */ (form.elements.namedItem(name));

/** @typedef {Record<string, string>} Values */

export class Settings {
  /** @type {Values} */
  #defaults;
  #faults;

  /** @param {import("./machine.js").Catalogue} catalogue */
  constructor({ faults, clocks, stages }) {
    this.#faults = faults;
    const tasks = make("optgroup", { label: "In the tasks" });
    const menus = make("optgroup", { label: "In the menus, on both engines" });
    for (const fault of faults) (fault.interface ? menus : tasks).append(new Option(fault.name));
    field("fault").append(tasks, menus);
    field("clock").append(...clocks.map((name) => new Option(name)));
    field("stage").append(...stages.map((name, i) => new Option(`${i + 1} ${name}`, String(i + 1))));
    this.#defaults = this.read();
    form.addEventListener("submit", (event) => event.preventDefault());
  }

  /** @param {(name: string) => void} changed */
  listen(changed) {
    for (const { name } of fields) field(name).addEventListener("change", () => changed(name));
  }

  /** @returns {Values} */
  read() {
    const value = (/** @type {typeof fields[0]} */ f) => {
      return f instanceof HTMLInputElement && f.type === "checkbox" ? (f.checked ? "on" : "") : f.value.trim();
    };
    return Object.fromEntries(fields.map((f) => [f.name, value(f)]));
  }

  /**
   * A value that a list lacks is added to it: whether it can run is for the game to say.
   * @param {Values} values
   */
  write(values) {
    for (const f of fields) {
      const value = values[f.name];
      if (value === undefined) continue;
      if (f instanceof HTMLInputElement && f.type === "checkbox") {
        f.checked = value === "on";
        continue;
      }
      if (f instanceof HTMLSelectElement) {
        f.querySelector(".custom")?.remove();
        const listed = [...f.options].some((option) => option.value === value);
        if (!listed) f.append(make("option", { className: "custom", value, textContent: value }));
      }
      f.value = value;
    }
  }

  /**
   * Takes back what the previous fault needed, and sets what the chosen one needs in order to
   * show, where the user has left the default.
   * @param {string} previous
   */
  suitFault(previous) {
    const before = this.read();
    const values = { ...before };
    for (const [name, value] of Object.entries(this.#fault(previous)?.needs ?? {})) {
      if (values[name] === value) values[name] = this.#defaults[name];
    }
    const needs = Object.entries(this.#fault()?.needs ?? {}).filter(([name]) => values[name] === this.#defaults[name]);
    this.write({ ...values, ...Object.fromEntries(needs) });
    return needs.filter(([name, value]) => before[name] !== value).map(([name, value]) => `${name} ${value}`);
  }

  #fault(name = field("fault").value) {
    return this.#faults.find((fault) => fault.name === name);
  }

  readAddress() {
    this.write({ ...this.#defaults, ...Object.fromEntries(new URLSearchParams(location.hash.slice(1))) });
  }

  /** Shows the settings that the game has accepted, in the form's own notes and in the address. */
  publish() {
    const changed = Object.entries(this.read()).filter(([name, value]) => value !== this.#defaults[name]);
    history.replaceState(
      null,
      "",
      changed.length ? `#${new URLSearchParams(changed)}` : location.pathname + location.search,
    );
    setText(byId("fault-summary"), this.#fault()?.summary ?? "");
  }
}
