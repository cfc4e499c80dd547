/** @import {Item, Offer, Tile} from "../types.js" */
/** @import {Play} from "./play.js" */
import { ignoreFailure } from "../protocol/errors.js";
import { DIRECTIONS, likeness, same } from "./scene.js";

// A running world sends up to 32 patches a second, and its buttons need not follow each one.
const PATIENCE_MILLISECONDS = 150;

/** @type {(offer: Offer) => boolean} */
export const isMove = (offer) => DIRECTIONS.has(offer.key) && !offer.targets;

/** @type {(offer: Offer, tile: Tile) => boolean} */
export const reaches = (offer, tile) => offer.targets?.some((other) => same(other, tile)) ?? false;

/** @typedef {Offer & {item?: Item}} HeldOffer With the item that it names, as that then was. */

/** @type {(offer: HeldOffer) => string} Equal for the same action on items that are alike. */
const meaning = ({ action, item }) =>
  JSON.stringify(item ? { ...action, item: likeness(item) } : action);

/** @type {(offers: Offer[]) => Offer[]} The first of each kind that the player can tell apart. */
export const distinct = (offers) =>
  offers.filter((offer) => offers.find(({ label }) => label === offer.label) === offer);

/** Keeps the list of legal actions current, with one request at a time. */
export class Offers {
  /** @type {HeldOffer[]} */
  all = [];
  #play;
  #outdated = true;
  /** @type {Promise<void> | null} */
  #fetching = null;
  /** @type {ReturnType<typeof setTimeout> | undefined} */
  #timer;

  /** @param {Play} play */
  constructor(play) {
    this.#play = play;
  }

  /**
   * An earlier offer as it stands now. If its item has gone, one just like it will do.
   * @param {HeldOffer} seen
   */
  standing(seen) {
    const exact = JSON.stringify(seen.action);
    return (
      this.all.find(({ action }) => JSON.stringify(action) === exact) ??
      this.all.find((offer) => meaning(offer) === meaning(seen))
    );
  }

  /** Notes that the view has changed. */
  outdate() {
    this.#outdated = true;
    if (this.#play.view.clock?.paused === false) {
      this.#timer ??= setTimeout(() => this.fresh(), PATIENCE_MILLISECONDS);
    } else {
      this.fresh();
    }
  }

  /** The offers, no older than the view was when this was called. */
  async fresh() {
    clearTimeout(this.#timer);
    this.#timer = undefined;
    await this.#fetching;
    if (this.#outdated) this.#fetching ??= this.#fetch().finally(() => (this.#fetching = null));
    await this.#fetching;
    this.#play.redraw();
    return this.all;
  }

  async #fetch() {
    this.#outdated = false;
    try {
      const play = this.#play;
      /** @type {Offer[]} */
      const offers = play.acting ? (await play.client.request("actions")).actions : [];
      this.all = offers.map((offer) => ({
        ...offer,
        label: play.named(offer.label),
        confirm: offer.confirm && play.named(offer.confirm),
        item: play.view.items?.[offer.action.item],
        key: offer.key ?? play.addon.keyFor?.(play, offer),
      }));
    } catch (error) {
      ignoreFailure(error);
      this.all = [];
    }
  }
}
