// The rows of the library's tables.

import { button, make } from "../inspector/dom.js";
import { sizeText } from "./api.js";

/**
 * An entry of the library, or a stream that is still live.
 * @typedef {object} Trace
 * @property {string} id
 * @property {string} name
 * @property {number} size
 * @property {string} created
 * @property {boolean} [live]
 * @property {string} [entry]
 * @property {string} [stream] The id that it had while it was live.
 * @property {boolean} [shared] Another entry has these bytes under another name.
 * @property {string} [format]
 * @property {number} [frames]
 * @property {string} [problem] Why it cannot be read.
 * @property {string} [options]
 */
/** @typedef {{id: string, view: string, names: string[], notes: number, created: string}} RoomEntry */
/** @typedef {{id: string, name: string, updated: string}} Report */

const DATE = new Intl.DateTimeFormat(undefined, { dateStyle: "medium", timeStyle: "short" });

/** @param {Trace} trace */
export const nameOf = (trace) => trace.name || "Unnamed";

/** What tells a row from the others, and stays when its stream ends. @param {Trace} trace */
export const keyOf = (trace) => trace.stream ?? trace.entry ?? trace.id;

/** The inspector's address for one or two traces. @param {Trace[]} traces */
export function linkTo(...traces) {
  const sides = traces.map(({ id, live }, side) => `${"ab"[side]}=${live ? "live:" : ""}${id}`);
  const options = traces.find((trace) => trace.options)?.options;
  const entries = traces.some(({ shared }) => shared) && `entries=${traces.map(({ entry }) => entry ?? "")}`;
  return `inspect#${[...sides, options, entries].filter(Boolean).join("&")}`;
}

/** @param {string} text @param {string} href @param {(Node | false)[]} after */
function title(text, href, ...after) {
  const link = Object.assign(make("a", "", text), { href, title: text });
  return Object.assign(make("th", "", link, ...after), { scope: "row" });
}

/** @param {string} time */
const when = (time) => make("td", "when", DATE.format(new Date(time)));

/** @param {string} name @param {() => void} remove */
function deleter(name, remove) {
  const made = button("quiet", "Delete", remove);
  made.setAttribute("aria-label", `Delete ${name}`);
  return made;
}

/** @param {string} problem */
const unreadable = (problem) => Object.assign(make("span", "badge warn", "Unreadable"), { title: problem });

/** @param {Trace} trace @param {(chosen: boolean) => void} choose @param {() => void} remove */
export function traceRow(trace, choose, remove) {
  const name = nameOf(trace);
  const box = Object.assign(make("input"), { type: "checkbox", value: keyOf(trace) });
  box.setAttribute("aria-label", `Choose ${name}`);
  box.addEventListener("change", () => choose(box.checked));
  const save = Object.assign(make("a", "button quiet", "Download"), { download: "" });
  save.href = `api/traces/${trace.id}?entry=${trace.entry}`;
  save.setAttribute("aria-label", `Download ${name}`);
  return make(
    "tr",
    "",
    make("td", "pick", box),
    title(
      name,
      linkTo(trace),
      trace.live ? make("span", "badge good live-badge", "Live") : make("code", "", trace.id.slice(0, 8)),
    ),
    make("td", "format", trace.problem ? unreadable(trace.problem) : trace.format),
    make("td", "number frames", trace.frames ? trace.frames.toLocaleString("en") : ""),
    make("td", "number size", sizeText(trace.size)),
    when(trace.created),
    make("td", "do", !trace.live && save, deleter(name, remove)),
  );
}

/** @param {RoomEntry} room */
export const roomName = (room) => room.names.filter(Boolean).join(" and ") || `Room ${room.id.slice(0, 8)}`;

/** @param {RoomEntry} room @param {() => void} remove */
export function roomRow(room, remove) {
  const name = roomName(room);
  const notes = make("td", "number", String(room.notes));
  const actions = make("td", "do", deleter(`the room of ${name}`, remove));
  return make("tr", "", title(name, `inspect#room=${room.id}`), notes, when(room.created), actions);
}

/** @param {Report} report @param {() => void} remove */
export function reportRow({ id, name, updated }, remove) {
  return make("tr", "", title(name, `report#id=${id}`), when(updated), make("td", "do", deleter(name, remove)));
}

/** @type {WeakMap<Element, string>} */
const keys = new WeakMap();

/**
 * Makes a table's body show items. A row whose key is unchanged is left in place, so that an update
 * takes no focus away and swallows no click.
 * @template T
 * @param {Element} body
 * @param {T[]} items
 * @param {(item: T) => string} rowKey
 * @param {(item: T) => Element} build
 */
export function showRows(body, items, rowKey, build) {
  const wanted = new Set(items.map(rowKey));
  for (const row of [...body.children]) if (!wanted.has(keys.get(row) ?? "")) row.remove();
  const present = new Map([...body.children].map((row) => [keys.get(row), row]));
  let next = body.firstElementChild;
  for (const item of items) {
    const row = present.get(rowKey(item)) ?? build(item);
    keys.set(row, rowKey(item));
    if (row === next) next = row.nextElementSibling;
    else body.insertBefore(row, next);
  }
}
