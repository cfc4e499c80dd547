/** What is shown, beside the final map, when a run has ended or been taken away. */
/** @import {Message} from "../protocol/types.js" */
/** @import {Part, Play} from "./play.js" */
import { launch, launched } from "../launch.js";
import { go, route } from "../routes.js";
import { h, keycap, reconcile } from "../ui/dom.js";
import { shown } from "../ui/text.js";
import { report } from "../ui/toast.js";

/** @type {Record<string, string>} */
const WHY_DETACHED = {
  taken_over: "This run is now being played somewhere else.",
  left: "The player has left.",
  deleted: "This run has been deleted.",
  private: "The player has made this run private.",
  failed: "The server had to stop this run. What it had stored is safe.",
  unauthorized: "You are no longer signed in.",
};

/** @type {(play: Play) => Part} */
export function ending(play) {
  const element = h("div.ending-place");
  const draw = () => {
    const { result, status } = play.view;
    const rows = result ? [{ result, status }] : play.detached ? [{ reason: play.detached }] : [];
    reconcile(element, rows, (/** @type {Message} */ row) =>
      row.result ? resultCard(play, row.result) : detachedCard(play, row.reason),
    );
  };
  return { element, draw };
}

/**
 * @param {Play} play
 * @param {string} reason
 */
function detachedCard(play, reason) {
  const otherwise = play.practice
    ? "A practice run ends with its connection."
    : "This run is no longer available.";
  const again = play.owned ? "Play it here" : "Try again";
  return h(
    "section.ending",
    { role: "alert" },
    h("h2", {}, WHY_DETACHED[reason] ?? otherwise),
    h(
      "div.buttons",
      {},
      h("a.button.primary", { href: "#/" }, "Main menu"),
      reason !== "deleted" &&
        !play.practice &&
        h("button", { onclick: () => go(location.hash) }, again),
    ),
  );
}

/**
 * @param {Play} play
 * @param {Message} result
 */
function resultCard(play, result) {
  const { about } = play.run;
  const { status } = play.view;
  const board = about.daily ? { daily: about.daily } : { mode: about.mode, map: about.map };
  const buttons = h(
    "div.buttons",
    {},
    play.owned && nextRunButtons(play),
    !play.range && !play.practice && h("a.button", { href: route("replay", about.run) }, "Replay"),
    about.ranked && h("a.button", { href: route("scores", about.game, board) }, "Scores"),
    h("a.button", { href: "#/" }, "Main menu"),
  );
  if (play.owned) {
    buttons.firstElementChild.classList.add("primary");
    // Not a button: the Space or Enter that ended the run may well be pressed once more.
    requestAnimationFrame(() => buttons.parentElement.focus());
  }
  return h(
    "section.ending",
    { role: "alert", tabindex: -1, "data-status": status },
    h(
      "div",
      {},
      h("h2", {}, status === "won" ? "Victory" : "Defeat"),
      h("p", {}, result.summary),
      h("p.final-score", {}, "Score ", h("strong", {}, shown(result.score))),
      result.seed && h("p.seed", {}, "Seed ", h("code", {}, result.seed)),
    ),
    play.view.breakdown && breakdown(play.view.breakdown),
    buttons,
  );
}

/** @param {Message[]} parts How the score adds up. */
function breakdown(parts) {
  const row = (/** @type {Message} */ { label, count, each, points }) =>
    h(
      "tr",
      {},
      h("th", { scope: "row" }, label),
      h("td", {}, `${shown(count)} × ${shown(each)}`),
      h("td", {}, shown(points)),
    );
  return h(
    "table.breakdown",
    { "aria-label": "Score" },
    h("tbody", {}, parts.filter(({ count }) => count).map(row)),
  );
}

/**
 * Buttons for the next map after a win, and for the same one again.
 * @param {Play} play
 */
function nextRunButtons({ client, catalogue, run: { about }, view }) {
  const game = catalogue.find(about.game);
  const maps = game?.maps ?? [];
  const index = maps.findIndex((/** @type {Message} */ map) => map.id === about.map);
  const next = view.status === "won" && index >= 0 && maps[index + 1];
  const known = about.daily ? undefined : launched(about.run)?.setup;
  const kept = { game: about.game, mode: about.mode, private: about.private && !about.daily };
  /** @type {(key: string, text: string, setup: Message) => Element} */
  const button = (key, text, setup) =>
    h(
      "button",
      { "data-key": key, onclick: () => launch(client, setup).catch(report) },
      text,
      keycap(key),
    );
  const again = view.status === "won" ? "Play again" : "Retry";
  // Only the page that started a run knows its seed, its options and its map file.
  const plain = about.ranked && !about.daily && index >= 0 && !game.ranked_options?.length;
  const same = known ?? (plain && { ...kept, map: about.map });
  const query = { mode: about.mode, map: about.map, ...(kept.private && { private: "yes" }) };
  const form = route("new", about.game, query);
  return [
    next && button("n", `Next: ${next.name}`, { ...kept, map: next.id, practice: known?.practice }),
    same
      ? button("r", about.ranked ? again : `${again}, unranked`, same)
      : h("a.button", { href: form, "data-key": "r" }, `${again}…`, keycap("r")),
  ];
}
