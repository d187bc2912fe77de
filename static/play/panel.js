// What the page says: figures, load bars, messages, and the curtain over a game that has stopped.

import { byId, make, setText } from "./dom.js";

/**
 * Shows a message beside the game, or with no text clears it.
 * @param {string} [text]
 * @param {"" | "good" | "warn" | "bad"} [tone]
 * @param {Node[]} more
 */
export function say(text, tone = "", ...more) {
  const notice = make("div", { className: `notice ${tone}` });
  notice.append(text ?? "", ...more);
  byId("message").replaceChildren(...(text ? [notice] : []));
  // On a phone the control that led to it may be a screen away.
  if (text) notice.scrollIntoView({ block: "nearest" });
}

/**
 * Covers the game, or with nothing uncovers it. The first action is the main one.
 * @param {{title: string, text?: string, style?: string, actions?: Record<string, () => unknown>}} [content]
 */
export function curtain(content) {
  const element = byId("curtain");
  const hadFocus = element.contains(document.activeElement);
  element.hidden = !content;
  element.className = content?.style ?? "";
  byId("loading").hidden = true;
  setText(byId("curtain-title"), content?.title ?? "");
  setText(byId("curtain-text"), content?.text ?? "");
  const buttons = Object.entries(content?.actions ?? {}).map(([textContent, onclick], i) =>
    make("button", { type: "button", className: i === 0 ? "primary" : "", textContent, onclick }),
  );
  byId("curtain-actions").replaceChildren(...buttons);
  if (content?.style) for (const part of [byId("stage"), element]) part.scrollIntoView({ block: "nearest" });
  if (hadFocus) byId("screen").focus({ preventScroll: true });
}

/** @param {import("./machine.js").Status} status */
export function showFigures(status) {
  setText(byId("frame"), String(status.frame));
  setText(byId("hash"), status.hash);
  setText(byId("fps"), status.state === "running" && status.fps > 0 ? status.fps.toFixed(0) : "–");
  setText(
    byId("costs"),
    `Simulating takes ${status.stepMs.toFixed(2)} ms a frame, and drawing ${status.width} × ${status.height} takes ${status.drawMs.toFixed(1)} ms.`,
  );
  byId("replay").hidden = status.source === "you";
  const progress = byId("replay-progress", HTMLProgressElement);
  progress.hidden = status.length === 0;
  if (status.length > 0) progress.value = status.frame / status.length;
  showLoad(status.load ?? []);
}

/** @param {number[]} load */
function showLoad(load) {
  const list = byId("load");
  if (list.dataset.lanes !== String(load.length)) {
    list.dataset.lanes = String(load.length);
    const none = make("li", { className: "note", textContent: "Super Dandy runs in plain loops, without tasks." });
    list.replaceChildren(...(load.length ? load.map((_, lane) => meter(lane ? `SPE${lane - 1}` : "PPE")) : [none]));
  }
  load.forEach((share, lane) => {
    const item = /** @type {HTMLElement} */ (list.children[lane]);
    const percent = `${Math.round(share * 100)}%`;
    item.style.setProperty("--share", percent);
    setText(item.children[1], percent);
  });
}

/** @param {string} name */
function meter(name) {
  const item = make("li", { title: `The share of a frame's work during which ${name} is busy` });
  item.append(
    make("span", { textContent: name }),
    make("span", { className: "share" }),
    make("span", { className: "bar" }),
  );
  return item;
}
