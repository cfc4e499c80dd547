/** What is shown, beside the final map, when a run has ended or been taken away. */
/** @import {Message} from "../types.js" */
/** @import {Part, Play} from "./play.js" */
import { launch, launchAgain } from "../launch.js";
import { mayHaveLevels } from "../progress.js";
import { ignoreFailure } from "../protocol/errors.js";
import { hostAgain } from "../rooms/actions.js";
import { go, route } from "../routes.js";
import { h, keycap, reconcile } from "../ui/dom.js";
import { singly } from "../ui/presses.js";
import { shown } from "../ui/text.js";
import { focusEnding, matchEnding, outcome } from "./match-ending.js";
import { levelChoices } from "./next-level.js";

/** @type {Record<string, string>} */
const WHY_DETACHED = {
  taken_over: "This run is now being played somewhere else.",
  left: "The player has left.",
  deleted: "This run has been deleted.",
  private: "The player has made this run private.",
  failed: "The server had to stop this run. What it had stored is safe.",
  full: "The server is full, and closed this practice run to make room for a saved one.",
  unauthorized: "You are no longer signed in.",
};

/** @type {(play: Play) => Part} */
export function ending(play) {
  const element = h("div.ending-place");
  const matchCard = matchEnding(play);
  const draw = () => {
    const { result, status } = play.view;
    const { room } = play.match;
    const inMatch = room && (result || !room.playing || rivalHasLeft(play));
    const rows = result ? [{ result, status }] : play.detached ? [{ reason: play.detached }] : [];
    reconcile(element, inMatch ? [{ inMatch: true }] : rows, (/** @type {Message} */ row) => {
      if (row.inMatch && matchCard) return matchCard.element;
      return row.result ? resultCard(play, row.result) : detachedCard(play, row.reason);
    });
    if (inMatch) matchCard?.draw();
  };
  return { element, draw };
}

/** @param {Play} play */
const rivalHasLeft = ({ owned, detached }) => !owned && Boolean(detached);

/**
 * @param {Play} play
 * @param {string} reason
 */
function detachedCard(play, reason) {
  const otherwise = play.practice
    ? "A practice run ends with its connection."
    : "This run is no longer available.";
  const again = play.owned ? "Play it here" : "Try again";
  const waiting = waitingNote(play);
  return h(
    "section.ending",
    { role: "alert" },
    h("div", {}, h("h2", {}, WHY_DETACHED[reason] ?? otherwise), waiting),
    h(
      "div.buttons",
      {},
      h("a.button.primary", { href: "#/" }, "Main menu"),
      reason !== "deleted" &&
        !waiting &&
        !play.practice &&
        h("button", { onclick: () => go(location.hash) }, again),
    ),
  );
}

/** @param {Play} play */
function waitingNote({ run: { about } }) {
  const player = h("bdi", {}, about.player);
  return about.role === "spectator" && h("p", {}, "Waiting for ", player, " to play on…");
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
    play.owned && !about.daily && !play.seats && nextRunButtons(play),
    play.owned && play.seats && h("a.button", { href: hostAgain(about) }, "Host a room"),
    about.ranked && h("a.button", { href: route("scores", about.game, board) }, "Scores"),
    play.owned && about.daily && h("a.button", { href: route("new", about.game) }, "Ordinary game"),
    !play.range && !play.practice && h("a.button", { href: route("replay", about.run) }, "Replay"),
    h("a.button", { href: "#/" }, "Main menu"),
  );
  if (play.owned) {
    buttons.firstElementChild.classList.add("primary");
    if (play.mayUndo) buttons.firstElementChild.after(undoButton(play));
    requestAnimationFrame(() => focusEnding(buttons.parentElement));
  }
  return h(
    "section.ending",
    { role: "alert", tabindex: -1, "data-status": status },
    h(
      "div",
      {},
      h("h2", {}, outcome(play)),
      h("p", {}, play.named(result.summary)),
      h("p.final-score", {}, "Score ", h("strong", {}, shown(result.score))),
      result.seed && h("p.seed", {}, "Seed ", h("code", {}, result.seed)),
      play.owned &&
        about.daily &&
        h("p.muted", {}, `That was your one attempt for ${about.daily}.`),
      waitingNote(play),
    ),
    play.view.breakdown && breakdown(play.view.breakdown),
    buttons,
  );
}

/** @param {Play} play */
function undoButton({ client, input }) {
  return h("button", { onclick: () => input.enqueue(() => client.undo()) }, "Undo", keycap("u"));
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
 * Buttons for the next map or level after a win, and for the same one again.
 * @param {Play} play
 */
function nextRunButtons({ client, catalogue, practice, run: { about }, view }) {
  const maps = catalogue.find(about.game)?.maps ?? [];
  const index = maps.findIndex((/** @type {Message} */ map) => map.id === about.map);
  const next = view.status === "won" && index >= 0 && maps[index + 1];
  const start = singly((/** @type {() => Promise<void>} */ launcher) => launcher());
  /** @type {(key: string, text: string, launcher: () => Promise<void>) => Element} */
  const button = (key, text, launcher) =>
    h("button", { "data-key": key, onclick: () => start(launcher) }, text, keycap(key));
  const { game, mode } = about;
  const launchNext = () =>
    launch(client, { game, mode, map: next.id, private: about.private, practice });
  const again = view.status === "won" ? "Play again" : "Retry";
  const retry = button("r", again, () => launchAgain(client, about, "new"));
  const offerLevels = async () => {
    const choices = await levelChoices(client, about, view.status === "won");
    for (const choice of choices) {
      const added = button(...choice);
      retry.before(added);
      if (choice[0] === "n") for (const each of [added, retry]) each.classList.toggle("primary");
    }
  };
  if (!next && mayHaveLevels(catalogue.find(game), about.map)) offerLevels().catch(ignoreFailure);
  return [
    next && button("n", `Next: ${next.name}`, launchNext),
    retry,
    button("R", practice ? "Same seed" : "Same seed, unranked", () =>
      launchAgain(client, about, "same"),
    ),
  ];
}
