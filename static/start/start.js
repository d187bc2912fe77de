// The start page passes the files that it is given on to the inspector.

import { acceptDrops, sourcesFor } from "../dropped.js";
import { find, onClick, say } from "../inspector/dom.js";
import { fragment } from "../link.js";

/** @param {unknown} reason */
function refuse(reason) {
  say(find("#problem"), reason instanceof Error ? reason.message : String(reason));
  find("#problem").hidden = false;
}

/** @param {File[]} files */
async function inspect(files) {
  const { stored, ...sources } = await sourcesFor(files);
  if (!(await stored))
    throw new Error("This browser lets no page pass files to another. Open Inspect, and drop them there.");
  location.href = `inspect.html${fragment(sources)}`;
}

acceptDrops({
  hover: (event) => find("#drop-zone").classList.toggle("aimed", event !== null),
  drop: (files) => void inspect(files).catch(refuse),
  refuse,
});

const input = find("#file", HTMLInputElement);
onClick("#pick", () => input.click());
input.addEventListener("change", () => {
  const files = [...(input.files ?? [])];
  input.value = "";
  if (files.length > 0) inspect(files).catch(refuse);
});
