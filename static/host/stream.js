// Sends a trace to the server while it is being written.

import { BASE, host, randomKey } from "./api.js";
import { mayWrite } from "./dialog.js";
import { Socket } from "./socket.js";

/** The server's limit on one message. */
const LONGEST_PIECE = 256 << 10;
/** What is kept for a server that is out of reach, before the stream is given up. */
const MOST_PENDING = 64 << 20;

/** Whether there is a server to stream to. */
export async function available() {
  return (await host().catch(() => null))?.server === true;
}

export class LiveStream {
  /** The address at which the inspector follows the stream. */
  link = "";
  /** Hears "live", "reconnecting", or why the stream has failed. @type {(state: string) => void} */
  onstate = () => {};

  /** The bytes after the first `#stored`, which the server has acknowledged. @type {Uint8Array[]} */
  #pending = [];
  #stored = 0;
  #written = 0;
  #connected = false;
  #ending = false;
  #over = false;
  /** @type {PromiseWithResolvers<void>} */
  #started = Promise.withResolvers();
  /** @type {PromiseWithResolvers<string>} */
  #hosted = Promise.withResolvers();
  #socket;

  /** Starts a stream, asking for the server's token if need be. @param {string} name */
  static async start(name) {
    if (!(await mayWrite())) throw new Error("Streaming needs the server’s token.");
    const stream = new LiveStream(name);
    await stream.#started.promise;
    return stream;
  }

  /** @param {string} name */
  constructor(name) {
    const key = randomKey();
    // A failure is also told through onstate, so nobody need be waiting for the end.
    this.#hosted.promise.catch(() => {});
    this.#socket = new Socket("ws/stream", {
      hello: () => ({ key, name }),
      message: (message) => this.#receive(message),
      refused: (refusal) => this.#fail(refusal),
      lost: () => {
        this.#connected = false;
        if (this.link) this.onstate("reconnecting");
        else this.#fail(new Error("The server cannot be reached for streaming."));
      },
    });
  }

  /** @param {{type: string, id: string, size: number, trace: string}} message */
  #receive({ type, id, size, trace }) {
    if (size < this.#stored) return this.#fail(new Error("The stream was deleted on the server."));
    while (this.#stored < size) {
      const taken = Math.min(this.#pending[0].length, size - this.#stored);
      this.#stored += taken;
      this.#pending[0] = this.#pending[0].subarray(taken);
      if (this.#pending[0].length === 0) this.#pending.shift();
    }
    if (type === "hosted") {
      this.#over = true;
      this.#socket.close();
      this.#hosted.resolve(new URL(`inspect#a=${trace}`, BASE).href);
    } else if (type === "resume") {
      this.link = new URL(`inspect#a=live:${id}`, BASE).href;
      this.#connected = true;
      for (const piece of this.#pending) this.#socket.send(piece);
      if (this.#ending) this.#socket.send({ type: "end", size: this.#written });
      this.#started.resolve();
      this.onstate("live");
    }
  }

  /** @param {Error} error */
  #fail(error) {
    this.#over = true;
    this.#pending = [];
    this.#socket.close();
    this.#started.reject(error);
    this.#hosted.reject(error);
    this.onstate(error.message);
  }

  /** Adds the file's next bytes, which are copied. After a failure it does nothing. @param {Uint8Array} bytes */
  write(bytes) {
    if (this.#over || this.#ending) return;
    if (this.#written - this.#stored > MOST_PENDING) return this.#fail(new Error("The server was away for too long."));
    for (let at = 0; at < bytes.length; at += LONGEST_PIECE) {
      const piece = bytes.slice(at, at + LONGEST_PIECE);
      this.#pending.push(piece);
      this.#written += piece.length;
      if (this.#connected) this.#socket.send(piece);
    }
  }

  /** Ends the stream, and gives the link to the hosted trace once it is durable. */
  end() {
    if (this.#connected && !this.#ending) this.#socket.send({ type: "end", size: this.#written });
    this.#ending = true;
    return this.#hosted.promise;
  }
}
