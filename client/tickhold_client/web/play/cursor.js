/** @import {Offer, Tile} from "../types.js" */
/** @import {Play} from "./play.js" */
import { isMove, reaches } from "./offers.js";
import { DIRECTIONS, beside, groundAt, playerTile, same, steps } from "./scene.js";

/** What the player is pointing at, and why. */
export class Cursor {
  /** @type {Tile | null} */
  tile = null;
  /** @type {string | null} The id of an item being inspected instead of a tile. */
  item = null;
  /** Whether the direction keys move the cursor rather than the player. */
  steered = false;
  /** Whether a pointer put it there, in which case the map must not scroll away under it. */
  hovering = false;
  /** @type {Offer | null} */
  #aimed = null;
  #play;

  /** @param {Play} play */
  constructor(play) {
    this.#play = play;
  }

  /** The offer being aimed, with its present targets, for as long as it stays legal. */
  get aimed() {
    const offer = this.#aimed && this.#play.offers.standing(this.#aimed);
    if (this.#aimed && !offer) this.dismiss();
    return offer ?? null;
  }

  /**
   * @param {Tile | null} tile
   * @param {boolean} [hovering]
   */
  point(tile, hovering = false) {
    this.tile = tile;
    this.hovering = hovering;
    this.item = null;
    this.#play.redraw();
  }

  /** @param {string | null} item */
  inspect(item) {
    this.item = item;
    this.#play.redraw();
  }

  look() {
    this.steered = true;
    this.point(playerTile(this.#play.view));
  }

  /** @param {Offer} offer */
  aim(offer) {
    const here = playerTile(this.#play.view);
    const [nearest] = (offer.targets ?? []).toSorted((a, b) => steps(a, here) - steps(b, here));
    // Someone who walks thinks of a target as so many steps from where they stand.
    const walks = this.#play.offers.all.some(isMove);
    this.#aimed = offer;
    this.#play.say("");
    this.steered = true;
    this.point(walks ? here : (nearest ?? here));
  }

  dismiss() {
    this.#aimed = null;
    this.steered = false;
    this.point(null);
  }

  /** @param {string} direction */
  nudge(direction) {
    const tile = beside(this.tile ?? playerTile(this.#play.view), direction);
    if (groundAt(this.#play.view, tile) !== undefined) this.point(tile);
  }

  /** @param {1 | -1} step */
  cycle(step) {
    const targets = this.aimed?.targets ?? [];
    const index = targets.findIndex((target) => `${target}` === `${this.tile}`);
    this.point(targets.at((index + step) % targets.length) ?? this.tile);
  }

  /**
   * Does what choosing a tile means now: sends the aimed action there, or goes there.
   * @param {Tile} tile
   */
  async choose(tile) {
    const { input, offers, view, walker } = this.#play;
    const aimed = this.aimed;
    if (aimed) {
      if (reaches(aimed, tile)) this.dismiss();
      await input.send(aimed, { tile });
    } else if (offers.all.some(isMove)) {
      if (this.steered) this.dismiss();
      const toward = [...DIRECTIONS.keys()].find((direction) =>
        same(beside(playerTile(view), `${direction}`), tile),
      );
      await (toward ? walker.move(toward) : walker.travel(tile));
    } else {
      await this.useOn(tile, (offer) => offer.action.item === undefined);
    }
  }

  /**
   * Sends the action that can target a tile, if just one can.
   * @param {Tile} tile
   * @param {(offer: Offer) => boolean} [wanted]
   */
  async useOn(tile, wanted = () => true) {
    const { input, offers } = this.#play;
    const able = offers.all.filter((offer) => reaches(offer, tile) && wanted(offer));
    if (able.length === 1) await input.send(able[0], { tile });
  }
}
