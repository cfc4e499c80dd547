/** @import {ScreenContext} from "../main.js" */
/** @import {Message} from "../types.js" */
import { askForSeed, launchAgain } from "../launch.js";
import { hostAgain } from "../rooms/actions.js";
import { route } from "../routes.js";
import { confirm } from "../ui/dialog.js";
import { badge, fill, h } from "../ui/dom.js";
import { focusRow, paged } from "../ui/paging.js";
import { singly } from "../ui/presses.js";
import { ago, shown } from "../ui/text.js";

/** @param {ScreenContext} context */
export async function runsScreen(context) {
  const { client } = context;
  const empty = client.account
    ? "No runs yet."
    : "Start a game or sign in, and your runs are here.";
  const list = h("ul.rows", { "data-empty": empty });
  /** @param {string} [before] */
  const load = async (before) => {
    const { runs, next } = await client.request("runs", { before });
    return { rows: runs.map((/** @type {Message} */ run) => runRow(context, run)), next };
  };
  const more = client.account && paged(list, await load(), load);
  return h("section.page", {}, h("h1", {}, "My runs"), list, more);
}

/**
 * @param {ScreenContext} context
 * @param {Message} run
 * @returns {HTMLElement}
 */
function runRow({ client, catalogue }, run) {
  const playing = run.status === "playing";
  const shared = run.seat !== undefined;
  const title = catalogue.describe(run);

  function showPrivacy() {
    privateBadge.hidden = !run.private;
    fill(privacy, run.private ? "Make public" : "Make private");
  }

  async function togglePrivacy() {
    await client.request("privacy", { run: run.run, private: !run.private });
    run.private = !run.private;
    showPrivacy();
  }

  async function retry() {
    const seed = await askForSeed("Play this again?", `${title}.`);
    if (seed) await launchAgain(client, run, seed);
  }

  async function remove() {
    const cost = shared
      ? `${playing ? "You resign, and it" : "It"} leaves your list. The other players keep it.`
      : "Its save, its replay and its score go for good, from the leaderboards too." +
        (run.daily ? " That gives no second attempt at the daily." : "");
    const text = `${title}: ${run.summary}. ${cost}`;
    if (!(await confirm({ title: "Delete this run?", text, yes: "Delete", danger: true }))) return;
    await client.request("delete", { run: run.run });
    focusRow(row.nextElementSibling ?? row.previousElementSibling);
    row.remove();
  }

  const privateBadge = badge("private");
  const privacy = h("button.quiet.privacy", { onclick: singly(togglePrivacy) });
  const score = run.score === undefined ? "" : ` · score ${shown(run.score)}`;
  const row = h(
    "li",
    {},
    h(
      "div",
      {},
      h("strong", {}, title),
      !playing && badge(run.status, run.status === "won" ? "good" : "bad"),
      run.daily && badge(`daily ${run.daily}`),
      shared && badge("together", "info"),
      run.ranked === false && badge("unranked"),
      privateBadge,
      h("p.muted", {}, `${run.summary}${score} · ${ago(run.saved_at)}`),
    ),
    h(
      "div.buttons",
      {},
      playing && h("a.button.primary", { href: route("play", run.run) }, "Continue"),
      !playing && !run.daily && !shared && h("button", { onclick: singly(retry) }, "Retry"),
      !playing && shared && h("a.button", { href: hostAgain(run) }, "Host"),
      h("a.button", { href: route("replay", run.run) }, "Replay"),
      privacy,
      h("button.quiet", { onclick: singly(remove) }, "Delete"),
    ),
  );
  showPrivacy();
  return row;
}
