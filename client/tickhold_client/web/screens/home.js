/** @import {ScreenContext} from "../main.js" */
/** @import {Message} from "../protocol/types.js" */
import { addonFor } from "../games/addons.js";
import { launchDaily } from "../launch.js";
import { route } from "../routes.js";
import { h } from "../ui/dom.js";
import { ago } from "../ui/text.js";
import { report } from "../ui/toast.js";
import { liveList } from "./live.js";

const LIVE_ROWS = 5;
// The most that a server gives.
const SEARCH_ROWS = 200;
const PLAIN_THUMBNAIL = ["...........", ".....@.....", "..........."];

/** @param {ScreenContext} context */
export async function homeScreen(context) {
  const { client, catalogue } = context;
  const unfinished = client.account && (await latestUnfinished(client));
  return h(
    "section.page",
    {},
    h("h1", {}, "Pick a world"),
    h("p.lead", {}, "Every move is saved as you make it. Leave whenever you like."),
    unfinished && continueCard(context, unfinished),
    h(
      "div.games",
      {},
      catalogue.games.map((game) => gameCard(context, game)),
    ),
    h("h2", {}, "Playing now"),
    await liveList(context, LIVE_ROWS),
  );
}

/** @param {ScreenContext["client"]} client */
async function latestUnfinished(client) {
  let before;
  do {
    const { runs, next } = await client.request("runs", { before, limit: SEARCH_ROWS });
    const found = runs.find((/** @type {Message} */ run) => run.status === "playing");
    if (found) return found;
    before = next;
  } while (before);
}

/**
 * @param {ScreenContext} context
 * @param {Message} run
 */
function continueCard({ catalogue }, run) {
  return h(
    "div.card.continue",
    {},
    h(
      "div",
      {},
      h("strong", {}, catalogue.describe(run)),
      h("p.muted", {}, `${run.summary} · ${ago(run.saved_at)}`),
    ),
    h("a.button.primary", { href: route("play", run.run), autofocus: true }, "Continue"),
  );
}

/**
 * @param {ScreenContext} context
 * @param {Message} game
 */
function gameCard({ client }, game) {
  const daily = game.daily?.attempted
    ? h("a.button", { href: route("scores", game.id, { daily: game.daily.date }) }, "Daily scores")
    : h("button", { onclick: () => launchDaily(client, game).catch(report) }, "Daily");
  return h(
    "article.card.game",
    { "aria-label": game.name },
    thumbnail(game.id),
    h("h2", {}, game.name, h("small", {}, game.realtime ? "real time" : "turn by turn")),
    h("p.muted", {}, game.about),
    h(
      "div.buttons",
      {},
      h("a.button.primary", { href: route("new", game.id) }, "New game"),
      game.daily && daily,
    ),
  );
}

/** @param {string} game */
function thumbnail(game) {
  const { rows, colours } = addonFor(game).thumbnail ?? { rows: PLAIN_THUMBNAIL, colours: {} };
  const glyph = (/** @type {string} */ char) =>
    h("span", { "data-colour": char === "@" ? "bright_white" : (colours[char] ?? "grey") }, char);
  const lines = rows.map((row) => h("div", {}, [...row].map(glyph)));
  return h("div.thumbnail", { "aria-hidden": "true" }, lines);
}
