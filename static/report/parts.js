// Elements and figures. Text only ever enters as text nodes, so nothing in a report can become markup.
//
// The one-file report joins this folder's modules into one, so they import only each other, a line
// to an import, and share no name.

/** @typedef {Node | string | false | null | undefined} Child */

/**
 * @template {keyof HTMLElementTagNameMap} K
 * @param {K} tag
 * @param {string} className
 * @param {Child[]} children
 */
export function make(tag, className = "", ...children) {
  const element = document.createElement(tag);
  if (className) element.className = className;
  element.append(.../** @type {(Node | string)[]} */ (children.filter(Boolean)));
  return element;
}

/** @param {string} tag @param {Record<string, string | number>} attributes @param {(Node | string)[]} children */
export function shape(tag, attributes, ...children) {
  const element = document.createElementNS("http://www.w3.org/2000/svg", tag);
  for (const [name, value] of Object.entries(attributes)) element.setAttribute(name, String(value));
  element.append(...children);
  return element;
}

/** @param {number} n */
export const whole = (n) => Math.round(n).toLocaleString("en");

/** @param {number} n @param {string} thing */
export const counted = (n, thing) => `${whole(n)} ${thing}${n === 1 ? "" : "s"}`;

/** @type {[number, string][]} */
const UNITS = [
  [365 * 86400, "yr"],
  [86400, "d"],
  [3600, "h"],
  [60, "min"],
];

/** A time in its largest unit, such as "2.5 h". @param {number} seconds */
export function duration(seconds) {
  const [size, unit] = UNITS.find(([size]) => seconds >= size) ?? [1, "s"];
  const value = seconds / size;
  return `${value < 10 ? Number(value.toPrecision(2)) : whole(value)}\u00a0${unit}`;
}

/** @param {string} time */
export const moment = (time) => new Date(time).toLocaleString(undefined, { dateStyle: "medium", timeStyle: "short" });

/** The mean time to failure. Where nothing failed, all that is known is that it is longer than the play. @param {import("./report").Soak} soak */
export const meanTime = ({ played, failed }) => (failed ? duration(played / failed) : `> ${duration(played)}`);
