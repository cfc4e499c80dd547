/** @import {Tile} from "../protocol/types.js" */
import { DIRECTIONS, beside, same } from "./scene.js";

/** @typedef {(tile: Tile) => boolean} Ground Whether a tile can be crossed without consequence. */

/**
 * The shortest path to `goal`, or to beside it if it is not such ground. Null if there is none.
 * @param {Tile} start
 * @param {Tile} goal
 * @param {Ground} ground
 * @returns {string[] | null} Directions.
 */
export function findPath(start, goal, ground) {
  /** @typedef {{tile: Tile, direction?: any, from?: Step}} Step */
  /** @type {(step: Step) => string[]} */
  const wayTo = (step) => {
    const way = [];
    for (let at = step; at.from; at = at.from) way.push(at.direction);
    return way.reverse();
  };
  if (same(start, goal)) return [];
  /** @type {Map<string, Step>} Iteration reaches what is added meanwhile, so this is the queue. */
  const reached = new Map([[`${start}`, { tile: start }]]);
  for (const from of reached.values()) {
    for (const direction of DIRECTIONS.keys()) {
      const step = { tile: beside(from.tile, `${direction}`), direction, from };
      if (same(step.tile, goal)) return wayTo(ground(goal) ? step : from);
      if (!reached.has(`${step.tile}`) && ground(step.tile)) reached.set(`${step.tile}`, step);
    }
  }
  return null;
}
