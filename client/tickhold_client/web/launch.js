/** Starting runs. */
/** @import {Client} from "./client.js" */
/** @import {Message} from "./types.js" */
import { currentDaily } from "./catalogue.js";
import { go, route } from "./routes.js";
import { requireAccount } from "./sign-in.js";
import { cancelButton, confirm, openDialog } from "./ui/dialog.js";
import { h, keycap } from "./ui/dom.js";

/** @typedef {"new" | "same"} Seed */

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
  go(route("play", run, { practice: setup.practice ? "yes" : undefined }));
}

/**
 * Starts a run with the same game, mode, map, options and privacy as one that has ended.
 * @param {Client} client
 * @param {Message} run A row of `runs`, or a snapshot's fields.
 * @param {Seed} seed
 */
export function launchAgain(client, run, seed) {
  const setup = launched(run.run)?.setup;
  // `again` knows a practice run only while it is attached, and a lost connection ends that.
  if (setup?.practice) {
    const same = client.run?.view.result?.seed;
    return launch(client, { ...setup, seed: seed === "same" ? same : undefined });
  }
  return launch(client, { again: run.run, same_seed: seed === "same", private: run.private });
}

/**
 * Starts another level of a run's map file.
 * @param {Client} client
 * @param {Message} run A snapshot's fields.
 * @param {number} level
 */
export function launchLevel(client, run, level) {
  const setup = launched(run.run)?.setup;
  if (setup?.practice) return launch(client, { ...setup, options: { ...setup.options, level } });
  return launch(client, { again: run.run, level, private: run.private });
}

/**
 * @param {string} title
 * @param {string} text
 * @returns {Promise<Seed | undefined>}
 */
export function askForSeed(title, text) {
  return openDialog(title, (answer) => {
    /** @type {(seed: Seed, key: string, label: string) => Element} */
    const button = (seed, key, label) =>
      h("button", { onclick: () => answer(seed), "data-key": key }, label, keycap(key));
    return [
      h("p", {}, text),
      h("p.muted", {}, "With the same seed, chance falls the same way, so the run is unranked."),
      h(
        "div.buttons",
        {},
        cancelButton(answer),
        button("same", "R", "Same seed"),
        button("new", "r", "New seed"),
      ),
    ];
  });
}

/**
 * @param {Client} client
 * @param {Message} game
 */
export async function launchDaily(client, game) {
  const { date } = await currentDaily(client, game.id);
  const agreed = await confirm({
    title: `Today's ${game.name}`,
    text:
      `Everybody gets the same world on ${date}, and one attempt. Finish before ` +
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
  const map = game.maps.find((/** @type {Message} */ { id }) => id === setup.map);
  const isChange = (/** @type {string} */ name) =>
    !ordinary.includes(name) && !(game.levels && name === "level");
  return [
    setup.practice && "it is practice",
    setup.map_text !== undefined && "the map is your own",
    map?.levels && "the map is a collection of levels",
    setup.seed !== undefined && "you chose the seed",
    Object.keys(setup.options ?? {}).some(isChange) && "you changed an option",
  ].filter(Boolean);
}
