/** The run's header, and the menu behind it. */
/** @import {Part, Play} from "./play.js" */
import { go, route } from "../routes.js";
import { choose, confirm, share } from "../ui/dialog.js";
import { badge, h, keycap, reconcile } from "../ui/dom.js";
import { report } from "../ui/toast.js";
import { showHelp } from "./help.js";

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
      about.ranked === false && ["unranked"],
      about.private && ["private"],
      spectators > 0 && [`${spectators} watching`, "good"],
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
    !play.practice && !about.private && { label: "Share a link", choose: () => shareRun(play) },
    mine && {
      label: about.private ? "Make public" : "Make private",
      choose: () => togglePrivacy(play),
    },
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
function exit({ client }) {
  // Before the menu closes, or a running world would tick once more.
  client.leave().catch(report);
  go("#/");
}

/** @param {Play} play */
function shareRun({ run, range, view }) {
  const id = run.about.run;
  if (range) return share("Share this moment", route("replay", id, { at: run.seq }));
  if (view.status !== "playing") return share("Share the replay", route("replay", id));
  return share("Let others watch", route("watch", id));
}

/** @param {Play} play */
async function togglePrivacy(play) {
  const { about } = play.run;
  await play.client.request("privacy", { run: about.run, private: !about.private });
  about.private = !about.private;
  play.redraw();
}

/** @param {Play} play */
async function abandon({ client, run }) {
  const agreed = await confirm({
    title: "Abandon this run?",
    text:
      "It ends as a loss, with the score that it has now. To carry on later, exit to the " +
      "main menu instead.",
    yes: "Abandon",
    danger: true,
  });
  if (agreed) await client.request("abandon", { run: run.about.run });
}
