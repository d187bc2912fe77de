// Fetches the sides of a link that are on the server: hosted files and live traces.

import { host, request } from "./api.js";
import { Socket } from "./socket.js";

/** @import {Content, Inspector, Resolver} from "../inspector/plugin.js" */
/** @typedef {Parameters<Resolver>[1]} Job */

const HOSTED = /^[0-9a-f]{64}$/;
const LIVE = /^live:[0-9a-f]{32}$/;

/** Whether others can open this source too. @param {string} source */
export const isOnServer = (source) => HOSTED.test(source) || LIVE.test(source);

/**
 * Equal bytes share an id, so a link's `entries` says which upload's name each side shows.
 * Per side, the entry by id. @type {[Map<string, string>, Map<string, string>]}
 */
export const entries = [new Map(), new Map()];

/** @param {string} link A fragment. */
export function learnEntries(link) {
  const keys = new URLSearchParams(link);
  const named = keys.get("entries")?.split(",") ?? [];
  for (const [side, known] of entries.entries()) {
    const id = keys.get("ab"[side]) ?? "";
    if (named[side]) known.set(id, named[side]);
    else known.delete(id);
  }
}

/** The `entries` of what is open, or null if its ids say all. @param {Inspector} inspector */
export function entriesOf(inspector) {
  const named = inspector.sides().flatMap((open, side) => (open ? (entries[side].get(open.source) ?? "") : []));
  return named.some(Boolean) ? named.join(",") : null;
}

/** @param {string} id @param {Job} job @returns {Promise<Content>} */
async function download(id, { side, signal, progress }) {
  const entry = entries[side].get(id);
  const response = await request(`api/traces/${id}${entry ? `?${new URLSearchParams({ entry })}` : ""}`, { signal });
  // A proxy that compresses hides the length.
  const length = Number(response.headers.get("Content-Length"));
  let received = 0;
  const counter = new TransformStream({
    transform(piece, next) {
      received += piece.length;
      progress(received <= length ? received / length : -1);
      next.enqueue(piece);
    },
  });
  const bytes = new Uint8Array(await new Response(response.body?.pipeThrough(counter)).arrayBuffer());
  return { name: decodeURIComponent(response.headers.get("X-Trace-Name") ?? "") || id.slice(0, 12), bytes };
}

/** Follows one live trace. `content` is what it holds on arrival; the rest is appended. */
class Tail {
  /** @type {"live" | "reconnecting" | "ended" | "abandoned"} */
  state = "live";
  /** The hosted file, once the sender has ended it. */
  trace = "";
  name = "";
  /** Until the inspector has been given `content`. @type {Uint8Array[] | null} */
  backlog = [];

  /** @param {Inspector} inspector @param {string} source @param {Job} job @param {() => void} changed */
  constructor(inspector, source, job, changed) {
    /** @type {PromiseWithResolvers<Content>} */
    const { promise, resolve, reject } = Promise.withResolvers();
    this.content = promise;
    let [received, expected] = [0, 0];
    const deliver = () => {
      const bytes = new Uint8Array(received);
      let at = 0;
      for (const piece of this.backlog ?? []) {
        bytes.set(piece, at);
        at += piece.length;
      }
      this.backlog = null;
      resolve({ name: this.name, bytes, growing: this.state === "live" });
    };
    this.socket = new Socket(`ws/streams/${source.slice("live:".length)}`, {
      hello: () => ({ from: received }),
      message: ({ type, name, size, trace, state }) => {
        const was = this.state;
        if (type === "stream") [this.name, expected] = [name || "Live trace", size];
        this.state = type === "stream" ? state : type;
        if (type === "ended") {
          this.trace = trace;
          this.socket.close();
        }
        if (type === "ended" || type === "abandoned") {
          inspector.append(source, new Uint8Array(0), false);
          if (type === "abandoned" && was === "live") {
            inspector.notify(`The sender of ${this.name} has gone. What arrived is kept on the server.`, "warn");
          }
        }
        changed();
      },
      bytes: (piece) => {
        received += piece.length;
        if (!this.backlog) return inspector.append(source, piece, true);
        this.backlog.push(piece);
        job.progress(Math.min(1, received / expected));
        if (received >= expected) deliver();
      },
      lost: () => {
        if (this.state === "live") this.state = "reconnecting";
        changed();
      },
      refused: (refusal) => {
        if (this.backlog) reject(refusal);
        else inspector.notify(`${this.name}: ${refusal.message}`, "bad");
        this.state = "abandoned";
        changed();
      },
    });
    job.signal.addEventListener("abort", () => {
      this.socket.close();
      this.backlog = null;
      reject(job.signal.reason);
    });
  }
}

/** The live traces being followed, by source. @type {Map<string, Tail>} */
export const tails = new Map();

/**
 * @param {Inspector} inspector
 * @param {() => void} changed Hears when a live trace changes state.
 */
export function addSources(inspector, changed) {
  learnEntries(location.hash.slice(1));
  addEventListener("popstate", () => learnEntries(location.hash.slice(1)), { capture: true });
  inspector.addResolver(async (source, job) => {
    if (!isOnServer(source)) return null;
    if (!(await host()).server) {
      throw new Error("This link names a trace on a Dandyscope server, and these pages are on a plain file host.");
    }
    if (HOSTED.test(source)) return download(source, job);
    job.signal.throwIfAborted();
    let tail = tails.get(source);
    // One that is still arriving was asked for by the other side of the same link.
    if (!tail?.backlog) {
      tail?.socket.close();
      tail = new Tail(inspector, source, job, changed);
      tails.set(source, tail);
    }
    return tail.content;
  });
  inspector.onSides(() => {
    for (const [source, tail] of tails) {
      if (tail.backlog || inspector.sides().some((side) => side?.source === source)) continue;
      tail.socket.close();
      tails.delete(source);
    }
    changed();
  });
}
