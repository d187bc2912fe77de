// Keeps the inspector in step with a room.
//
// The server puts all changes in one order and sends the latest, with the number of this page's own
// last change that it includes. Until that is the last one sent, what arrives is older than what is
// on screen, and is passed over. So two people who scrub at once end on the same frame.

import { fragment } from "../link.js";
import { randomKey, recall, remember } from "./api.js";
import { Socket } from "./socket.js";
import { isOnServer } from "./sources.js";

/** @import {Inspector} from "../inspector/plugin.js" */
/** @typedef {{id: number, name: string, following: boolean}} Person */
/** @typedef {{id: string, frame: string, text: string, author?: string, created?: string}} Note */

/** Thirty changes a second look continuous. */
const SEND_MS = 33;
const NAME_KEY = "dandyscope.name";

/** The room's own tab is each person's affair, so that nobody loses a note while writing it. */
const ROOM_TAB = "panel-room";

/**
 * What is on screen, as the fragment of a link.
 * @param {Inspector} inspector
 * @param {string} [before] The picture whose tab stands in for the room's own.
 */
export function pictureOf(inspector, before = "") {
  const [[a, b], { tab, ...view }] = [inspector.sides(), inspector.view()];
  const shown = tab === ROOM_TAB ? new URLSearchParams(before).get("tab") : tab;
  return fragment({ a: a?.source, b: b?.source, ...view, tab: shown }).slice(1);
}

export class Room {
  name = recall(NAME_KEY);
  following = true;
  connected = false;
  /** Whether this page may steer and write notes. */
  writer = false;
  you = 0;
  /** Who changed the view last. */
  steering = 0;
  /** @type {Person[]} */
  people = [];
  /** @type {Note[]} */
  notes = [];
  /** Notes that the server has not yet shown back, which are sent again after a break. @type {Note[]} */
  unsent = [];

  #inspector;
  #socket;
  #changed;
  /** The room's view as last heard, and its number. */
  #picture = "";
  #seq = 0;
  /** This page's changes: how many were sent on this connection, and whether one is waiting. */
  #sent = 0;
  #acked = 0;
  #dirty = false;
  #timer = 0;
  /** Until the room's view has been shown once, what the page does is its own link loading. */
  #arrived = false;
  #opening = false;

  /**
   * @param {Inspector} inspector
   * @param {string} id
   * @param {() => void} changed Hears of anything that the panel shows.
   * @param {(reason: Error) => void} closed
   */
  constructor(inspector, id, changed, closed) {
    this.id = id;
    this.#inspector = inspector;
    this.#changed = changed;
    this.#socket = new Socket(`ws/rooms/${encodeURIComponent(id)}`, {
      hello: () => ({ name: this.name, following: this.following }),
      message: (message) => this.#receive(message),
      refused: closed,
      lost: () => {
        this.connected = false;
        changed();
      },
    });
  }

  leave() {
    this.following = false;
    clearTimeout(this.#timer);
    this.#socket.close();
  }

  /** Joins again, as after the token has been given. */
  rejoin() {
    this.connected = false;
    this.#socket.reconnect();
  }

  /** @param {any} message */
  #receive(message) {
    switch (message.type) {
      case "view":
        return this.#hear(message);
      case "welcome":
        Object.assign(this, { you: message.you, writer: message.writer, connected: true });
        // A change made during the break, or lost in it, is still this person's latest wish.
        this.#dirty = this.writer && this.following && (this.#dirty || this.#acked < this.#sent);
        this.#sent = this.#acked = 0;
        for (const note of this.unsent) this.#socket.send({ type: "pin", ...note });
        this.#flush();
        break;
      case "people":
        this.people = message.people;
        break;
      case "notes":
        this.notes = message.notes;
        this.unsent = this.unsent.filter(({ id }) => !this.notes.some((note) => note.id === id));
        break;
      case "refused":
        if (message.request === "view") this.#sent = this.#acked;
        this.#inspector.notify(`The room refused that: ${message.error}.`, "bad");
        break;
    }
    this.#changed();
  }

  /** @param {{view: string, seq: number, by: number, ack: number}} message */
  #hear({ view, seq, by, ack }) {
    this.#acked = ack;
    // A server that crashed has an older view than the one it last told us.
    if (seq < this.#seq && this.writer && this.#sent === 0 && !this.#dirty) {
      this.#seq = seq;
      this.#socket.send({ type: "view", view: this.#picture, n: ++this.#sent });
      return;
    }
    [this.#picture, this.#seq] = [view, seq];
    if (by !== this.steering) {
      this.steering = by;
      this.#changed();
    }
    void this.#show();
  }

  async #show() {
    if (!this.following || this.#opening || this.#dirty || this.#acked < this.#sent) return;
    const { a = null, b = null, ...view } = Object.fromEntries(new URLSearchParams(this.#picture));
    const inspector = this.#inspector;
    if (inspector.view().tab === ROOM_TAB) view.tab = ROOM_TAB;
    const [openA, openB] = inspector.sides().map((side) => side?.source ?? null);
    if (a === openA && b === openB) {
      this.#arrived = true;
      if (this.#picture !== pictureOf(inspector, this.#picture)) inspector.setView(view);
      return;
    }
    this.#opening = true;
    const opened = await inspector.open(a, b, view);
    this.#opening = false;
    // The page has said why it could not, or the user cancelled; trying at every change would not help.
    if (opened && (inspector.sides()[0]?.source ?? null) === a) await this.#show();
    else this.follow(false);
  }

  /** Tells the room that this person changed the view or the runs. */
  moved() {
    if (!this.following || !this.#arrived || this.#opening) return;
    const [a, b] = this.#inspector.sides();
    if (!a || [a, b].some((side) => side && !isOnServer(side.source))) {
      if (a) this.#inspector.notify("Only you can see these runs. Share shows them to the room.", "warn");
      this.follow(false);
    } else if (!this.writer) {
      if (pictureOf(this.#inspector, this.#picture) !== this.#picture) this.follow(false);
    } else {
      this.#dirty = true;
      if (!this.#timer) this.#flush();
    }
  }

  #flush() {
    clearTimeout(this.#timer);
    this.#timer = 0;
    if (!this.#dirty || !this.connected) return;
    this.#dirty = false;
    this.#socket.send({ type: "view", view: pictureOf(this.#inspector, this.#picture), n: ++this.#sent });
    this.#timer = window.setTimeout(() => this.#flush(), SEND_MS);
  }

  /** Goes to the room's view, or stops following it. @param {boolean} following */
  follow(following) {
    this.following = following;
    this.#dirty = false;
    this.#introduce();
    if (this.#picture) void this.#show();
  }

  /** Makes what is on screen the room's view. */
  bring() {
    this.following = this.#arrived = true;
    this.moved();
    this.#introduce();
  }

  /** @param {string} name */
  rename(name) {
    this.name = name;
    remember(NAME_KEY, name);
    this.#introduce();
  }

  #introduce() {
    this.#socket.send({ type: "me", name: this.name, following: this.following });
    this.#changed();
  }

  /** @param {string} frame @param {string} text */
  pin(frame, text) {
    const note = { id: randomKey(), frame, text };
    this.unsent.push(note);
    if (this.connected) this.#socket.send({ type: "pin", ...note });
    this.#changed();
  }

  /** @param {string} id */
  unpin(id) {
    this.unsent = this.unsent.filter((note) => note.id !== id);
    this.#socket.send({ type: "unpin", id });
    this.#changed();
  }
}
