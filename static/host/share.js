// The Share dialog: says what will be uploaded, uploads it, and copies the link.

import { button, fill, letter, make } from "../inspector/dom.js";
import { BASE, host, json, sizeText, upload } from "./api.js";
import { copyField, failureLine, mayWrite, showDialog } from "./dialog.js";
import { pictureOf } from "./room.js";
import { entries, isOnServer, tails } from "./sources.js";

/** @import {Inspector, Side} from "../inspector/plugin.js" */
/** @import {Host} from "./api.js" */

/** The keys of a view without which the server could not read a log. */
const READING_KEYS = ["pattern", "key", "frame-key", "marker", "rollback", "lines", "objects", "layout"];

/** @typedef {{side: Side, name: string, source: string, file: Blob | null}} Part A side, with its file unless the server has it. */

/** @param {Inspector} inspector @returns {Promise<Part[]>} */
async function partsOf(inspector) {
  const parts = [];
  for (const side of /** @type {Side[]} */ ([0, 1])) {
    const open = inspector.sides()[side];
    if (!open) continue;
    const bytes = isOnServer(open.source) ? null : /** @type {Uint8Array<ArrayBuffer>} */ (await inspector.bytes(side));
    const source = tails.get(open.source)?.trace || open.source;
    parts.push({ side, name: open.name, source, file: bytes && new Blob([bytes]) });
  }
  return parts;
}

/**
 * @param {Inspector} inspector
 * @param {Part[]} parts
 * @param {Host} server
 * @param {{signal: AbortSignal, progress: (fraction: number) => void}} job
 */
async function hostParts(inspector, parts, server, { signal, progress }) {
  const view = inspector.view();
  const reading = Object.fromEntries(READING_KEYS.filter((key) => view[key]).map((key) => [key, view[key]]));
  const total = parts.reduce((sum, { file }) => sum + (file?.size ?? 0), 0);
  let done = 0;
  for (const part of parts) {
    const { file, name } = part;
    if (!file) continue;
    if (server.max_size && file.size > server.max_size) {
      throw new Error(`${name} is over this server’s limit of ${sizeText(server.max_size)}.`);
    }
    const job = { signal, progress: (/** @type {number} */ share) => progress((done + share * file.size) / total) };
    const hosted = await upload(file, { ...reading, any: "1", name }, job);
    if (hosted.known_as) entries[part.side].set(hosted.id, hosted.entry);
    part.source = hosted.id;
    part.file = null;
    done += file.size;
  }
  inspector.rename(parts[0].source, parts[1]?.source ?? null);
}

/** Why the link may not reach as far as its sender thinks. @param {Host} server */
function reach(server) {
  if (server.temporary) {
    return "This server stops with “dandy open”, and its links with it. For a link that lasts, use “dandy push”.";
  }
  if (/^(localhost|127\.[\d.]+|\[::1\])$/.test(BASE.hostname)) {
    return `A link to ${BASE.hostname} works only on this machine. For colleagues, open the server by an address that they can reach (dandy serve --addr).`;
  }
  return "";
}

/** @param {string} link @param {string} meaning @param {() => void} close */
function linkView(link, meaning, close) {
  const field = Object.assign(make("input"), { value: link, readOnly: true });
  field.setAttribute("aria-label", "Link");
  const status = make("p", "share-status");
  status.setAttribute("role", "status");
  const copy = async () => {
    status.textContent = `${(await copyField(field)) ? "Link copied." : "Copy the link from the box."} ${meaning}`;
  };
  const row = make("div", "share-link", field, button("", "Copy", copy));
  return { copy, children: [row, status, make("div", "actions", button("primary", "Done", close))] };
}

/**
 * @param {Inspector} inspector
 * @param {{id: () => string | null, following: () => boolean, enter: (id: string) => void, bring: () => void}} room
 */
export async function share(inspector, room) {
  const server = await host();
  if (!server.server) {
    const close = button("primary", "Close", () => dialog.close());
    const text = make(
      "p",
      "",
      "These pages are on a plain file host. Hosted links, rooms and live traces come with ",
      make("code", "", "dandy serve"),
      ". For runs of the game, Copy link works here too.",
    );
    const dialog = showDialog("Sharing needs the server", text, make("div", "actions", close));
    return;
  }
  const parts = await partsOf(inspector);
  const uploading = parts.some((part) => part.file);
  const control = new AbortController();
  const failure = failureLine();
  const bar = Object.assign(make("progress"), { hidden: true, value: 0 });
  bar.setAttribute("aria-label", "Uploading");

  /** @param {boolean} together */
  const go = async (together) => {
    failure.show(null);
    for (const choice of choices) choice.disabled = true;
    try {
      if ((uploading || (together && !room.id())) && !(await mayWrite())) return;
      bar.hidden = !uploading;
      await hostParts(inspector, parts, server, {
        signal: control.signal,
        progress: (value) => bar.setAttribute("value", `${value}`),
      });
      if (together && room.id() && uploading) room.bring();
      else if (together && !room.id()) {
        const body = JSON.stringify({ view: pictureOf(inspector) });
        room.enter((await json("api/rooms", { method: "POST", body })).id);
      }
      const link = new URL(`inspect#${together ? `room=${room.id()}` : pictureOf(inspector)}`, BASE).href;
      const seen = room.following() ? "what you see" : "the room’s view, which you have not moved";
      const meaning = together ? `Everyone who opens it sees ${seen}.` : "It opens on this frame and selection.";
      const { copy, children } = linkView(link, meaning, () => dialog.close());
      fill(body, ...children);
      await copy();
    } catch (error) {
      if (!control.signal.aborted) failure.show(error);
    } finally {
      bar.hidden = true;
      for (const choice of choices) choice.disabled = false;
    }
  };
  /** @param {string} action */
  const label = (action) => (uploading ? `Upload and ${action.toLowerCase()}` : action);
  const roomAction = !room.id() ? "Start a room" : uploading ? "Show the room" : "Copy room link";
  const choices = [
    button("", label(roomAction), () => go(true)),
    button("primary", label("Copy link"), () => go(false)),
  ];

  const rows = parts.map(({ side, name, file }) =>
    make(
      "li",
      "",
      letter(side),
      make("span", "name", name),
      make("span", "muted", file ? sizeText(file.size) : "on the server"),
    ),
  );
  const subject = parts.length > 1 ? "these runs" : "this run";
  const body = make(
    "div",
    "",
    make(
      "p",
      "",
      `${uploading ? `This uploads ${subject} to ${BASE.host}. ` : ""}Anyone with the link can read ${uploading ? (parts.length > 1 ? "them" : "it") : subject}.`,
    ),
    make("ul", "share-parts", ...rows),
    make("p", "muted", "A link opens on this view. In a room, everyone follows one view and can pin notes."),
    reach(server) && make("p", "notice warn", reach(server)),
    bar,
    failure.line,
    make(
      "div",
      "actions",
      button("quiet", "Cancel", () => dialog.close()),
      ...choices,
    ),
  );
  const dialog = showDialog("Share", body);
  choices[1].focus();
  dialog.addEventListener("close", () => control.abort());
}
