// The room's tab in the inspector: who is present, following, and notes.

import { button, fill, make, say } from "../inspector/dom.js";
import { messageOf } from "./api.js";
import { mayWrite } from "./dialog.js";

/** @import {Inspector} from "../inspector/plugin.js" */
/** @import {Note, Room} from "./room.js" */

/** The server's limits, in characters. */
const [LONGEST_NAME, LONGEST_NOTE] = [40, 1000];

export class RoomPanel {
  /** @type {Room | null} */
  #room = null;
  #inspector;
  #outside = make("p", "muted", "You are in no room. Share starts one.");
  #inside;
  #status = make("p", "room-status");
  #controls = make("div", "room-controls");
  #people = make("ul", "room-people");
  #notes = make("ul", "room-notes");
  #name = Object.assign(make("input"), { maxLength: LONGEST_NAME, placeholder: "Guest", name: "name" });
  #text = Object.assign(make("textarea"), { maxLength: LONGEST_NOTE, rows: 2, required: true, name: "note" });
  #pin = make("button");
  #form = make("form", "room-pin", this.#text, this.#pin);

  /** @param {Inspector} inspector @param {() => void} leave */
  constructor(inspector, leave) {
    this.#inspector = inspector;
    this.#status.setAttribute("role", "status");
    this.#text.setAttribute("aria-label", "Note");
    this.#text.placeholder = "What is there to see in this frame?";
    this.#name.addEventListener("change", () => this.#room?.rename(this.#name.value.trim()));
    this.#text.addEventListener("keydown", (event) => {
      if (event.key !== "Enter" || event.shiftKey || event.isComposing) return;
      event.preventDefault();
      this.#form.requestSubmit();
    });
    this.#form.addEventListener("submit", (event) => {
      event.preventDefault();
      const [{ frame }, text] = [inspector.view(), this.#text.value.trim()];
      if (!frame || !text) return;
      this.#room?.pin(frame, text);
      this.#text.value = "";
    });
    this.#pin.textContent = "Pin to this frame";
    this.#inside = make(
      "div",
      "",
      this.#status,
      this.#controls,
      make("h2", "", "Present"),
      this.#people,
      make("div", "room-me", make("label", "", "Your name", this.#name), button("quiet", "Leave", leave)),
      make("h2", "", "Notes"),
      this.#notes,
      this.#form,
    );
    inspector.addPanel("Room").append(make("div", "room", this.#outside, this.#inside));
  }

  /** @param {Room | null} room */
  show(room) {
    if (room && room !== this.#room) this.#name.value = room.name;
    this.#room = room;
    this.#outside.hidden = room !== null;
    this.#inside.hidden = room === null;
    this.#inspector.setMarks(
      room?.notes.map(({ frame, author, text }) => ({ frame, label: `${author}: ${text}` })) ?? [],
    );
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
    const notes = [...room.notes, ...room.unsent].map((note) => this.#noteRow(room, note));
    fill(this.#notes, ...(notes.length ? notes : [make("li", "muted", "None yet. Notes stay with the room.")]));
    this.#form.hidden = !room.writer;
  }

  /** @param {Room} room @param {Note} note */
  #noteRow(room, { id, frame, author, text, created }) {
    const go = button("note-frame", `Frame ${frame}`, () => {
      this.#inspector.setView({ ...this.#inspector.view(), frame });
      room.moved();
    });
    go.dataset.key = `go ${id}`;
    const remove = button("quiet", "Remove", () => room.unpin(id));
    Object.assign(remove, { disabled: !room.connected }).dataset.key = `remove ${id}`;
    const when = created && new Date(created).toLocaleString(undefined, { dateStyle: "medium", timeStyle: "short" });
    const byline = Object.assign(make("bdi", "muted", author ?? "Not stored yet"), { title: when ?? "" });
    return make("li", "", make("div", "note-head", go, byline, room.writer && remove), make("p", "", text));
  }
}

/** @param {Room} room */
function statusOf({ connected, following, writer }) {
  if (!connected) return "Reconnecting to the room…";
  if (!following) return "You are looking around alone. The room does not see what you do.";
  if (!writer) return "You are following the room. Steering and notes need the server’s token.";
  return "You are in step with the room. Everyone sees what you do.";
}
