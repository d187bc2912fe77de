// Streams the run to the server that the page came from, where there is one.

import { available, LiveStream } from "../host/stream.js";
import { byId, make, setText } from "./dom.js";
import { say } from "./panel.js";

/**
 * @param {string} href
 * @param {string} textContent
 */
const link = (href, textContent) => make("a", { href, textContent, target: "_blank" });

/** @param {import("./machine.js").Game} game */
export async function offerStream(game) {
  if (!(await available())) return;
  const toggle = byId("stream", HTMLInputElement);
  const state = byId("stream-state");
  const idle = state.textContent ?? "";
  byId("stream-row").hidden = false;

  /** @param {LiveStream} stream */
  async function finish(stream) {
    toggle.checked = false;
    stream.onstate = () => {};
    setText(state, idle);
    say("The stream has ended and is on the server. ", "good", link(await stream.end(), "Open it"));
  }

  async function begin() {
    const stream = await LiveStream.start("Played in the browser");
    const watch = link(stream.link, "Watch live");
    state.replaceChildren("Streaming. ", watch);
    stream.onstate = (text) => {
      if (text === "live") state.replaceChildren("Streaming. ", watch);
      else if (text === "reconnecting") setText(state, "The server is out of reach. Trying again.");
      else game.record(null);
    };
    // The game ends the trace, with null, when asked to or when the run gives way to another.
    const complaint = game.record((bytes) => (bytes ? stream.write(bytes) : finish(stream).catch(fail)));
    if (complaint) throw new Error(complaint);
  }

  /** @param {unknown} error */
  function fail(error) {
    toggle.checked = false;
    setText(state, idle);
    say(`Cannot stream: ${error instanceof Error ? error.message : error}`, "bad");
  }

  toggle.addEventListener("change", async () => {
    if (!toggle.checked) return game.record(null);
    toggle.disabled = true;
    await begin().catch(fail);
    toggle.disabled = false;
  });
}
