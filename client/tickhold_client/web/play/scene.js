/** Questions about a view that hold for every game. */
/** @import {Entity, Item, Legend, Look, Message, Tile, View} from "../types.js" */
import { titled } from "../ui/text.js";

/** @type {Map<string | undefined, Tile>} By the key that an offer names. */
export const DIRECTIONS = new Map([
  ["up", [0, -1]],
  ["down", [0, 1]],
  ["left", [-1, 0]],
  ["right", [1, 0]],
]);

/** @type {(tile: Tile, direction: string) => Tile} */
export function beside([x, y], direction) {
  const [dx, dy] = DIRECTIONS.get(direction) ?? [0, 0];
  return [x + dx, y + dy];
}

/** @type {(centre: Tile, radius: number) => Tile[]} */
export function square([x, y], radius) {
  const offsets = Array.from({ length: 2 * radius + 1 }, (_, index) => index - radius);
  return offsets.flatMap((dx) => offsets.map((dy) => /** @type {Tile} */ ([x + dx, y + dy])));
}

/** @type {(one?: Tile | null, other?: Tile | null) => boolean} */
export const same = (one, other) => one?.[0] === other?.[0] && one?.[1] === other?.[1];

/** @type {(one: Tile, other: Tile) => number} */
export const steps = (one, other) => Math.abs(one[0] - other[0]) + Math.abs(one[1] - other[1]);

/** @type {(entity: Entity) => Tile} */
export const tileOf = ({ x, y }) => [x, y];

/** @type {(view: View) => Tile} The map's corner, in a game with nobody on the map. */
export const playerTile = ({ entities, map }) =>
  entities?.player ? tileOf(entities.player) : [map.left, map.top];

/** @type {(view: View, tile: Tile) => string | undefined} Undefined beyond the map. */
export const groundAt = ({ map }, [x, y]) => map.rows[y]?.[x - map.left];

/** @type {(view: View, tile: Tile) => Entity[]} */
export const entitiesAt = (view, tile) =>
  Object.values(view.entities ?? {}).filter((entity) => same(tileOf(entity), tile));

/** @type {(view: View, slot: string) => [string, Item][]} Oldest first, with their ids. */
export const itemsIn = (view, slot) =>
  Object.entries(view.items ?? {})
    .filter(([, item]) => item.slot === slot)
    .sort(([, one], [, other]) => one.order - other.order);

/** @type {(item?: Item) => string} Equal for items that differ only in their age. */
export const likeness = (item) => JSON.stringify(Object.entries({ ...item, order: 0 }).sort());

/** @type {(name: string, glyph: string) => Look} */
const unknown = (name, glyph) => ({ name, about: "", glyph, colour: "white", layer: 0 });

/** @type {(legend: Legend, kind: string) => Look} */
export const kindLook = ({ kinds }, kind) =>
  Object.hasOwn(kinds, kind) ? kinds[kind] : unknown(titled(kind), "?");

/**
 * An entity's or item's look. Its kind may have `states`: other looks for when a field is true.
 * @param {Legend} legend
 * @param {Message} thing
 * @returns {Look}
 */
export function thingLook(legend, thing) {
  const look = kindLook(legend, thing.kind);
  const states = Object.entries(look.states ?? {}).filter(([field]) => thing[field]);
  return Object.assign({}, look, ...states.map(([, change]) => change));
}

/** @type {(legend: Legend, char: string) => Look} */
export const groundLook = ({ tiles }, char) => tiles[char] ?? unknown("Ground", char);

/** @type {(run: {view: View, legend: Legend}, tile: Tile) => Look[]} Things first, then ground. */
export const looksAt = ({ view, legend }, tile) => [
  ...entitiesAt(view, tile).map((entity) => thingLook(legend, entity)),
  groundLook(legend, groundAt(view, tile) ?? " "),
];
