// The room's tab in the inspector: who is present, following, and notes.

import { button, fill, make, say } from "../inspector/dom.js";
import { messageOf } from "./api.js";
import { mayWrite } from "./dialog.js";
import { RoomNotes } from "./room-notes.js";

/** @import {Inspector} from "../inspector/plugin.js" */
/** @import {Room} from "./room.js" */

/** The server's limit, in characters. */
const LONGEST_NAME = 40;

export class RoomPanel {
  /** @type {Room | null} */
  #room = null;
  #inspector;
  #outside = make("p", "muted", "You are in no room. Share starts one.");
  #inside;
  #status = make("p", "room-status");
  #controls = make("div", "room-controls");
  #people = make("ul", "room-people");
  #notes;
  #name = Object.assign(make("input"), { maxLength: LONGEST_NAME, placeholder: "Guest", name: "name" });

  /** @param {Inspector} inspector @param {() => void} leave */
  constructor(inspector, leave) {
    this.#inspector = inspector;
    this.#status.setAttribute("role", "status");
    this.#notes = new RoomNotes(inspector);
    this.#name.addEventListener("change", () => this.#room?.rename(this.#name.value.trim()));
    this.#inside = make(
      "div",
      "",
      this.#status,
      this.#controls,
      make("h2", "", "Present"),
      this.#people,
      make("div", "room-me", make("label", "", "Your name", this.#name), button("quiet", "Leave", leave)),
      make("h2", "", "Notes"),
      this.#notes.element,
    );
    inspector.addPanel("Room").append(make("div", "room", this.#outside, this.#inside));
  }

  /** @param {Room | null} room */
  show(room) {
    if (room && room !== this.#room) this.#name.value = room.name;
    this.#room = room;
    this.#outside.hidden = room !== null;
    this.#inside.hidden = room === null;
    this.#notes.show(room);
    if (!room) return;

    say(this.#status, statusOf(room));
    const askToken = () =>
      mayWrite().then(
        (may) => may && room.rejoin(),
        (error) => this.#inspector.notify(messageOf(error), "bad"),
      );
    const toggle = button("", room.following ? "Look around alone" : "Follow the room", () =>
      room.follow(!room.following),
    );
    toggle.dataset.key = "follow";
    fill(
      this.#controls,
      toggle,
      room.writer && !room.following && button("", "Bring everyone here", () => room.bring()),
      room.connected && !room.writer && button("", "Enter the token", askToken),
    );
    this.#people.classList.toggle("muted", !room.connected);
    fill(
      this.#people,
      ...room.people.map(({ id, name, following }) => {
        const doing = !following ? "alone" : id === room.steering && "steering";
        const label = id === room.you ? `${name} (you)` : name;
        return make("li", "", make("bdi", "", label), doing && make("span", "badge", doing));
      }),
    );
  }
}

/** @param {Room} room */
function statusOf({ connected, following, writer }) {
  if (!connected) return "Reconnecting to the room…";
  if (!following) return "You are looking around alone. The room does not see what you do.";
  if (!writer) return "You are following the room. Steering and notes need the server’s token.";
  return "You are in step with the room. Everyone sees what you do.";
}
