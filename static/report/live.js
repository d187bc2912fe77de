// The report on the server, which follows a running soak.

import { host, messageOf, Refusal, request } from "../host/api.js";
import { Socket } from "../host/socket.js";
import { make } from "./parts.js";
import { show } from "./show.js";

/** The newest report that this page can draw. */
const FORMAT = 1;
/** A running soak reports every few seconds; one that has been silent this long has been killed or cut off. */
const SILENT_MS = 60000;

const [connection, main] = /** @type {HTMLElement[]} */ ([...document.querySelectorAll("#connection, #report")]);
const id = encodeURIComponent(new URLSearchParams(location.hash.slice(1)).get("id") ?? "");

/** @param {string} title @param {string} advice */
function explain(title, advice) {
  const command = make("pre", "", `dandy soak --for 8h --server ${new URL(".", location.href)}`);
  main.replaceChildren(make("div", "card panel state", make("h1", "", title), make("p", "", advice), command));
}

let [requests, silence] = [0, 0];

/** @param {import("./report").Report} report @param {Headers} headers */
function follow(report, headers) {
  // Both times are the server's, so no other machine's clock matters.
  const age = Date.parse(headers.get("Date") ?? "") - Date.parse(headers.get("Last-Modified") ?? "");
  show(main, report, true, age >= SILENT_MS);
  if (report.running && age < SILENT_MS) silence = window.setTimeout(load, SILENT_MS - age);
}

async function load() {
  const latest = ++requests;
  clearTimeout(silence);
  try {
    const response = await request(`api/reports/${id}`);
    const report = await response.json();
    if (latest !== requests) return;
    connection.hidden = true;
    if (report?.format === FORMAT) follow(report, response.headers);
    else explain("This is not a report that the page can show", "Send one from a soak of the server’s version:");
  } catch (error) {
    if (error instanceof Refusal && error.status === 0) connection.hidden = false;
    else explain("The report cannot be shown", `${messageOf(error)} A soak sends a new one with:`);
  }
}

async function start() {
  if (!(await host()).server) {
    explain("Live reports need the server", "Open report.html from the soak’s folder, or run dandy serve and then:");
  } else if (!id) {
    explain("No report is named", "The library lists this server’s reports. To make one:");
  } else {
    await load();
    new Socket(`ws/reports/${id}`, {
      message: load,
      lost: () => {
        connection.hidden = false;
      },
      refused: load,
    });
  }
}

addEventListener("hashchange", () => location.reload());
start().catch((error) => explain("The report cannot be shown", `${messageOf(error)} A soak sends a new one with:`));
