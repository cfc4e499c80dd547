/** @import {Offer, Tile} from "../types.js" */
/** @import {Play} from "./play.js" */
import { ignoreFailure } from "../protocol/errors.js";
import { choose, confirm } from "../ui/dialog.js";
import { distinct, reaches } from "./offers.js";

const MOST_TYPED_AHEAD = 16;

/**
 * Turns the player's input into actions. Inputs are queued, so that each is interpreted against
 * the view that the one before it produced.
 */
export class PlayerInput {
  #play;
  /** @type {(() => unknown)[]} */
  #queue = [];
  busy = false;
  /** Set by every key and click, other than an answer to a question. */
  interrupted = false;

  /** @param {Play} play */
  constructor(play) {
    this.#play = play;
    const interrupt = (/** @type {any} */ { repeat, target }) => {
      if (!repeat && !target.closest?.("dialog")) this.interrupted = true;
    };
    for (const type of ["keydown", "click"]) {
      document.addEventListener(type, interrupt, { capture: true, signal: play.signal });
    }
  }

  /**
   * Runs a handler after those already queued, once the offers are current.
   * @param {() => unknown} handler
   */
  async enqueue(handler) {
    if (!this.#play.client.online || this.#queue.length >= MOST_TYPED_AHEAD) return;
    this.#queue.push(handler);
    if (this.busy) return;
    this.busy = true;
    this.#play.redraw();
    try {
      await this.#play.offers.fresh();
      while (this.#queue.length && !this.#play.signal.aborted) await this.#next();
    } finally {
      this.busy = false;
      this.#play.redraw();
    }
  }

  async #next() {
    try {
      await this.#queue.shift()?.();
    } catch (/** @type {any} */ error) {
      ignoreFailure(error);
      this.#play.say(error.message);
    }
    await this.#play.offers.fresh();
  }

  /**
   * Sends an offer's action, or starts aiming if it needs a target.
   * @param {Offer} offer
   */
  async take(offer) {
    if (offer.targets) this.#play.cursor.aim(offer);
    else await this.send(offer);
  }

  /**
   * Lets the player pick one of several offers, and takes it.
   * @param {string} title
   * @param {Offer[]} offers
   */
  async pick(title, offers) {
    if (!offers.length) return this.#play.say(`${title}: there is nothing to choose from.`);
    const offer = await this.#play.clock.stoppedFor(() => choose(title, distinct(offers)));
    if (offer) await this.take(offer);
  }

  /**
   * The only way in which the page acts. It sends the offer as it now stands, after its question.
   * @param {Offer} seen
   * @param {{tile?: Tile, agreed?: string}} [how] `agreed` is a question that has had its yes.
   */
  async send(seen, { tile, agreed } = {}) {
    const play = this.#play;
    await play.offers.fresh();
    const offer = play.offers.standing(seen);
    if (!offer) return play.say(`${seen.label}: that is no longer possible.`);
    if (tile && !reaches(offer, tile)) return play.say(`${offer.label}: not on that tile.`);
    play.say("");
    const question = offer.confirm !== agreed && offer.confirm;
    if (question && !(await this.ask(offer.label, question))) return;
    const { tick } = play.view;
    await play.client.act({ ...offer.action, ...(tile && { x: tile[0], y: tile[1] }) });
    if (play.view.tick !== tick) play.turnTimer.restart();
  }

  /**
   * @param {string} title
   * @param {string} text
   */
  ask(title, text) {
    // Whatever was typed ahead was chosen without knowing this.
    this.#queue.length = 0;
    const question = { title, text, yes: "Go ahead", danger: true };
    return this.#play.clock.stoppedFor(() => confirm(question));
  }
}
