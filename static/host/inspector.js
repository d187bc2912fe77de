// Plugs hosted links, rooms and live traces into the inspector.

import { button, make, say } from "../inspector/dom.js";
import { host, messageOf } from "./api.js";
import { Room } from "./room.js";
import { RoomPanel } from "./room-panel.js";
import { share } from "./share.js";
import { addSources, entriesOf, tails } from "./sources.js";

/** @import {Inspector} from "../inspector/plugin.js" */

/**
 * Someone who looks around alone has an address without the room, so that it can be copied and reloaded
 * as it is. The tab remembers the room under this key.
 */
const ALONE_KEY = "dandyscope.alone";

/** @param {string | null} id */
function rememberAlone(id) {
  try {
    sessionStorage.setItem(ALONE_KEY, id ?? "");
  } catch {
    // A browser that refuses storage leaves the room at a reload.
  }
}

function aloneBeforeReload() {
  const [load] = /** @type {PerformanceNavigationTiming[]} */ (performance.getEntriesByType("navigation"));
  try {
    return load?.type === "reload" ? sessionStorage.getItem(ALONE_KEY) : null;
  } catch {
    return null;
  }
}

/** @param {Inspector} inspector */
export function install(inspector) {
  /** @type {Room | null} */
  let room = null;
  /** @type {RoomPanel | null} */
  let panel = null;
  /** @param {unknown} error */
  const complain = (error) => inspector.notify(messageOf(error), "bad");

  const live = make("span", "badge live-badge");
  const follow = button("room-follow", "", () => room?.follow(!room.following));
  const rooms = {
    id: () => room?.id ?? null,
    following: () => room?.following ?? false,
    enter,
    bring: () => room?.bring(),
  };
  const shareButton = button("", "Share", () => share(inspector, rooms).catch(complain));
  shareButton.id = "share";
  inspector.toolbar.append(make("span", "host-tools", live, follow, shareButton));

  function show() {
    const sides = inspector.sides();
    const states = sides.map((side) => side && tails.get(side.source)?.state);
    const waiting = states.includes("reconnecting");
    live.hidden = !waiting && !states.includes("live");
    live.className = `badge live-badge ${waiting ? "warn" : "good"}`;
    say(live, waiting ? "Reconnecting…" : "Live");

    shareButton.hidden = !sides[0];
    follow.hidden = !room;
    if (room) {
      const doing = room.following ? "Following" : "Alone";
      say(follow, room.connected ? `${doing} · ${room.people.length} here` : "Reconnecting…");
      follow.title = room.following ? "Look around alone" : "Follow the room";
      follow.setAttribute("aria-pressed", String(room.following && room.connected));
      panel ??= new RoomPanel(inspector, () => enter(null));
    }
    panel?.show(room);
  }

  function changed() {
    show();
    if (!inspector.sides()[0]) return;
    const wanted = { room: room?.following ? room.id : null, entries: entriesOf(inspector) };
    for (const [key, value] of Object.entries(wanted)) {
      // Before the room has been entered, its key must stay.
      if (inspector.param(key) !== value && (room || key !== "room")) inspector.setParam(key, value);
    }
    if (room) rememberAlone(room.following ? null : room.id);
  }

  /** @param {string | null} id */
  function enter(id, following = true) {
    if (id === (room?.id ?? null)) return;
    room?.leave();
    room = null;
    const closed = (/** @type {Error} */ reason) => {
      enter(null);
      complain(reason);
    };
    if (id) room = new Room(inspector, id, changed, closed, following);
    rememberAlone(following ? null : id);
    if (following && inspector.param("room") !== id) inspector.setParam("room", id);
    show();
  }

  async function followAddress() {
    const keys = new URLSearchParams(location.hash.slice(1));
    const id = keys.get("room");
    if (room && id === room.id) {
      // Back moves the room too, and the room's bare link leads back to its view.
      setTimeout(() => {
        if (keys.has("a")) room?.moved();
        else room?.follow(true);
        changed();
      });
      return;
    }
    if (room && !room.following && !id) return;
    // Leaving comes first, so that the room is not dragged to another link.
    room?.leave();
    room = null;
    show();
    if (!id) return;
    if (!(await host()).server) throw new Error("Rooms need a Dandyscope server, and this is a plain file host.");
    if (!/^[0-9a-f]{32}$/.test(id)) throw new Error("This link is damaged: its room is cut short or mistyped.");
    enter(id);
  }

  addSources(inspector, () => queueMicrotask(changed));
  inspector.onView(() => room?.moved());
  inspector.onSides(() => room?.moved());
  addEventListener("popstate", () => followAddress().catch(complain));
  const alone = aloneBeforeReload();
  if (alone) enter(alone, false);
  else rememberAlone(null);
  followAddress().catch(complain);
  show();
}
