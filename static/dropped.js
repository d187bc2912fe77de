// Files that are dropped on a page or picked in it, and the sources that they become.

import { padValue, RECIPE } from "./link.js";
import { shelve } from "./shelf.js";

/**
 * Makes the whole page a target for files.
 * @param {object} page
 * @param {(event: DragEvent | null) => void} page.hover Null when the files have left.
 * @param {(files: File[], event: DragEvent) => void} page.drop
 * @param {(reason: string) => void} page.refuse
 */
export function acceptDrops({ hover, drop, refuse }) {
  const hasFiles = (/** @type {DragEvent} */ event) => event.dataTransfer?.types.includes("Files");
  let depth = 0;
  addEventListener("dragenter", () => depth++);
  addEventListener("dragleave", () => --depth <= 0 && hover(null));
  addEventListener("dragover", (event) => {
    if (!hasFiles(event)) return;
    event.preventDefault();
    hover(event);
  });
  addEventListener("drop", (event) => {
    depth = 0;
    hover(null);
    if (!event.dataTransfer || !hasFiles(event)) return;
    event.preventDefault();
    const folder = [...event.dataTransfer.items]
      .map((item) => item.webkitGetAsEntry())
      .find((entry) => entry?.isDirectory);
    if (folder) refuse(`${folder.name} is a folder. Drop one or two files from inside it.`);
    else drop([...event.dataTransfer.files], event);
  });
}

/** @param {File} file */
async function isCapture(file) {
  return (await file.slice(0, CAPTURE_MAGIC.length).text()) === CAPTURE_MAGIC || /\.pad$/i.test(file.name);
}

const CAPTURE_MAGIC = "DANDYPAD";
/** Far more than hours of play; a file past it is no capture, and is not read whole to find that out. */
const LARGEST_CAPTURE = 64 << 20;

/**
 * Shelves one or two files. A capture becomes a run on each engine.
 * @param {File[]} files
 * @returns {Promise<{a: string, b: string | null, pad: string | null, stored: Promise<boolean>}>}
 */
export async function sourcesFor(files) {
  if (files.length === 0) throw new Error("That was no file. Drop one or two files from your computer.");
  if (files.length > 2) {
    throw new Error(
      `That is ${files.length} files, and the inspector shows two. To find the odd one among more, use “dandy diff A B C”.`,
    );
  }
  const empty = files.find((file) => file.size === 0);
  if (empty) throw new Error(`${empty.name} is empty.`);
  const captures = await Promise.all(files.map(isCapture));
  const capture = files[captures.indexOf(true)];
  if (capture) {
    if (files.length > 1) throw new Error(`${capture.name} is a capture, which runs on both engines. Drop it alone.`);
    if (capture.size > LARGEST_CAPTURE) throw new Error(`${capture.name} is too large to be a capture.`);
    const pad = await padValue(new Uint8Array(await capture.arrayBuffer()));
    return { a: `${RECIPE}engine.seq`, b: `${RECIPE}engine.task`, pad, stored: Promise.resolve(true) };
  }
  const shelved = files.map((file) => shelve(file.name, file));
  const stored = Promise.all(shelved.map((file) => file.stored)).then((all) => all.every(Boolean));
  return { a: shelved[0].source, b: shelved[1]?.source ?? null, pad: null, stored };
}
