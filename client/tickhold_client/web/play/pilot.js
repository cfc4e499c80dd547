/** @import {Message, Offer, Tile, View} from "../protocol/types.js" */
/** @import {Play} from "./play.js" */
import { ignoreFailure } from "../protocol/errors.js";
import { choose, confirm } from "../ui/dialog.js";
import { shown } from "../ui/text.js";
import { distinct, isMove, reaches } from "./offers.js";
import { beside, costAt, playerTile, same, steps } from "./scene.js";
import { findWay, plainGround } from "./travel.js";

const MOST_TYPED_AHEAD = 16;
// Slow enough to follow with the eye, and to interrupt.
const TRAVEL_STEP_MILLISECONDS = 35;

/**
 * Turns what the player means into actions, one at a time, so that each is judged by the view that
 * the one before left.
 */
export class Pilot {
  #play;
  /** @type {(() => unknown)[]} */
  #queue = [];
  busy = false;
  /** Whether the last move went nowhere or hurt, after which a held key must be pressed anew. */
  #baulked = false;

  /** @param {Play} play */
  constructor(play) {
    this.#play = play;
  }

  /**
   * Runs an intent in its turn, once the offers are current.
   * @param {() => unknown} intent
   */
  async intend(intent) {
    if (!this.#play.client.online || this.#queue.length >= MOST_TYPED_AHEAD) return;
    this.#queue.push(intent);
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
   * Takes up an offer: aims it if it needs a target, and otherwise does it.
   * @param {Offer} offer
   */
  async take(offer) {
    if (isMove(offer)) await this.move(`${offer.key}`);
    else if (offer.targets) this.#play.cursor.aim(offer);
    else await this.#perform(offer.action);
  }

  /**
   * Lets the player pick one of several offers, and takes it up.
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
    if (held && (this.#baulked || play.addon.stopsHeldKey?.(play, to))) return false;
    this.#baulked = true;
    if (!offer) {
      if (!held && play.offers.all.some(isMove)) play.say("You cannot go that way.");
      return false;
    }
    const health = play.view.stats.hp;
    await this.#perform(offer.action, direction);
    const hurt = play.view.stats.hp < health;
    // What was typed ahead was meant for a world in which this had not happened.
    if (hurt) this.#queue.length = 0;
    const stuck = Boolean(play.view.entities?.player) && same(from, playerTile(play.view));
    this.#baulked = hurt || stuck;
    return !this.#baulked;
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
      return findWay(playerTile(play.view), goal, ground);
    };
    if (steps(playerTile(play.view), goal) === 1) {
      const toGoal = (/** @type {Offer} */ offer) =>
        isMove(offer) && same(beside(playerTile(play.view), `${offer.key}`), goal);
      return this.move(play.offers.all.find(toGoal)?.key ?? "");
    }
    let way = plan();
    // A way that stops getting shorter is being spoilt by something that moves.
    for (let left = Infinity; way?.length && way.length < left; way = plan()) {
      const danger = play.addon.danger?.(play, beside(playerTile(play.view), way[0]));
      if (danger) return play.say(danger);
      left = way.length;
      if (!(await this.move(way[0]))) return;
      await new Promise((resolve) => setTimeout(resolve, TRAVEL_STEP_MILLISECONDS));
      await play.offers.fresh();
      if (this.#queue.length || !play.acting) return;
    }
    if (!way || way.length) play.say("There is no safe way there.");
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
        ? lastWarning(play.view)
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
function lastWarning({ stats }) {
  return {
    title: "This fight would kill you",
    text: `It would take all of the ${shown(stats.hp)} health that you have.`,
    yes: "Fight anyway",
    danger: true,
  };
}
