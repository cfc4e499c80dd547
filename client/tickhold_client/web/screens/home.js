/** @import {ScreenContext} from "../main.js" */
/** @import {Message} from "../types.js" */
import { isGuest } from "../account.js";
import { loadCatalogue } from "../catalogue.js";
import { findRun } from "../find-run.js";
import { addonFor } from "../games/addons.js";
import { launchDaily } from "../launch.js";
import { route } from "../routes.js";
import { h, reconcile } from "../ui/dom.js";
import { singly } from "../ui/presses.js";
import { ago } from "../ui/text.js";
import { liveList } from "./live.js";
import { poll } from "./polling.js";

const LIVE_ROWS = 5;
// The server's day counts, not this machine's, and another client may use up the attempt.
const DAILY_REFRESH_SECONDS = 15;
const PLAIN_THUMBNAIL = ["...........", ".....@.....", "..........."];

/** @param {ScreenContext} context */
export async function homeScreen(context) {
  const { client, catalogue } = context;
  const unfinished = client.account && (await findRun(client, (run) => run.status === "playing"));
  const cards = h("div.games");
  const showGames = (/** @type {{solo: Message[]}} */ { solo }) =>
    reconcile(cards, solo, (game) => gameCard(context, game));
  showGames(catalogue);
  poll(context, DAILY_REFRESH_SECONDS, () => loadCatalogue(client).then(showGames));
  return h(
    "section.page",
    {},
    h("h1", {}, "Pick a world"),
    h("p.lead", {}, "Every move is saved as you make it. Leave whenever you like."),
    unfinished && continueCard(context, unfinished),
    cards,
    client.hasRooms &&
      h(
        "div.card.prompt",
        {},
        h("p.muted", {}, "Race your friends, or share one world with them."),
        h("a.button.primary", { href: route("together") }, "Play together"),
      ),
    isGuest(client) &&
      h(
        "div.card.prompt",
        {},
        h("p.muted", {}, "You are playing as a guest. Your runs and scores stay with you."),
        h("a.button", { href: route("account") }, "Take a name"),
      ),
    h("h2", {}, "Playing now"),
    await liveList(context, LIVE_ROWS),
  );
}

/**
 * @param {ScreenContext} context
 * @param {Message} run
 */
function continueCard({ catalogue }, run) {
  return h(
    "div.card.prompt.continue",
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
    : h("button", { onclick: singly(() => launchDaily(client, game)) }, "Daily");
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
