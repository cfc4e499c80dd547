/** The run's header, and the menu behind it. */
/** @import {Part, Play} from "./play.js" */
import { askForSeed, launchAgain } from "../launch.js";
import { go } from "../routes.js";
import { choose, confirm } from "../ui/dialog.js";
import { badge, h, keycap, reconcile } from "../ui/dom.js";
import { report } from "../ui/toast.js";
import { showHelp } from "./help.js";
import { shareRun } from "./share.js";

/** @type {(play: Play) => Part} */
export function runHeader(play) {
  const { game, map, mode } = play.catalogue.names(play.run.about);
  const badges = h("span.badges");
  const element = h(
    "header.run-header",
    {},
    h("h1", {}, game),
    h("span.where", {}, h("bdi", {}, map), ` · ${mode} `, badges),
    h(
      "div.buttons",
      {},
      h("button.quiet", { onclick: () => showHelp(play) }, "Help", keycap("?")),
      h("button", { onclick: () => showMenu(play) }, "Menu", keycap("Esc")),
    ),
  );
  const draw = () => {
    const { about, spectators } = play.run;
    const name = about.player ?? "a player";
    const rows = [
      about.role === "spectator" && [`watching ${name}`, "info"],
      about.role === "replay" && [`replay of ${name}`, "info"],
      !play.clock.adjustable && !play.range && play.view.clock?.paused && ["paused", "warn"],
      about.daily && [`daily ${about.daily}`],
      about.ranked === false && [play.practice ? "practice" : "unranked"],
      about.private && ["private"],
      play.attached && spectators > (play.owned ? 0 : 1) && [`${spectators} watching`, "good"],
    ];
    reconcile(badges, rows.filter(Boolean), ([text, tone]) => badge(text, tone));
  };
  return { element, draw };
}

/** @param {Play} play */
export function showMenu(play) {
  const { about } = play.run;
  const mine = play.owned && play.attached && !play.practice;
  const entries = [
    { label: "Exit to main menu", choose: () => exit(play) },
    { label: "Help", choose: () => showHelp(play) },
    { label: "Share a link", choose: () => shareRun(play) },
    mine && {
      label: about.private ? "Make public" : "Make private",
      choose: () => togglePrivacy(play),
    },
    play.acting && !about.daily && { label: "Restart", choose: () => restart(play) },
    play.acting && { label: "Abandon this run", choose: () => abandon(play) },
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
async function exit({ client, practice, acting }) {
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
async function restart(play) {
  const seed = await askForSeed("Restart this run?", costOfEnding(play));
  if (!seed) return;
  await play.client.request("abandon", { run: play.run.about.run });
  await launchAgain(play.client, play.run.about, seed);
}

/** @param {Play} play */
async function abandon(play) {
  const text = costOfEnding(play);
  if (await confirm({ title: "Abandon this run?", text, yes: "Abandon", danger: true })) {
    await play.client.request("abandon", { run: play.run.about.run });
  }
}
