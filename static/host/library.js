// The library page: what the server holds, kept up to date.

import { counted, find, onClick, say } from "../inspector/dom.js";
import { BASE, host, json, messageOf, Refusal, request, sizeText, upload } from "./api.js";
import { confirmDeletion, tokenForm } from "./dialog.js";
import { linkTo, nameOf, reportRow, roomName, roomRow, showRows, traceRow } from "./library-rows.js";
import { Socket } from "./socket.js";

/** @import {Report, RoomEntry, Trace} from "./library-rows.js" */

const search = find("#search", HTMLInputElement);
const picker = find("#files", HTMLInputElement);
/** The ticked traces, in the order of ticking: the first is A. @type {Map<string, Trace>} */
const chosen = new Map();
let pages = 1;

/** @param {string} selector @param {unknown} shown */
function reveal(selector, shown) {
  find(selector).hidden = !shown;
}

/** @param {unknown} error */
function complain(error) {
  say(find("#failure"), error ? messageOf(error) : "");
  reveal("#failure", error);
}

/** @param {string} q */
async function fetchTraces(q) {
  /** @type {Trace[]} */
  const traces = [];
  let page = { next: "", total: 0, used: 0, quota: 0, traces };
  for (let n = 0; n === 0 || (n < pages && page.next); n++) {
    page = await json(`api/traces?${new URLSearchParams({ q, after: page.next })}`);
    traces.push(...page.traces);
  }
  return { ...page, traces };
}

async function load() {
  const q = search.value.trim();
  /** @type {[Awaited<ReturnType<typeof fetchTraces>>, {streams: Trace[]}, {rooms: RoomEntry[]}, {reports: Report[]}]} */
  const [page, { streams }, { rooms }, { reports }] = await Promise.all([
    fetchTraces(q),
    json("api/streams"),
    json("api/rooms"),
    json("api/reports"),
  ]);
  const words = q.toLowerCase().split(/\s+/);
  const matches = (/** @type {string} */ name) => words.every((word) => name.toLowerCase().includes(word));
  const live = streams.filter(({ name }) => matches(name)).map((stream) => ({ ...stream, live: true }));
  const traces = [...live, ...page.traces];

  say(find("#usage"), `${counted(page.total, "trace")} · ${sizeText(page.used)} of ${sizeText(page.quota)} used`);
  const body = find("#traces tbody");
  showRows(
    body,
    traces,
    ({ id, name }) => `${id} ${name}`,
    (trace) =>
      traceRow(
        trace,
        (ticked) => choose(trace, ticked),
        () => removeTraces([trace]),
      ),
  );
  for (const [row, { size }] of live.entries()) say(body.querySelectorAll(".size")[row], sizeText(size));
  // A search hides what is chosen without unchoosing it; without one, what is absent has gone.
  if (!q && !page.next) for (const id of chosen.keys()) if (!traces.some((trace) => trace.id === id)) chosen.delete(id);
  showChosen();

  const shownRooms = rooms.filter((room) => matches(roomName(room)));
  showRows(
    find("#rooms tbody"),
    shownRooms,
    (room) => `${room.id} ${room.notes} ${roomName(room)}`,
    (room) =>
      roomRow(room, () =>
        remove("Delete this room?", "Its notes go with it. Its traces stay.", [`api/rooms/${room.id}`]),
      ),
  );
  const shownReports = reports.filter(({ name }) => matches(name));
  showRows(
    find("#reports tbody"),
    shownReports,
    ({ id, updated }) => `${id} ${updated}`,
    (report) =>
      reportRow(report, () => remove(`Delete ${report.name}?`, "Its traces stay.", [`api/reports/${report.id}`])),
  );

  say(find("#no-match"), `No trace matches “${q}”.`);
  reveal("#no-match", q && traces.length === 0);
  reveal("#empty", !q && traces.length === 0);
  reveal("#traces", traces.length);
  reveal("#more", page.next);
  reveal("#rooms", shownRooms.length);
  reveal("#reports", shownReports.length);
  for (const part of ["#shelves", "#search", "#upload"]) reveal(part, true);
}

let [loading, stale] = [false, false];

/** Loads once more after the load under way, so that answers cannot cross. */
async function refresh() {
  stale = true;
  if (loading) return;
  loading = true;
  while (stale) {
    stale = false;
    // The socket tells of a server that is away, and asks for a refresh when it is back.
    await load().catch((error) => (error instanceof Refusal && error.status === 0) || complain(error));
  }
  loading = false;
}

/** @param {Trace} trace @param {boolean} ticked */
function choose(trace, ticked) {
  if (ticked) chosen.set(trace.id, trace);
  else chosen.delete(trace.id);
  showChosen();
}

function showChosen() {
  for (const box of find("#traces").querySelectorAll("input")) box.checked = chosen.has(box.value);
  const traces = [...chosen.values()];
  const words = {
    1: () => `A: ${nameOf(traces[0])}. Choose another to compare.`,
    2: () => `A: ${nameOf(traces[0])} · B: ${nameOf(traces[1])}`,
  }[traces.length];
  say(find("#chosen p"), words?.() ?? `${traces.length} chosen`);
  find("#compare", HTMLAnchorElement).href = linkTo(...traces.slice(0, 2));
  reveal("#compare", traces.length === 2);
  reveal("#chosen", traces.length);
}

/** @param {string} title @param {string} text @param {string[]} routes */
async function remove(title, text, routes) {
  if (!(await confirmDeletion(title, text))) return false;
  complain(null);
  for (const route of routes) {
    await request(route, { method: "DELETE" }).catch((error) => error.status === 404 || complain(error));
  }
  await refresh();
  return true;
}

/** @param {Trace[]} traces */
async function removeTraces(traces) {
  const one = traces.length === 1;
  const title = `Delete ${one ? nameOf(traces[0]) : counted(traces.length, "trace")}?`;
  const routes = traces.map(({ id, live }) => `api/${live ? "streams" : "traces"}/${id}`);
  if (!(await remove(title, `Links to ${one ? "it" : "them"} will stop working, for everyone.`, routes))) return;
  for (const trace of traces) choose(trace, false);
}

/** @param {File[]} files */
async function uploadAll(files) {
  complain(null);
  const failures = [];
  const { max_size: limit = Infinity } = await host();
  for (const file of files) {
    const progress = (/** @type {number} */ share) =>
      say(find("#progress"), `Uploading ${file.name}… ${Math.floor(share * 100)}%`);
    progress(0);
    reveal("#progress", true);
    try {
      if (file.size > limit) throw new Error(`It is over this server’s limit of ${sizeText(limit)}.`);
      // A dropped folder looks like a file until it is read.
      await file
        .slice(0, 1)
        .arrayBuffer()
        .catch(() => Promise.reject(new Error("It is a folder, or cannot be read.")));
      await upload(file, { name: file.name }, { progress });
    } catch (error) {
      failures.push(`${file.name}: ${messageOf(error)}`);
    }
  }
  reveal("#progress", false);
  complain(failures.join(" "));
}

function listen() {
  search.addEventListener("input", () => {
    pages = 1;
    void refresh();
  });
  onClick("#more", () => {
    pages++;
    void refresh();
  });
  onClick("#clear", () => {
    chosen.clear();
    showChosen();
  });
  onClick("#delete-chosen", () => removeTraces([...chosen.values()]));
  onClick("#upload", () => picker.click());
  picker.addEventListener("change", () => {
    uploadAll([...(picker.files ?? [])]).catch(complain);
    picker.value = "";
  });
  addEventListener("dragover", (event) => event.preventDefault());
  addEventListener("drop", (event) => {
    event.preventDefault();
    if (!find("#shelves").hidden) uploadAll([...(event.dataTransfer?.files ?? [])]).catch(complain);
  });
  addEventListener("keydown", (event) => {
    if (event.key !== "/" || event.target instanceof HTMLInputElement) return;
    event.preventDefault();
    search.focus();
  });
}

async function start() {
  if (!(await host()).server) return reveal("#no-server", true);
  const address = BASE.href.replace(/\/$/, "");
  say(find("#commands"), `dandy push a.log b.log --server ${address}\n./mygame | dandy stream --server ${address}`);
  listen();
  const socket = new Socket("ws/library", {
    message: () => {
      reveal("#connection", false);
      void refresh();
    },
    lost: () => reveal("#connection", true),
    refused: () => {
      for (const part of ["#connection", "#shelves", "#search", "#upload"]) reveal(part, false);
      reveal("#locked", true);
      find("#locked input").focus();
    },
  });
  const unlock = () => {
    reveal("#locked", false);
    socket.reconnect();
  };
  find("#locked").append(tokenForm(unlock));
}

start().catch(complain);
