/** @import {Offer, Tile} from "../protocol/types.js" */
/** @import {Play} from "./play.js" */
import { ignoreFailure } from "../protocol/errors.js";
import { DIRECTIONS, same } from "./scene.js";

// A running world sends up to 32 patches a second, and its buttons need not follow each one.
const PATIENCE_MILLISECONDS = 150;

/** @type {(offer: Offer) => boolean} */
export const isMove = (offer) => DIRECTIONS.has(offer.key) && !offer.targets;

/** @type {(offer: Offer, tile: Tile) => boolean} */
export const reaches = (offer, tile) => offer.targets?.some((other) => same(other, tile)) ?? false;

/** @type {(one: Offer, other: Offer) => boolean} */
export const sameAction = (one, other) =>
  JSON.stringify(one.action) === JSON.stringify(other.action);

/** @type {(offers: Offer[]) => Offer[]} The first of each kind that the player can tell apart. */
export const distinct = (offers) =>
  offers.filter((offer) => offers.find(({ label }) => label === offer.label) === offer);

/** Keeps the list of legal actions current, with one request at a time. */
export class Offers {
  /** @type {Offer[]} */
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
        key: offer.key ?? play.addon.keyFor?.(play, offer),
      }));
    } catch (error) {
      ignoreFailure(error);
      this.all = [];
    }
  }
}
