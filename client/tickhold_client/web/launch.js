/** Starting runs. */
/** @import {Client} from "./protocol/client.js" */
/** @import {Message} from "./protocol/types.js" */
import { requireAccount } from "./account.js";
import { go, route } from "./routes.js";
import { confirm } from "./ui/dialog.js";

/** @type {{run: string, setup: Message, warnings: string[]} | undefined} */
let latest;

/**
 * How a run was started and what the server said of its map, if this page has just started it.
 * @param {string} run
 */
export const launched = (run) => (latest?.run === run ? latest : undefined);

/**
 * @param {Client} client
 * @param {Message} setup The fields of `new`.
 */
export async function launch(client, setup) {
  if (!setup.practice && !(await requireAccount(client))) return;
  const { run, warnings } = await client.attach("new", { ...setup, paused: true });
  latest = { run, setup, warnings: warnings ?? [] };
  go(route("play", run));
}

/**
 * @param {Client} client
 * @param {Message} game
 */
export async function launchDaily(client, game) {
  const agreed = await confirm({
    title: `Today's ${game.name}`,
    text:
      `Everybody gets the same world on ${game.daily.date}, and one attempt. Finish before ` +
      "midnight UTC to be ranked. Abandoning or deleting the run gives no second try.",
    yes: "Start",
  });
  if (agreed) await launch(client, { game: game.id, daily: true });
}

/**
 * Why a setup's run would not be ranked. Empty if it would.
 * @param {Message} game
 * @param {Message} setup Its `options` hold only what differs from the defaults.
 */
export function unrankedBecause(game, setup) {
  const ordinary = game.ranked_options ?? [];
  return [
    setup.practice && "it is practice",
    setup.map_text !== undefined && "the map is your own",
    setup.seed !== undefined && "you chose the seed",
    Object.keys(setup.options ?? {}).some((name) => !ordinary.includes(name)) &&
      "you changed an option",
  ].filter(Boolean);
}
