/** @import {ScreenContext} from "../main.js" */
/** @import {Message} from "../protocol/types.js" */
import { route } from "../routes.js";
import { confirm } from "../ui/dialog.js";
import { badge, h } from "../ui/dom.js";
import { ago, shown } from "../ui/text.js";
import { report } from "../ui/toast.js";

/** @param {ScreenContext} context */
export async function runsScreen(context) {
  const { client } = context;
  const empty = client.account
    ? "No runs yet."
    : "Start a game or sign in, and your runs are here.";
  const list = h("ul.rows", { "data-empty": empty });
  const more = h("button", { hidden: true, onclick: () => load().catch(report) }, "Show more");
  /** @type {string | undefined} */
  let before;

  async function load() {
    more.hidden = true;
    const { runs, next } = await client.request("runs", { before });
    list.append(...runs.map((/** @type {Message} */ run) => runRow(context, run)));
    before = next;
    more.hidden = !next;
  }

  if (client.account) await load();
  return h("section.page", {}, h("h1", {}, "My runs"), list, more);
}

/**
 * @param {ScreenContext} context
 * @param {Message} run
 * @returns {HTMLElement}
 */
function runRow(context, run) {
  const { client, catalogue } = context;
  const playing = run.status === "playing";

  async function togglePrivacy() {
    await client.request("privacy", { run: run.run, private: !run.private });
    row.replaceWith(runRow(context, { ...run, private: !run.private }));
  }

  async function remove() {
    const text = `${catalogue.describe(run)}: ${run.summary}. Its save and its replay go for good.`;
    if (!(await confirm({ title: "Delete this run?", text, yes: "Delete", danger: true }))) return;
    await client.request("delete", { run: run.run });
    row.remove();
  }

  const score = run.score === undefined ? "" : ` · score ${shown(run.score)}`;
  const row = h(
    "li",
    {},
    h(
      "div",
      {},
      h("strong", {}, catalogue.describe(run)),
      !playing && badge(run.status, run.status === "won" ? "good" : "bad"),
      run.daily && badge(`daily ${run.daily}`),
      run.ranked === false && badge("unranked"),
      run.private && badge("private"),
      h("p.muted", {}, `${run.summary}${score} · ${ago(run.saved_at)}`),
    ),
    h(
      "div.buttons",
      {},
      playing && h("a.button.primary", { href: route("play", run.run) }, "Continue"),
      h("a.button", { href: route("replay", run.run) }, "Replay"),
      h(
        "button.quiet",
        { onclick: () => togglePrivacy().catch(report) },
        run.private ? "Make public" : "Make private",
      ),
      h("button.quiet", { onclick: () => remove().catch(report) }, "Delete"),
    ),
  );
  return row;
}
