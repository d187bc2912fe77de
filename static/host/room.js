// Keeps the inspector in step with a room.
//
// The server puts all changes in one order and sends the latest, with the number of this page's own
// last change that it includes. Until that is the last one sent, what arrives is older than what is
// on screen, and is passed over. So two people who scrub at once end on the same frame.

import { fragment } from "../link.js";
import { Refusal, randomKey, recall, remember } from "./api.js";
import { Socket } from "./socket.js";
import { entriesOf, isOnServer, learnEntries } from "./sources.js";

/** @import {Inspector} from "../inspector/plugin.js" */
/** @typedef {{id: number, name: string, following: boolean}} Person */
/**
 * @typedef {object} Note
 * @property {string} id
 * @property {string} frame
 * @property {string} text
 * @property {string} [view] What its writer saw, as the fragment of a link.
 * @property {string} [author]
 * @property {string} [created]
 * @property {"pin" | "edit"} [waiting] The request that the server has not yet shown the result of.
 * @property {string} [refused] Why it will not.
 * @property {boolean} [removed] By this person, who may put it back.
 */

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
  return fragment({ a: a?.source, b: b?.source, ...view, tab: shown, entries: entriesOf(inspector) }).slice(1);
}

export class Room {
  name = recall(NAME_KEY);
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

  /** This person's notes that are waiting, refused or removed, by id. @type {Map<string, Note>} */
  #own = new Map();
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
   * @param {boolean} following
   */
  constructor(inspector, id, changed, closed, following) {
    this.id = id;
    this.following = following;
    this.#inspector = inspector;
    this.#changed = changed;
    this.#socket = new Socket(`ws/rooms/${encodeURIComponent(id)}`, {
      // A server that crashed has an older view than the one it last told us.
      hello: () => ({ name: this.name, following: this.following, view: this.#picture, seq: this.#seq }),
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
        for (const note of this.#own.values()) if (note.waiting && !note.refused) this.send(note);
        this.#flush();
        break;
      case "people":
        this.people = message.people;
        break;
      case "notes":
        this.notes = message.notes;
        for (const { id, text } of this.notes) {
          const own = this.#own.get(id);
          if (own?.waiting === "pin" || (own?.waiting && own.text === text)) this.#own.delete(id);
        }
        break;
      case "refused": {
        const own = this.#own.get(message.id);
        if (message.request === "view") this.#sent = this.#acked;
        if (own?.waiting) own.refused = new Refusal(message.error, message.status).message;
        else this.#inspector.notify(`The room refused that: ${message.error}.`, "bad");
        break;
      }
    }
    this.#changed();
  }

  /** @param {{view: string, seq: number, by: number, ack: number}} message */
  #hear({ view, seq, by, ack }) {
    [this.#picture, this.#seq, this.#acked] = [view, seq, ack];
    if (by !== this.steering) {
      this.steering = by;
      this.#changed();
    }
    void this.#show();
  }

  /** The runs and the view of a picture. @param {string} picture */
  #read(picture) {
    const { a = null, b = null, entries: _, ...view } = Object.fromEntries(new URLSearchParams(picture));
    if (this.#inspector.view().tab === ROOM_TAB) view.tab = ROOM_TAB;
    learnEntries(picture);
    return { a, b, view };
  }

  /** Opens a picture in place of what is open, so that Back leads out of the room. @param {string} picture */
  async open(picture) {
    const { a, b, view } = this.#read(picture);
    this.#opening = true;
    const opened = await this.#inspector.open(a, b, view, "replace");
    this.#opening = false;
    return opened && (this.#inspector.sides()[0]?.source ?? null) === a;
  }

  async #show() {
    if (!this.following || this.#opening || this.#dirty || this.#acked < this.#sent) return;
    const { a, b, view } = this.#read(this.#picture);
    const inspector = this.#inspector;
    const [openA, openB] = inspector.sides().map((side) => side?.source ?? null);
    if (a === openA && b === openB) {
      this.#arrived = true;
      if (this.#picture !== pictureOf(inspector, this.#picture)) inspector.setView(view);
      this.#changed();
    } else if (await this.open(this.#picture)) await this.#show();
    // The page has said why it could not, or the user cancelled; trying at every change would not help.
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

  /** The room's notes as this person has left them, by frame. */
  allNotes() {
    const all = new Map([...this.notes, ...this.#own.values()].map((note) => [note.id, note]));
    const time = (/** @type {Note} */ note) => (note.created ? Date.parse(note.created) : Number.MAX_SAFE_INTEGER);
    return [...all.values()].sort((x, y) => Number(BigInt(x.frame) - BigInt(y.frame)) || time(x) - time(y));
  }

  /** @param {{frame: string, view: string, text: string}} note */
  pin(note) {
    this.send({ id: randomKey(), ...note });
  }

  /** @param {string} id @param {string} text */
  edit(id, text) {
    const note = this.allNotes().find((other) => other.id === id);
    if (note) this.send({ ...note, text });
  }

  /** Stores a note, new or not. It is sent again after a break, until the server shows it back. @param {Note} note */
  send({ id, frame, view, text, author, created, removed }) {
    const waiting = !removed && this.notes.some((note) => note.id === id) ? "edit" : "pin";
    this.#own.set(id, { id, frame, view, text, author, created, waiting });
    if (this.connected) this.#socket.send({ type: waiting, id, frame, view, text, author });
    this.#changed();
  }

  /** @param {Note} note */
  unpin({ waiting: _, refused: __, ...note }) {
    this.#own.set(note.id, { ...note, removed: true });
    this.#socket.send({ type: "unpin", id: note.id });
    this.#changed();
  }
}
