/** The run's header, and the menu behind it. */
/** @import {Part, Play} from "./play.js" */
import { askForSeed, launchAgain } from "../launch.js";
import { leaveRoom, roomAddress } from "../rooms/actions.js";
import { go } from "../routes.js";
import { choose, confirm } from "../ui/dialog.js";
import { h, keycap, showBadges } from "../ui/dom.js";
import { report } from "../ui/toast.js";
import { showHelp } from "./help.js";
import { shareRun } from "./share.js";

/** @type {(play: Play, chatButton?: HTMLElement) => Part} */
export function runHeader(play, chatButton) {
  const { game, map, mode } = play.catalogue.names(play.run.about);
  const { room } = play.match;
  const badges = h("span.badges");
  const element = h(
    "header.run-header",
    {},
    h("h1", {}, game),
    h("span.where", {}, h("bdi", {}, map), ` · ${mode} `, badges),
    h(
      "div.buttons",
      {},
      room && !play.owned && h("a.button", { href: roomAddress(room) }, "Room"),
      chatButton,
      h("button.quiet", { onclick: () => showHelp(play) }, "Help", keycap("?")),
      h("button", { onclick: () => showMenu(play) }, "Menu", keycap("Esc")),
    ),
  );
  const draw = () => {
    const { about, spectators } = play.run;
    const name = play.seats ? `${play.seats.length} players` : (about.player ?? "a player");
    const rows = [
      about.role === "spectator" && [`watching ${name}`, "info"],
      about.role === "replay" && [`replay of ${name}`, "info"],
      !play.clock.adjustable && !play.range && play.view.clock?.paused && ["paused", "warn"],
      about.daily && [`daily ${about.daily}`],
      !play.match.room && about.ranked === false && [play.practice ? "practice" : "unranked"],
      about.private && ["private"],
      play.attached && spectators > (play.owned ? 0 : 1) && [`${spectators} watching`, "good"],
    ];
    showBadges(badges, rows);
  };
  return { element, draw };
}

/** @param {Play} play */
export function showMenu(play) {
  const { about } = play.run;
  const mine = play.owned && play.attached && !play.practice;
  const { room } = play.match;
  const together = Boolean(room ?? play.seats);
  const entries = [
    room && !play.acting && { label: "Back to the room", choose: () => go(roomAddress(room)) },
    { label: "Exit to main menu", choose: () => exit(play) },
    { label: "Help", choose: () => showHelp(play) },
    { label: "Share a link", choose: () => shareRun(play) },
    mine && {
      label: about.private ? "Make public" : "Make private",
      choose: () => togglePrivacy(play),
    },
    play.acting && !about.daily && !together && { label: "Restart", choose: () => restart(play) },
    play.acting && !together && { label: "Abandon this run", choose: () => abandon(play) },
    play.acting && together && { label: "Resign", choose: () => resign(play) },
    room && { label: "Leave the room", choose: () => leaveRoom(play.client) },
  ];
  return play.clock.stoppedFor(async () => {
    const entry = await choose(
      "Menu",
      entries.flatMap((entry) => entry || []),
    );
    await Promise.resolve(entry?.choose()).catch(report);
  });
}

/** @param {Play} play */
async function exit({ practice, acting }) {
  const question = {
    title: "End this practice run?",
    text: "A practice run is not saved, so you cannot come back to it.",
    yes: "Exit",
    danger: true,
  };
  if (practice && acting && !(await confirm(question))) return;
  go("#/");
}

/** @param {Play} play */
function togglePrivacy({ client, run: { about } }) {
  return client.request("privacy", { run: about.run, private: !about.private });
}

/** @param {Play} play */
function costOfEnding({ practice, run }) {
  if (practice) return "It ends as a loss. Nothing of a practice run is saved.";
  return (
    "It ends as a loss, with the score that it has now. " +
    (run.about.daily ? "The daily has no second attempt. " : "") +
    "To carry on later, exit to the main menu instead."
  );
}

/** @param {Play} play */
export async function restart(play) {
  const seed = await askForSeed("Restart this run?", costOfEnding(play));
  if (!seed) return;
  await play.client.request("abandon", { run: play.run.about.run });
  await launchAgain(play.client, play.run.about, seed);
}

/** @param {Play} play */
async function resign({ client, run }) {
  const text = "You lose this match, and any others play on. You keep your place in the room.";
  if (await confirm({ title: "Resign?", text, yes: "Resign", danger: true })) {
    await client.request("abandon", { run: run.about.run });
  }
}

/** @param {Play} play */
async function abandon(play) {
  const text = costOfEnding(play);
  if (await confirm({ title: "Abandon this run?", text, yes: "Abandon", danger: true })) {
    await play.client.request("abandon", { run: play.run.about.run });
  }
}
