// Keeps a pane up to date with at most one question under way, however fast the state changes.

import { Closed } from "./desk.js";
import { complain } from "./notices.js";
import { state } from "./state.js";

/** @import {Desk} from "./desk.js" */

let underWay = 0;
/** @type {(() => void)[]} */
let waiters = [];

/** Resolves once every pane shows the present state. @returns {Promise<void>} */
export function settled() {
  return underWay ? new Promise((resolve) => waiters.push(resolve)) : Promise.resolve();
}

/**
 * @param {string} question
 * @param {() => Record<string, any> | null} params Null where there is nothing to ask. Its `files` travel as bytes.
 * @param {(answer: any, data: ArrayBuffer[], params: any) => void} show
 * @param {(params: any) => object | null} [guess] What will probably be asked next, to be fetched while the user looks.
 * @returns {() => void} To be called when the answer may have changed.
 */
export function asker(question, params, show, guess) {
  let [busy, stale] = [false, false];
  /** @type {{desk: Desk, params: string, reply: ReturnType<Desk["ask"]>} | null} */
  let ahead = null;

  /** @param {Desk} desk @param {object} asked */
  async function askAhead(desk, asked) {
    await settled();
    const next = !busy && !ahead && desk === state.desk && guess?.(asked);
    if (!next) return;
    ahead = { desk, params: JSON.stringify(next), reply: desk.ask(question, next) };
    ahead.reply.catch(() => {}); // it is told if the guess turns out right
  }

  async function refresh() {
    stale = true;
    if (busy) return;
    busy = true;
    underWay++;
    try {
      // Let the other watchers of this change run first: they may show or hide the pane.
      await null;
      while (stale) {
        stale = false;
        const { desk } = state;
        const asked = desk && params();
        if (!asked) break;
        const { files, ...rest } = asked;
        const guessed = ahead?.desk === desk && ahead.params === JSON.stringify(rest) ? ahead.reply : null;
        ahead = null;
        const reply = await (guessed ?? desk.ask(question, rest, files)).catch(failed);
        if (guess) void askAhead(desk, rest);
        if (reply && desk === state.desk) show(reply[0], /** @type {ArrayBuffer[]} */ (reply.slice(1)), asked);
      }
    } finally {
      busy = false;
      if (--underWay === 0) {
        for (const resolve of waiters) resolve();
        waiters = [];
      }
    }
  }
  return () => void refresh();
}

/** Tells the user of a question that failed, unless it was cancelled. @param {unknown} error @returns {undefined} */
export function failed(error) {
  if (!(error instanceof Closed)) complain(error);
  return undefined;
}
