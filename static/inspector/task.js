// The Task tab: the selected task, or without one the frame's work as a whole.

import { asker } from "./ask.js";
import { button, counted, facts, fill, find, letter, make } from "./dom.js";
import { change, frameNumber, state, watch } from "./state.js";
import { moveSelection, selectTask } from "./timeline.js";

/** @import {Task, TaskLink, Work} from "./answers" */

/** The size of an SPE's local store. */
const LOCAL_STORE = 256 << 10;

/** An array of tasks touches hundreds of fields, which would push all else out of sight. */
const FIRST_NAMES = 6;

const panel = find("#task");

/** @param {number} colour */
function swatch(colour) {
  const made = make("span", "swatch");
  made.style.background = `var(--kind-${colour})`;
  return made;
}

/** A list of tasks that select themselves. @param {TaskLink[]} links @param {string} [tab] The tab to be on afterwards. */
export function taskList(links, tab) {
  const items = links.map((link) => {
    const made = button("quiet task", swatch(link.colour), () => selectTask(link, tab));
    made.append(make("span", "name", link.label), make("small", "", link.note));
    made.dataset.key = link.key;
    return make("li", "", made);
  });
  return make("ul", "tasks", ...items);
}

/** @param {string} title @param {Node | false} content */
export function section(title, content) {
  return content && make("section", "", make("h3", "", title), content);
}

/** @param {Task["accesses"][number]} access */
function accessOf({ op, bytes, names }) {
  const marks = names.map(({ text, marked }) => make(marked ? "mark" : "code", "", text));
  const list = make("p", "names", ...marks);
  if (marks.length > FIRST_NAMES + 2)
    fill(
      list,
      ...marks.slice(0, FIRST_NAMES),
      button("quiet", "more…", () => fill(list, ...marks)),
    );
  return section(bytes ? `${op} ${counted(bytes, "byte")}` : op, list);
}

/** @param {Task} task */
function taskParts(task) {
  const store = make("progress");
  [store.max, store.value, store.ariaLabel] = [LOCAL_STORE, task.store, "Local store in use"];
  return [
    make(
      "h2",
      "",
      letter(task.side),
      swatch(task.link.colour),
      make("span", "name", task.link.label),
      button("quiet", "Whole frame", () => change({ task: "" })),
    ),
    ...task.hazards.map((hazard) => make("p", "notice bad", hazard)),
    facts(task.facts),
    task.store > 0 && store,
    section(
      `Its twin in ${"BA"[task.side]}`,
      task.twin
        ? taskList([task.twin])
        : Boolean(state.summary?.sides[1 - task.side]?.spans) &&
            make("p", "muted", "That side has no such task in this frame."),
    ),
    ...task.accesses.map(accessOf),
    section("Runs after", task.before.length > 0 && taskList(task.before)),
    section("Runs before", task.after.length > 0 && taskList(task.after)),
    section("Spans", task.spans.length > 1 && facts(task.spans)),
  ];
}

/** @param {Work} work @param {number} at */
function frameParts(work, at) {
  const missing = state.task && `${state.task.slice(2)} does not run in this frame. `;
  return [
    make(
      "h2",
      "",
      make("span", "name", `Work in frame ${frameNumber(at)}`),
      button("quiet", "First task", () => moveSelection(1)),
    ),
    make(
      "p",
      "muted",
      missing,
      "Click a task in the timeline, or step through them with ",
      make("kbd", "", "["),
      " and ",
      make("kbd", "", "]"),
      ".",
    ),
    ...work.sides.flatMap((side, i) =>
      side
        ? [
            make("h3", "side", letter(i), state.summary?.sides[i]?.title),
            facts(side.facts),
            section(
              side.longest ? "Longest on the critical path" : "Critical path",
              side.critical.length > 0 && taskList(side.critical),
            ),
            section("Counters", side.counters.length > 0 && facts(side.counters)),
          ]
        : [],
    ),
  ];
}

export function installTask() {
  const refresh = asker(
    "work",
    () =>
      panel.hidden || state.numbers.length === 0
        ? null
        : { at: state.at, task: state.task, marked: state.cause?.bytes },
    (/** @type {Work} */ work, _, { at }) => fill(panel, ...(work.task ? taskParts(work.task) : frameParts(work, at))),
  );
  watch(["summary", "at", "task", "tab", "cause"], refresh);
}
