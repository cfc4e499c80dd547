/** @import {Message, Offer, Tile, View} from "../protocol/types.js" */
/** @import {Play} from "./play.js" */
import { ignoreFailure } from "../protocol/errors.js";
import { choose, confirm } from "../ui/dialog.js";
import { shown } from "../ui/text.js";
import { distinct, isMove, reaches } from "./offers.js";
import { beside, costAt, playerTile, same, steps } from "./scene.js";
import { findPath, plainGround } from "./travel.js";

const MOST_TYPED_AHEAD = 16;
// Slow enough to follow with the eye, and to interrupt.
const TRAVEL_STEP_MILLISECONDS = 35;

/**
 * Turns the player's input into actions. Inputs are queued, so that each is interpreted against
 * the view that the one before it produced.
 */
export class PlayerInput {
  #play;
  /** @type {(() => unknown)[]} */
  #queue = [];
  busy = false;
  /** Whether the last move went nowhere or hurt, after which a held key must be pressed anew. */
  #blocked = false;

  /** @param {Play} play */
  constructor(play) {
    this.#play = play;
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
      this.#play.say("");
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
    if (isMove(offer)) await this.move(`${offer.key}`);
    else if (offer.targets) this.#play.cursor.aim(offer);
    else await this.#perform(offer.action);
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
   * @param {Offer} offer
   * @param {Tile} tile
   */
  async target(offer, tile) {
    if (!reaches(offer, tile)) return this.#play.say(`${offer.label}: not on that tile.`);
    await this.#perform({ ...offer.action, x: tile[0], y: tile[1] });
  }

  /**
   * Makes the move on a direction's key, and says whether the player got there unhurt.
   * @param {string} direction
   * @param {boolean} [held]
   */
  async move(direction, held = false) {
    const play = this.#play;
    const offer = play.offers.all.find((offer) => offer.key === direction);
    const from = playerTile(play.view);
    const to = beside(from, direction);
    if (held && (this.#blocked || play.addon.stopsHeldKey?.(play, to))) return false;
    this.#blocked = true;
    if (!offer) {
      if (!held && play.offers.all.some(isMove)) play.say("You cannot go that way.");
      return false;
    }
    const health = play.view.stats.hp;
    await this.#perform(offer.action, direction);
    const hurt = play.view.stats.hp < health;
    // Keys typed ahead were chosen before the player knew of the damage.
    if (hurt) this.#queue.length = 0;
    const stuck = Boolean(play.view.entities?.player) && same(from, playerTile(play.view));
    this.#blocked = hurt || stuck;
    return !this.#blocked;
  }

  /**
   * Goes to a tile over harmless ground, or to beside it. Only a tile that was beside the player
   * from the start is entered whatever it holds.
   * @param {Tile} goal
   */
  async travel(goal) {
    const play = this.#play;
    const plan = () => {
      const ground = (play.addon.ground ?? plainGround)(play, goal);
      return findPath(playerTile(play.view), goal, ground);
    };
    if (steps(playerTile(play.view), goal) === 1) {
      const toGoal = (/** @type {Offer} */ offer) =>
        isMove(offer) && same(beside(playerTile(play.view), `${offer.key}`), goal);
      return this.move(play.offers.all.find(toGoal)?.key ?? "");
    }
    let path = plan();
    // If the path stops getting shorter, something is moving into it: give up.
    for (let left = Infinity; path?.length && path.length < left; path = plan()) {
      const danger = play.addon.danger?.(play, beside(playerTile(play.view), path[0]));
      if (danger) return play.say(danger);
      left = path.length;
      if (!(await this.move(path[0]))) return;
      await new Promise((resolve) => setTimeout(resolve, TRAVEL_STEP_MILLISECONDS));
      await play.offers.fresh();
      if (this.#queue.length || !play.acting) return;
    }
    if (!path || path.length) play.say("There is no safe way there.");
  }

  /**
   * @param {Message} action
   * @param {string} [direction] Of a move.
   */
  async #perform(action, direction) {
    const play = this.#play;
    const toward = direction ? beside(playerTile(play.view), direction) : undefined;
    const question =
      direction && isFatal(play.view, direction)
        ? fatalMoveQuestion(play.view)
        : play.addon.question?.(play, action, toward);
    if (question) {
      this.#queue.length = 0;
      if (!(await play.clock.stoppedFor(() => confirm(question)))) return;
    }
    await play.client.act(action);
  }
}

/**
 * A game may name the fatal directions itself, knowing of portals, potions and second lives.
 * @param {View} view
 * @param {string} direction
 */
function isFatal(view, direction) {
  const cost = costAt(view, beside(playerTile(view), direction));
  return view.fatal_moves?.includes(direction) ?? (cost > 0 && cost >= view.stats.hp);
}

/** @param {View} view */
function fatalMoveQuestion({ stats }) {
  return {
    title: "This fight would kill you",
    text: `It would take all of the ${shown(stats.hp)} health that you have.`,
    yes: "Fight anyway",
    danger: true,
  };
}
