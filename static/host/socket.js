// A websocket that comes back by itself.

import { BASE, Refusal, token } from "./api.js";

/** The pause between tries doubles up to the longest, which is within the time a stream waits for its sender. */
const [FIRST_PAUSE_MS, LONGEST_PAUSE_MS] = [100, 3000];
/** The server beats every 15 s; a socket that misses three is dead, whatever it says. */
const SILENCE_MS = 45000;
/** Refusals that another try may cure. */
const PASSING = [408, 429, 500, 503];

/**
 * @typedef {object} Listener
 * @property {() => object} [hello] What to say first, on each connection.
 * @property {(message: any) => void} message
 * @property {(bytes: Uint8Array) => void} [bytes]
 * @property {() => void} [lost] The connection broke, or could not be made; another try follows.
 * @property {(refusal: Refusal) => void} refused No other try follows.
 */

export class Socket {
  /** @type {WebSocket | null} */
  #ws = null;
  #timer = 0;
  #pause = FIRST_PAUSE_MS;
  #url;
  #listener;

  /** @param {string} route @param {Listener} listener */
  constructor(route, listener) {
    this.#url = new URL(route, BASE).href.replace(/^http/, "ws");
    this.#listener = listener;
    // A page that Back may return to is frozen, and the browser would break its socket.
    addEventListener("pagehide", () => {
      if (!this.#ws) return;
      this.close();
      addEventListener("pageshow", () => this.reconnect(), { once: true });
    });
    this.reconnect();
  }

  /** Starts afresh at once, as after the token has changed. */
  reconnect() {
    this.close();
    const ws = new WebSocket(this.#url);
    this.#ws = ws;
    ws.binaryType = "arraybuffer";
    ws.onopen = () => this.send({ token: token(), ...this.#listener.hello?.() });
    ws.onmessage = ({ data }) => this.#receive(data);
    ws.onclose = () => this.#retry();
    this.#after(SILENCE_MS, () => this.#retry());
  }

  /** @param {string | ArrayBuffer} data */
  #receive(data) {
    this.#after(SILENCE_MS, () => this.#retry());
    if (typeof data !== "string") return this.#listener.bytes?.(new Uint8Array(data));
    const message = JSON.parse(data);
    if (message.type === "beat") return;
    if (message.type !== "error") {
      this.#pause = FIRST_PAUSE_MS;
      this.#listener.message(message);
    } else if (PASSING.includes(message.status)) {
      this.#retry();
    } else {
      this.close();
      this.#listener.refused(new Refusal(message.error, message.status));
    }
  }

  #retry() {
    this.close();
    // Chance spreads out a crowd that lost the server at one moment.
    this.#after(this.#pause * (0.5 + Math.random() / 2), () => this.reconnect());
    this.#pause = Math.min(2 * this.#pause, LONGEST_PAUSE_MS);
    this.#listener.lost?.();
  }

  /** @param {number} ms @param {() => void} action */
  #after(ms, action) {
    clearTimeout(this.#timer);
    this.#timer = window.setTimeout(action, ms);
  }

  /** Sends bytes, or anything else as JSON. What is sent while there is no connection is dropped. @param {object} message */
  send(message) {
    if (this.#ws?.readyState !== WebSocket.OPEN) return;
    this.#ws.send(
      message instanceof Uint8Array ? /** @type {Uint8Array<ArrayBuffer>} */ (message) : JSON.stringify(message),
    );
  }

  close() {
    clearTimeout(this.#timer);
    const ws = this.#ws;
    this.#ws = null;
    if (!ws) return;
    ws.onmessage = ws.onclose = null;
    // Closing one that is still connecting is logged as an error.
    ws.onopen = () => ws.close();
    if (ws.readyState === WebSocket.OPEN) ws.close();
  }
}
