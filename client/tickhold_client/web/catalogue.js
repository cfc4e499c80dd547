/** @import {Client} from "./client.js" */
/** @import {Message} from "./types.js" */
import { Refused } from "./protocol/errors.js";
import { titled } from "./ui/text.js";

/** @param {Client} client */
export const loadCatalogue = async (client) => new Catalogue((await client.request("games")).games);

/**
 * A game's daily challenge as it is now. A screen's catalogue may be from before midnight.
 * @param {Client} client
 * @param {string} game
 */
export const currentDaily = async (client, game) => (await loadCatalogue(client)).find(game)?.daily;

/** @param {Message} mode */
export const isSolo = (mode) => !mode.seats;

/** The server's games, and the names of their modes and maps. */
export class Catalogue {
  /** @param {Message[]} games */
  constructor(games) {
    this.games = games;
    /** @type {Message[]} What one can play alone: the games without their shared modes. */
    this.solo = games
      .map((game) => ({ ...game, modes: game.modes.filter(isSolo) }))
      .filter(({ modes }) => modes.length);
  }

  /** @param {string} id */
  find(id) {
    return this.games.find((game) => game.id === id);
  }

  /** @param {string} id */
  findSolo(id) {
    const game = this.solo.find((game) => game.id === id);
    if (game) return game;
    const shared = this.find(id);
    const message = shared
      ? `${shared.name} takes several players, and has no scores. Find it under Play together.`
      : "This server has no such game.";
    throw new Refused({ message });
  }

  /**
   * What to call a run's game, mode and map, even if the server no longer has them.
   * @param {Message} run
   */
  names(run) {
    const game = this.find(run.game);
    const name = (/** @type {Message[] | undefined} */ choices, /** @type {string} */ id) =>
      choices?.find((choice) => choice.id === id)?.name ?? titled(id ?? "");
    return {
      game: name(this.games, run.game),
      mode: name(game?.modes, run.mode),
      map: run.map_name ?? name(game?.maps, run.map),
    };
  }

  /** @param {Message} run */
  describe(run) {
    const { game, map, mode } = this.names(run);
    return [game, map, mode].filter(Boolean).join(" · ");
  }
}
