/** The other players of a shared run, on the map. */
/** @import {Tile, View} from "../types.js" */
/** @import {Play} from "./play.js" */
import { seatColour } from "../rooms/seats.js";
import { h, reconcile } from "../ui/dom.js";
import { same, tileOf } from "./scene.js";

/** @typedef {{player: string, seat: number, tile: Tile}} Companion */

/**
 * Where each seat but the viewer's own is, if it has a single entity.
 * @param {Play} play
 * @returns {Companion[]}
 */
export function companionsOf({ view, seats = [], run }) {
  return seats.flatMap(({ player }, seat) => {
    const own = Object.values(view.entities).filter((entity) => entity.seat === seat);
    const named = own.length === 1 && seat !== run.about.seat;
    return named ? [{ player, seat, tile: tileOf(own[0]) }] : [];
  });
}

/**
 * Shows a label under each tile that companions are on.
 * @param {HTMLElement} layer
 * @param {Companion[]} companions
 * @param {View["map"]} map
 */
export function showNames(layer, companions, { left, top }) {
  const labels = companions.flatMap((companion) => {
    const here = companions.filter(({ tile }) => same(tile, companion.tile));
    const [x, y] = companion.tile;
    return here[0] === companion ? [{ here, column: x - left, row: y - top }] : [];
  });
  reconcile(layer, labels, ({ here, column, row }) => {
    const names = here.map(({ player, seat }) =>
      h("bdi", { "data-colour": seatColour(seat) }, player),
    );
    const label = h("b", {}, names);
    label.style.setProperty("--column", column);
    label.style.setProperty("--row", row);
    return label;
  });
}
