// Plugs hosted links, rooms and live traces into the inspector.

import { button, make, say } from "../inspector/dom.js";
import { host, messageOf } from "./api.js";
import { Room } from "./room.js";
import { RoomPanel } from "./room-panel.js";
import { share } from "./share.js";
import { addSources, tails } from "./sources.js";

/** @import {Inspector} from "../inspector/plugin.js" */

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
  const rooms = { id: () => room?.id ?? null, enter, bring: () => room?.bring() };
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

  /** @param {string | null} id */
  function enter(id) {
    if (id === (room?.id ?? null)) return;
    room?.leave();
    room = null;
    if (id) {
      room = new Room(inspector, id, show, (reason) => {
        enter(null);
        complain(reason);
      });
    }
    if (inspector.param("room") !== id) inspector.setParam("room", id);
    show();
  }

  async function followAddress() {
    const keys = new URLSearchParams(location.hash.slice(1));
    const id = keys.get("room");
    if (room && id === room.id) {
      // Back moves the room too, and the room's bare link leads back to its view.
      setTimeout(() => (keys.has("a") ? room?.moved() : room?.follow(true)));
      return;
    }
    // Leaving comes first, so that the room is not dragged to another link.
    room?.leave();
    room = null;
    show();
    if (!id) return;
    if (!(await host()).server) throw new Error("Rooms need a Dandyscope server, and this is a plain file host.");
    if (!/^[0-9a-f]{32}$/.test(id)) throw new Error("This link is damaged: its room is cut short or mistyped.");
    enter(id);
  }

  addSources(inspector, show);
  inspector.onView(() => room?.moved());
  inspector.onSides(() => room?.moved());
  addEventListener("popstate", () => followAddress().catch(complain));
  followAddress().catch(complain);
  show();
}
