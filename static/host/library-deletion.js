// What deleting some traces would do, for the question that comes before it.

import { counted, make } from "../inspector/dom.js";
import { json } from "./api.js";
import { nameOf, roomName } from "./library-rows.js";

/** @import {Report, RoomEntry, Trace} from "./library-rows.js" */

/** @param {RoomEntry[]} rooms @param {Report[]} reports */
function strandedList(rooms, reports) {
  const lines = [
    ...rooms.map((room) => `the room of ${roomName(room)}${room.notes ? `, with ${counted(room.notes, "note")}` : ""}`),
    ...reports.map(({ name }) => `the report ${name}`),
  ];
  const list = make("ul", "deletion-uses", ...lines.map((line) => make("li", "", line)));
  return lines.length > 0 && make("div", "notice warn", "These will be left without it:", list);
}

/** @template {{id: string}} T @param {T[]} items */
const distinct = (items) => [...new Map(items.map((item) => [item.id, item])).values()];

/** @param {Trace[]} traces */
export async function deletionOf(traces) {
  /** The uses of each file whose last entry goes. @type {{rooms: RoomEntry[], reports: Report[]}[]} */
  const going = [];
  const byFile = Map.groupBy(traces, ({ id }) => id);
  for (const [id, entries] of byFile) {
    const uses = await json(`api/uses/${id}`);
    if (uses.entries <= entries.length) going.push(uses);
  }
  const [one, them] = traces.length === 1 ? [nameOf(traces[0]), "it"] : [null, "them"];
  const broken = `Links to ${going.length === byFile.size ? them : "some of them"} will stop working, for everyone.`;
  return {
    title: `Delete ${one ?? counted(traces.length, "trace")}?`,
    text: going.length ? broken : `Another upload has the same bytes, so links to ${them} go on working.`,
    warning: strandedList(
      distinct(going.flatMap(({ rooms }) => rooms)),
      distinct(going.flatMap(({ reports }) => reports)),
    ),
    // A stream's route also deletes what it has become since it was listed.
    routes: traces.map(({ id, entry, live }) => (live ? `api/streams/${id}` : `api/entries/${entry}`)),
  };
}
