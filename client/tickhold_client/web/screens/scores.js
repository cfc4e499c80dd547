/** @import {ScreenContext} from "../main.js" */
/** @import {Message} from "../protocol/types.js" */
import { Refused } from "../protocol/errors.js";
import { go, route } from "../routes.js";
import { badge, field, h, table } from "../ui/dom.js";
import { ago, shown } from "../ui/text.js";

/** @param {ScreenContext} context */
export async function scoresScreen({ client, catalogue, id, query }) {
  const game = id ? catalogue.find(id) : catalogue.games[0];
  if (!game) throw new Refused({ message: "This server has no such game." });
  const { daily, mode, map, board } = query;
  const reply = await client.request("scores", { game: game.id, daily, mode, map, board });
  const rows = reply.scores.map((/** @type {Message} */ row) =>
    scoreRow(row, client.account?.name),
  );
  const tab = (/** @type {Message} */ { id, name }) =>
    h("a", { href: route("scores", id), "aria-current": id === game.id && "page" }, name);
  return h(
    "section.page",
    {},
    h("h1", {}, "Scores"),
    h("nav.tabs", { "aria-label": "Games" }, catalogue.games.map(tab)),
    h("div.filters", {}, filters(game, query, reply)),
    rows.length
      ? table(["Rank", "Player", "Score", "Ended", "Replay"], h("tbody", {}, rows))
      : h("p.empty", {}, "No ranked run has ended on this board yet."),
  );
}

/**
 * The controls that pick a board. Each change is a new address, so that a board can be shared.
 * @param {Message} game
 * @param {Record<string, string>} query
 * @param {Message} reply
 */
function filters(game, query, { board, boards = [] }) {
  /** @param {string} name */
  const changer = (name) => (/** @type {any} */ event) => {
    const kept = name === "daily" ? {} : { mode: query.mode, map: query.map };
    go(route("scores", game.id, { ...kept, [name]: event.target.value }));
  };
  /** @type {(name: string, choices: Message[], chosen?: string) => Element} */
  const select = (name, choices, chosen = query[name]) =>
    h(
      "select",
      { onchange: changer(name) },
      choices.map(({ id, name }) => h("option", { value: id, selected: id === chosen }, name)),
    );
  const today = game.daily?.date;
  const kinds = [
    { id: "", name: "All time" },
    { id: query.daily ?? today, name: "Daily challenge" },
  ];
  const kind = today && field("Board", select("daily", kinds));
  if (query.daily) {
    const day = { type: "date", value: query.daily, max: today, onchange: changer("daily") };
    return [kind, field("Day (UTC)", h("input", day))];
  }
  const versions = boards.map((/** @type {Message} */ { board, current }) => ({
    id: board,
    name: current ? "Current" : `Earlier (${board})`,
  }));
  return [
    kind,
    field("Mode", select("mode", game.modes)),
    field("Map", select("map", game.maps)),
    boards.some((/** @type {Message} */ { current }) => !current) &&
      field("Rules and map version", select("board", versions, board)),
  ];
}

/**
 * @param {Message} row
 * @param {string | undefined} me
 */
function scoreRow(row, me) {
  const replay = row.hidden
    ? h("span.muted", {}, "hidden")
    : h("a", { href: route("replay", row.run) }, "Replay");
  return h(
    row.player === me ? "tr.mine" : "tr",
    {},
    h("td", {}, shown(row.rank)),
    h(
      "th",
      { scope: "row" },
      h("bdi", {}, row.player),
      row.status === "won" && badge("won", "good"),
    ),
    h("td.score", {}, shown(row.score)),
    h("td.muted", {}, ago(row.ended_at)),
    h("td", {}, replay),
  );
}
