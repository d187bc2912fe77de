// The Object tab: the frame's objects, the selected one's fields on both sides, and one field's history.

import { button, clamp, counted, fill, find, grouped, make, say } from "./dom.js";
import { installPlot } from "./plot.js";
import { change, comparing, frameNumber, state, watch } from "./state.js";

/** @import {Change, Field, Frame} from "./answers" */

const ROW = 22;
/** @type {Record<Change, string>} */
const CHANGES = { same: "", differs: "differs", "only-a": "only in A", "only-b": "only in B", ignored: "not compared" };

const list = find("#objects");
const filter = find("#object-filter", HTMLInputElement);

/** The frame's own fields come first, under the empty name. @type {{name: string, change: Change}[]} */
let entries = [];
/** The list's rows, which are reused since it changes with every frame. @type {HTMLElement[]} */
const rows = [];
const extent = make("div", "extent");
let [listHeight, listScroll] = [0, 0];
/** What was last scrolled to, so that a user's own scrolling is left alone. */
let [revealedObject, revealedField] = ["", ""];

/** @param {Frame} frame */
function showList(frame) {
  const wanted = state.filter.toLowerCase();
  const matching = frame.objects.filter((object) => object.name.toLowerCase().includes(wanted));
  const differs = (/** @type {{change: Change}} */ { change }) => change !== "same" && change !== "ignored";
  entries = [
    { name: "", change: frame.own },
    ...matching.filter(differs),
    ...matching.filter((object) => !differs(object)),
  ];
  extent.style.height = `${entries.length * ROW}px`;
  const selected = entries.findIndex((entry) => entry.name === state.object);
  if (selected >= 0 && listHeight > 0 && revealedObject !== `${selected} ${state.object}`) {
    revealedObject = `${selected} ${state.object}`;
    const scroll = clamp(listScroll, (selected + 1) * ROW - listHeight, selected * ROW);
    if (scroll !== listScroll) list.scrollTop = listScroll = scroll;
  }
  drawRows();
  const listed = frame.objects.length < frame.total ? `${grouped(frame.objects.length)} of ` : "";
  say(
    find("#object-count"),
    listed + counted(frame.total, "object") + (frame.differing ? `, ${grouped(frame.differing)} unequal` : ""),
  );
}

function drawRows() {
  const first = Math.max(0, Math.min(Math.floor(listScroll / ROW), entries.length - Math.ceil(listHeight / ROW)));
  const count = Math.min(entries.length - first, Math.ceil(listHeight / ROW) + 1);
  while (rows.length < count) {
    const row = make("div", "", make("span"), make("small"));
    [row.id, row.role] = [`object-row-${rows.length}`, "option"];
    rows.push(list.appendChild(row));
  }
  list.removeAttribute("aria-activedescendant");
  rows.forEach((row, i) => {
    row.hidden = i >= count;
    if (row.hidden) return;
    const { name, change } = entries[first + i];
    row.className = name ? change : `${change} own`;
    row.style.top = `${(first + i) * ROW}px`;
    row.ariaSelected = String(name === state.object);
    if (name === state.object) list.setAttribute("aria-activedescendant", row.id);
    say(row.children[0], name || "The frame’s own fields");
    say(row.children[1], CHANGES[change]);
  });
}

/** @param {Field} field */
function fieldRows(field) {
  const selected = field.name === state.field;
  const name = button("quiet", field.name, () => change({ field: field.name }));
  name.ariaPressed = String(selected);
  const head = make("th", "", name, field.change === "differs" && make("span", "sign", "≠"));
  head.scope = "row";
  const sides = comparing() ? [0, 1] : [0];
  const row = make(
    "tr",
    field.change,
    head,
    ...sides.map((side) => make("td", field.values[side] === null ? "muted" : "", field.values[side] ?? "–")),
  );
  row.title = field.change === "differs" ? "" : CHANGES[field.change];
  row.addEventListener("click", () => change({ field: field.name }));
  if (!field.bits || !(selected || field.change === "differs")) return [row];
  return [
    row,
    make(
      "tr",
      `${field.change} bits`,
      make("td", "", field.distance ?? "bits"),
      ...sides.map((side) => make("td", "", field.bits?.[side])),
    ),
  ];
}

let fieldsShown = "";

/** @param {Frame} frame */
function showFields(frame) {
  const absent = state.object
    ? `${state.object} is not in frame ${frameNumber(frame.at)}.`
    : "This frame has no fields of its own. Select an object.";
  say(
    find("#fields-note"),
    frame.fields.length === 0 ? (frame.selected === "absent" || !state.object ? absent : "It has no fields.") : "",
  );
  const body = find("#fields tbody");
  const layout = JSON.stringify([
    comparing(),
    state.field,
    frame.fields.map((field) => [
      field.name,
      field.change,
      field.values.map((value) => value === null),
      Boolean(field.bits),
    ]),
  ]);
  if (layout === fieldsShown) updateValues(body, frame.fields);
  else fill(body, ...frame.fields.flatMap(fieldRows));
  fieldsShown = layout;

  const selected = body.querySelector("[aria-pressed=true]");
  if (selected && revealedField !== `${state.object} ${state.field}`) {
    revealedField = `${state.object} ${state.field}`;
    const [scroller, row] = [find("#fields-scroll"), /** @type {HTMLElement} */ (selected.closest("tr"))];
    scroller.scrollTop = clamp(
      scroller.scrollTop,
      row.offsetTop + 3 * ROW - scroller.clientHeight,
      row.offsetTop - 2 * ROW,
    );
  }
}

/** Keeps the rows where only values changed, so that a click during playback lands. @param {Element} body @param {Field[]} fields */
function updateValues(body, fields) {
  let i = -1;
  for (const row of body.children) {
    const bits = row.classList.contains("bits");
    const field = fields[bits ? i : ++i];
    if (bits) say(row.children[0], field.distance ?? "bits");
    for (let side = 0; side + 1 < row.children.length; side++)
      say(row.children[side + 1], (bits ? field.bits : field.values)?.[side] ?? "–");
  }
}

/** @param {Frame} frame */
function showDraws({ sides }) {
  const [a, b] = sides.map((side) => side?.draws ?? "");
  const text = a && b ? (a === b ? `${a} on both sides` : `${a} in A, ${b} in B`) : a || b;
  say(find("#draws"), text ? `Random draws so far: ${text}` : "");
  find("#draws").classList.toggle("unequal", Boolean(a && b && a !== b));
}

export function installObjects() {
  const replot = installPlot(
    "#history",
    () =>
      state.field
        ? {
            object: state.object,
            field: state.field,
            caption: `${state.object ? `${state.object}.` : ""}${state.field} over time`,
          }
        : null,
    (value, digits) => String(Number.isInteger(value) ? value : Number(value.toPrecision(digits))),
  );
  const render = () => {
    if (!state.frame || find("#object").hidden) return;
    showList(state.frame);
    showFields(state.frame);
    showDraws(state.frame);
  };
  list.append(extent);
  new ResizeObserver(() => {
    [listHeight, listScroll] = [list.clientHeight, list.scrollTop];
    [revealedObject, revealedField] = ["", ""];
    render();
  }).observe(list);
  watch(["frame", "field", "tab"], render);
  watch(["object", "field", "desk"], replot);
  watch(["filter"], () => {
    if (filter.value !== state.filter) filter.value = state.filter;
  });
  filter.addEventListener("input", () => change({ filter: filter.value }));

  list.addEventListener("scroll", () => {
    listScroll = list.scrollTop;
    drawRows();
  });
  list.addEventListener("click", (event) => {
    const entry = entries[Math.floor((event.clientY - extent.getBoundingClientRect().top) / ROW)];
    if (entry) change({ object: entry.name });
  });
  for (const element of [list, filter]) {
    element.addEventListener("keydown", (event) => {
      const by = { ArrowDown: 1, ArrowUp: -1, PageDown: 5, PageUp: -5 }[event.key];
      if (!by || entries.length === 0) return;
      event.preventDefault();
      const from = Math.max(
        0,
        entries.findIndex((entry) => entry.name === state.object),
      );
      change({ object: entries[clamp(from + by, 0, entries.length - 1)].name });
    });
  }
}
