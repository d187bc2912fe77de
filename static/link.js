// Links to the inspector. The fragment is a query string: `a` and `b` name the sides, `pad` carries
// a capture, and the rest is the view.
//
//   inspect.html#a=run:--engine+seq&b=run:--fault+stale-bullets&frame=109

import { shelve } from "./shelf.js";

/** Chat programs and servers cut longer addresses. */
export const LONGEST_LINK = 8000;
const RECIPE = "run:";

/**
 * A recipe's source is its flags with spaces between; a flag's own spaces and % signs are escaped.
 * @param {string[]} flags
 */
export function recipeSource(flags) {
  return RECIPE + flags.map((flag) => flag.replaceAll("%", "%25").replaceAll(" ", "%20")).join(" ");
}

/**
 * @param {string} source
 * @returns {string[] | null} Null if the source is no recipe.
 */
export function recipeFlags(source) {
  if (!source.startsWith(RECIPE)) return null;
  const flags = source.slice(RECIPE.length).split(" ").filter(Boolean);
  return flags.map((flag) => flag.replaceAll("%20", " ").replaceAll("%25", "%"));
}

/**
 * Writes a fragment, leaving readable what needs no escape there.
 * @param {Record<string, string | null | undefined>} keys
 */
export function fragment(keys) {
  const query = new URLSearchParams();
  for (const [key, value] of Object.entries(keys)) if (value != null) query.set(key, value);
  return `#${query.toString().replace(/%(3A|2C|2F|40)/g, decodeURIComponent)}`;
}

/** @param {Uint8Array} bytes */
export function toBase64URL(bytes) {
  const text = Array.from(bytes, (byte) => String.fromCharCode(byte)).join("");
  return btoa(text).replaceAll("+", "-").replaceAll("/", "_").replaceAll("=", "");
}

/** @param {string} text */
export function fromBase64URL(text) {
  return Uint8Array.from(atob(text.replaceAll("-", "+").replaceAll("_", "/")), (c) => c.charCodeAt(0));
}

/** What the address, the recipes and the view may take of a link; the rest is for the capture. */
const ROOM_FOR_THE_REST = 600;

/**
 * The value of `pad` for a capture: the capture itself where it fits, else its place on the shelf.
 * @param {Uint8Array} capture
 */
export async function padValue(capture) {
  if ((capture.length * 4) / 3 <= LONGEST_LINK - ROOM_FOR_THE_REST) return toBase64URL(capture);
  const { source, stored } = shelve("capture.pad", new Blob([capture.slice()]));
  await stored;
  return source;
}

/**
 * The address that opens runs of the game in the inspector, at their divergence unless told a frame.
 * With a capture, it is the input of each recipe that names no `--input` of its own.
 * @param {{a: string[], b?: string[], capture?: Uint8Array, view?: Record<string, string>}} runs
 */
export async function inspectLink({ a, b, capture, view }) {
  const pad = capture && (await padValue(capture));
  return `inspect.html${fragment({ a: recipeSource(a), b: b && recipeSource(b), ...view, pad })}`;
}
