/** Routes across the map of any game. They are the same as those of the terminal's `travel.py`. */
/** @import {Legend, Look, Tile, View} from "../types.js" */
import { DIRECTIONS, beside, groundAt, playerTile, thingLook, tileOf } from "./scene.js";

/** @typedef {{direction: string, to: Tile}} Step */

/** How a route treats a tile. The strictest of all that is there counts. */
export const [FREE, AVOID, NEVER] = [0, 1, 2];

const CROSSINGS = new Map(Object.entries({ free: FREE, portal: FREE, avoid: AVOID }));

/** @param {Look} look */
export const crossingOf = (look) => CROSSINGS.get(`${look.travel}`) ?? NEVER;

/** Where the player can walk in one view. */
export class Ground {
  #view;
  /** @type {Map<string | undefined, number>} By a row's character. */
  #tiles;
  /** @type {Map<string, number>} By tile. */
  #things = new Map();
  /** @type {Map<string, Tile>} The tile of each portal's partner. */
  #portals = new Map();

  /** @param {{view: View, legend: Legend}} run */
  constructor({ view, legend }) {
    this.#view = view;
    this.#tiles = new Map([[groundAt(view, playerTile(view)), FREE]]);
    for (const [char, look] of Object.entries(legend.tiles)) {
      if (look.travel) this.#tiles.set(char, crossingOf(look));
    }
    for (const [id, entity] of Object.entries(view.entities)) {
      if (id === "player") continue;
      const [tile, look] = [`${tileOf(entity)}`, thingLook(legend, entity)];
      this.#things.set(tile, Math.max(crossingOf(look), this.#things.get(tile) ?? FREE));
      if (look.travel === "portal" && Object.hasOwn(view.entities, entity.partner)) {
        this.#portals.set(tile, tileOf(view.entities[entity.partner]));
      }
    }
  }

  /** @param {Tile} tile */
  crossing(tile) {
    const ground = this.#tiles.get(groundAt(this.#view, tile)) ?? NEVER;
    return Math.max(ground, this.#things.get(`${tile}`) ?? FREE);
  }

  /**
   * Where a step ends, whatever is there. Undefined beyond the map, or in a ring of portals.
   * @param {Tile} from
   * @param {string} direction
   */
  step(from, direction) {
    let to = beside(from, direction);
    for (let jumps = 0; jumps <= this.#portals.size; jumps++) {
      const partner = this.crossing(to) !== NEVER && this.#portals.get(`${to}`);
      if (!partner) return groundAt(this.#view, to) === undefined ? undefined : to;
      to = beside(partner, direction);
    }
    return undefined;
  }

  /**
   * The best way to any goal: past the fewest tiles to avoid, and then the shortest. Only its last
   * step can be into a tile that is never crossed.
   * @param {Tile[]} goals
   * @returns {Step[] | null}
   */
  route(goals) {
    const wanted = new Set(goals.map(String));
    const start = playerTile(this.#view);
    if (wanted.has(`${start}`)) return [];
    const found = new Set([`${start}`]);
    /** @type {Reached[][][]} Where to go on from, by tiles to avoid so far and then by steps. */
    const queue = [[[{ direction: "", to: start }]]];
    for (const [avoided, bySteps] of queue.entries()) {
      for (const [steps, tiles = []] of bySteps.entries()) {
        for (const from of tiles) {
          for (const direction of DIRECTIONS.keys()) {
            const to = this.step(from.to, `${direction}`);
            if (!to || found.has(`${to}`)) continue;
            found.add(`${to}`);
            const reached = { direction: `${direction}`, to, from };
            if (wanted.has(`${to}`)) return trace(reached);
            const crossing = this.crossing(to);
            if (crossing === NEVER) continue;
            ((queue[avoided + crossing] ??= [])[steps + 1] ??= []).push(reached);
          }
        }
      }
    }
    return null;
  }
}

/** @typedef {Step & {from?: Reached}} Reached */

/** @param {Reached} last */
function trace(last) {
  const route = [];
  for (let at = last; at.from; at = at.from) route.push({ direction: at.direction, to: at.to });
  return route.reverse();
}
