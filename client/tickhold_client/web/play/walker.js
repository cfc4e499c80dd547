/** @import {Offer, Tile} from "../types.js" */
/** @import {Step} from "./ground.js" */
/** @import {Play} from "./play.js" */
import { AVOID, Ground, NEVER, crossingOf } from "./ground.js";
import { isMove } from "./offers.js";
import { DIRECTIONS, beside, looksAt, playerTile, same } from "./scene.js";

// Slow enough to follow with the eye, and to interrupt.
const TRAVEL_STEP_MILLISECONDS = 35;

/** @type {(offer?: Offer) => string | undefined} */
const caution = (offer) => offer?.confirm ?? offer?.warning;

/** Single moves, held keys and travel, by the rules under "Travel" in docs/protocol.md. */
export class Walker {
  #play;
  /** Whether a held key must be pressed anew. */
  #stopped = false;

  /** @param {Play} play */
  constructor(play) {
    this.#play = play;
  }

  /**
   * @param {string} direction
   * @param {boolean} [held] Whether this is a repeat of a key that is held down.
   */
  async move(direction, held = false) {
    const play = this.#play;
    if (held && this.#stopped) return;
    this.#stopped = true;
    const offer = this.#offer(direction);
    if (!offer) return play.say(play.offers.all.some(isMove) ? "You cannot go that way." : "");
    const reason = held && (caution(offer) ?? this.#avoidedAhead(direction));
    if (reason) return play.say(reason);
    const from = playerTile(play.view);
    await play.input.send(offer);
    const wentNowhere = Boolean(play.view.entities.player) && same(from, playerTile(play.view));
    this.#stopped = wentNowhere || Boolean(offer.confirm);
  }

  /** @param {Tile} goal */
  async travel(goal) {
    const play = this.#play;
    play.input.interrupted = false;
    const ground = new Ground(play);
    const route = ground.route(destinations(play, ground, goal));
    if (!route) return play.say("There is no way there.");
    const entry = route.length && ground.crossing(route[route.length - 1].to) === NEVER;
    const avoided = route.slice(0, -1).filter(({ to }) => ground.crossing(to) === AVOID);
    if (avoided.length) {
      const names = new Set(avoided.map(({ to }) => nameToAvoid(play, to)));
      const text = `The only way there crosses: ${[...names].join(", ")}.`;
      if (!(await play.input.ask("Travel", text))) return;
    }
    const last = entry ? route.pop() : undefined;
    if (!(await this.#walk(route)) || !last) return;
    const offer = this.#offer(last.direction);
    if (offer?.confirm) await play.input.send(offer);
  }

  /**
   * Says whether the player got to the end.
   * @param {Step[]} route
   */
  async #walk(route) {
    const play = this.#play;
    let agreed;
    for (const [index, { direction, to }] of route.entries()) {
      const offer = this.#offer(direction);
      const text = caution(offer);
      if (offer && text && index === 0) {
        if (!(await play.input.ask(offer.label, text))) return false;
        agreed = text;
      }
      if (text && text !== agreed) return play.say(text);
      if (!offer || new Ground(play).crossing(to) === NEVER) return play.say("The way is blocked.");
      await play.input.send(offer, { agreed });
      await new Promise((resolve) => setTimeout(resolve, TRAVEL_STEP_MILLISECONDS));
      await play.offers.fresh();
      if (play.input.interrupted || !play.acting || !same(to, playerTile(play.view))) return false;
    }
    return true;
  }

  /** @param {string} direction */
  #offer(direction) {
    return this.#play.offers.all.find((offer) => isMove(offer) && offer.key === direction);
  }

  /** @param {string} direction */
  #avoidedAhead(direction) {
    const ground = new Ground(this.#play);
    const to = ground.step(playerTile(this.#play.view), direction);
    if (!to || ground.crossing(to) !== AVOID) return undefined;
    return `${nameToAvoid(this.#play, to)} ahead: press again to go on.`;
  }
}

/**
 * Nobody can stand on a portal that leads on, so travel to one ends beside it.
 * @param {Play} play
 * @param {Ground} ground
 * @param {Tile} goal
 */
function destinations(play, ground, goal) {
  if (!looksAt(play, goal).some(({ travel }) => travel === "portal")) return [goal];
  const around = [...DIRECTIONS.keys()].map((direction) => beside(goal, `${direction}`));
  return around.filter((tile) => ground.crossing(tile) !== NEVER);
}

/** @type {(play: Play, tile: Tile) => string | undefined} */
const nameToAvoid = (play, tile) =>
  looksAt(play, tile).find((look) => crossingOf(look) === AVOID)?.name;
