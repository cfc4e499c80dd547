/** @import {ScreenContext} from "../main.js" */
/** @import {Client} from "../client.js" */
/** @import {Fields} from "../protocol/api.js" */
/** @import {Message} from "../types.js" */
import { route, setAddress } from "../routes.js";
import { badge, fill, h, table } from "../ui/dom.js";
import { paged } from "../ui/paging.js";
import { ago, shown } from "../ui/text.js";
import { report } from "../ui/toast.js";
import { boardFilters } from "./board-filters.js";

/** @param {ScreenContext} context */
export async function scoresScreen({ client, catalogue, id, query, signal }) {
  const game = catalogue.findSolo(id || catalogue.solo[0]?.id);
  const results = h("div.results");

  /** @param {Message} choice */
  const show = async (choice) => {
    const wanted = { game: game.id, ...choice };
    const reply = await client.request("scores", wanted);
    filters.showBoards(reply);
    fill(results, leaderboard(client, wanted, reply));
  };
  const filters = boardFilters(client, game, query, (choice) => {
    if (signal.aborted) return;
    setAddress(route("scores", game.id, choice));
    show(choice).catch(report);
  });
  const { daily, mode, map, board } = query;
  await show({ daily, mode, map, board });

  const tab = (/** @type {Message} */ each) => {
    const current = each.id === game.id;
    const marks = { "aria-current": current && "page", autofocus: each.id === id };
    return h("a", { href: route("scores", each.id), ...marks }, each.name);
  };
  return h(
    "section.page",
    {},
    h("h1", {}, "Scores"),
    h("nav.tabs", { "aria-label": "Games" }, catalogue.solo.map(tab)),
    filters.element,
    results,
  );
}

/**
 * A board, with the person's own row at its foot until a page holds it.
 * @param {Client} client
 * @param {Fields<"scores">} wanted
 * @param {Message} first The reply to them.
 */
function leaderboard(client, wanted, first) {
  if (!first.scores.length) return h("p.empty", {}, "No ranked run has ended on this board yet.");
  const { you, board } = first;
  const body = h("tbody");
  const foot = h("tfoot", {}, you && scoreRow(you, true));
  const pageOf = (/** @type {Message} */ { scores, next }) => {
    const isMine = (/** @type {Message} */ row) => row.player === you?.player;
    if (scores.some(isMine)) foot.remove();
    return { rows: scores.map((/** @type {Message} */ row) => scoreRow(row, isMine(row))), next };
  };
  const element = table(["Rank", "Player", "Score", "Ended", "Replay"], body);
  element.append(foot);
  const load = (/** @type {string | undefined} */ before) =>
    client.request("scores", { ...wanted, board, before }).then(pageOf);
  return [element, paged(body, pageOf(first), load)];
}

/**
 * @param {Message} row
 * @param {boolean} mine
 */
function scoreRow(row, mine) {
  const replay = row.hidden
    ? h("span.muted", {}, "hidden")
    : h("a", { href: route("replay", row.run) }, "Replay");
  return h(
    mine ? "tr.mine" : "tr",
    {},
    h("td", {}, shown(row.rank)),
    h(
      "th",
      { scope: "row" },
      h("bdi", {}, row.player),
      mine && badge("you", "warn"),
      row.status === "won" && badge("won", "good"),
    ),
    h("td.score", {}, shown(row.score)),
    h("td.muted", {}, ago(row.ended_at)),
    h("td", {}, replay),
  );
}
