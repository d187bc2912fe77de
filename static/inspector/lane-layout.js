// Where the lanes of the timelines lie, and which are folded to make room.

import { clamp } from "./dom.js";
import { comparing, state } from "./state.js";

/** @import {Lane, Lanes} from "./answers" */

export const BAND = { body: 0, in: 1, out: 2, wait: 3, mark: 4, aside: 5 };
export const [RULER, HEADING] = [20, 18];
const [SLIMMEST_LANE, TALLEST_LANE, NESTED, SLIMMEST_NESTED] = [16, 30, 16, 4];
/** A folded lane is a line that shows when it was busy. One that is busy for less than this share always folds. */
const [THINNEST_FOLD, THICKEST_FOLD, IDLE] = [0.75, 4, 0.02];

/** @param {Lane} lane */
const nestedIn = (lane) => lane.bodies - 1 + lane.asides;

/**
 * Fits a side into a height: the lanes that are pointed out stay open, then the busiest while there is room.
 * @param {Lane[]} lanes @param {number} room @param {number} height Of a lane without nesting.
 * @returns {{nested: number, open: boolean}[]} Per lane, also the height of each nested track.
 */
function fold(lanes, room, height) {
  const plan = lanes.map(() => ({ nested: 0, open: false }));
  let left = room - lanes.length * THINNEST_FOLD;
  const order = [...lanes.keys()].sort(
    (a, b) => Number(lanes[b].pointed) - Number(lanes[a].pointed) || lanes[b].busy - lanes[a].busy,
  );
  for (const [rank, i] of order.entries()) {
    const lane = lanes[i];
    const needed = lane.pointed || rank === 0;
    // Only the first lanes have room to name what is nested in them.
    const nested = needed && height + nestedIn(lane) * NESTED <= left ? NESTED : SLIMMEST_NESTED;
    const cost = height + nestedIn(lane) * nested - THINNEST_FOLD;
    if (!needed && (lane.busy < IDLE || cost > left)) continue;
    plan[i] = { nested, open: true };
    left -= cost;
  }
  return plan;
}

/** Where each lane lies, to fill the height where there are few. @param {Lanes} lanes @param {number} width @param {number} height */
export function arrange(lanes, width, height) {
  const all = lanes.sides.flat();
  const room = height - RULER - (comparing() ? 2 : 1) * HEADING;
  const nested = all.reduce((sum, each) => sum + nestedIn(each), 0) * NESTED;
  const share = Math.floor((room - nested) / Math.max(1, all.length));
  const lane = lanes.cycles ? clamp(share, SLIMMEST_LANE, TALLEST_LANE) : NESTED + 4;
  // A Cell's few lanes all matter, however idle they are.
  const crowded = !lanes.cycles && share < lane;
  const wanted = lanes.sides.map((side) => side.reduce((sum, each) => sum + lane + nestedIn(each) * NESTED, 0));
  let y = RULER;
  const sides = lanes.sides.map((side, i) => {
    const heading = y;
    if (i === 0 || comparing()) y += HEADING;
    const own = Math.floor(Math.max(room / 2, room - wanted[1 - i]));
    const folding = crowded && !state.lanes && wanted[i] > own;
    const plan = folding ? fold(side, own, lane) : side.map(() => ({ nested: NESTED, open: true }));
    const heights = plan.map(({ nested, open }, n) => (open ? lane + nestedIn(side[n]) * nested : 0));
    const folded = plan.filter(({ open }) => !open).length;
    const spare = heights.reduce((rest, each) => rest - each, own);
    const thin = clamp(Math.floor((4 * spare) / folded) / 4, THINNEST_FOLD, THICKEST_FOLD);
    const rows = plan.map((row, n) => {
      const top = row.open ? Math.ceil(y) : y;
      y = top + (heights[n] || thin);
      return { ...row, top, height: y - top };
    });
    y = Math.ceil(y);
    return { heading, rows, folded };
  });
  const longest = all.reduce((most, each) => Math.max(most, each.name.length), 0);
  const gutter = Math.round(Math.min(Math.max(84, 52 + longest * 6), width * 0.26));
  return { sides, lane, gutter, crowded, height: y, strip: lanes.cycles ? Math.max(2, Math.round(lane / 7)) : 1 };
}

/** @typedef {ReturnType<typeof arrange>} Layout */

/**
 * The top and the height of a track. Transfers run in thin strips above and below the bodies.
 * A folded lane has only its outermost bodies.
 * @param {Layout} layout @param {Lanes} lanes @param {number} side @param {number} lane @param {number} band @param {number} depth
 */
export function trackOf(layout, lanes, side, lane, band, depth) {
  const [{ top, height, nested, open }, { strip }] = [layout.sides[side].rows[lane], layout];
  if (!open) return [top, band === BAND.body && depth === 0 ? height - (height >= 2 ? 0.5 : 0) : 0];
  const body = layout.lane - 2 * strip - 2;
  if (band === BAND.in) return [top + 1, strip];
  if (band === BAND.out) return [top + 1 + strip + body, strip];
  if (band === BAND.aside)
    return [top + layout.lane - 2 + (lanes.sides[side][lane].bodies - 1 + depth) * nested, nested - 1];
  if (band === BAND.body && depth > 0) return [top + layout.lane - 2 + (depth - 1) * nested, nested - 1];
  return [top + 1 + strip, body - (lanes.cycles ? 0 : 1)];
}
