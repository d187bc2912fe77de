// The interface through which sharing, rooms and live traces plug into the inspector.
// A plug-in is a function that is given an Inspector before the page reads its URL.

/** @typedef {0 | 1} Side 0 is A, 1 is B. */

/**
 * What is looked at: the URL's fragment without the sources and the plug-ins' own keys.
 * `frame` is always there; the rest (`object`, `field`, `zoom`, `mode`…) only when not at its default.
 * @typedef {Record<string, string>} View
 */

/**
 * @typedef {object} Content
 * @property {string} name What to call it, such as the file's name.
 * @property {Uint8Array} bytes A trace or log in any supported format. The inspector takes them over.
 * @property {boolean} [growing] More will come through `append`, so a cut end is no damage.
 */

/**
 * Fetches what a source names: the value of `a=` or `b=` in a link. It answers null for a source
 * that is not its own, and throws an Error whose message the user is shown.
 * @typedef {(source: string, job: {
 *   side: Side, signal: AbortSignal, progress: (fraction: number) => void,
 * }) => Promise<Content | null>} Resolver
 */

/**
 * @typedef {object} OpenSide
 * @property {string} name
 * @property {string} source `run:…` is a recipe and `local:…` a file in this browser; others came from a Resolver.
 * @property {number} frames How many it holds.
 */

/** @typedef {{frame: string, label: string}} Mark */

/**
 * @typedef {object} Inspector
 * @property {() => View} view
 * @property {(view: View) => void} setView Replaces the view; keys that make no sense are dropped. Does not call `onView`.
 * @property {(listener: (view: View) => void) => void} onView Hears of each change that this user makes, playback included.
 * @property {() => [OpenSide | null, OpenSide | null]} sides
 * @property {(listener: () => void) => void} onSides Hears when a side is opened, replaced, swapped or closed.
 * @property {(side: Side) => Promise<Uint8Array>} bytes The file as it was opened; for a recipe, its trace.
 * @property {(resolver: Resolver) => void} addResolver
 * @property {(a: string | null, b: string | null, view?: View, history?: "push" | "replace") => Promise<boolean>} open Opens sources as a link would.
 *   On failure it tells the user, leaves what was open and answers false.
 * @property {(a: string | null, b: string | null) => void} rename Gives the open sides new sources without loading, as after an upload.
 * @property {(source: string, bytes: Uint8Array, growing?: boolean) => void} append Adds bytes to the side with that source, also
 *   while it is still opening. While the view has `follow`, the page keeps to the tail, and stops at a divergence.
 *   Pass growing = false, with or without bytes, when the stream has ended.
 * @property {(key: string) => string | null} param A plug-in's own key in the fragment: `room` or `token`.
 * @property {(key: string, value: string | null) => void} setParam
 * @property {() => string} link The address of what is on screen.
 * @property {HTMLElement} toolbar A place in the header for buttons.
 * @property {(title: string) => HTMLElement} addPanel A new tab in the detail pane.
 * @property {(marks: Mark[]) => void} setMarks Replaces the pins on the scrubber.
 * @property {(text: string, kind?: "good" | "warn" | "bad") => void} notify
 */

export {};
