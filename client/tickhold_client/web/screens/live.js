/** @import {ScreenContext} from "../main.js" */
/** @import {Message} from "../protocol/types.js" */
import { ignoreFailure } from "../protocol/errors.js";
import { route } from "../routes.js";
import { badge, h, reconcile } from "../ui/dom.js";
import { report } from "../ui/toast.js";

const REFRESH_MILLISECONDS = 3000;
const PAGE = 50;

/** @param {ScreenContext} context */
export async function liveScreen(context) {
  return h(
    "section.page",
    {},
    h("h1", {}, "Live"),
    h("p.lead", {}, "Runs being played on this server. You see just what their players see."),
    await liveList(context, PAGE),
  );
}

/**
 * The runs being played, kept current while the screen is shown.
 * @param {ScreenContext} context
 * @param {number} limit Rows a page.
 */
export async function liveList(context, limit) {
  const { client, signal } = context;
  const list = h("ul.rows", { "data-empty": "Nobody is playing just now." });
  const more = h("button", { onclick: () => refresh(++pages).catch(report) }, "Show more");
  let pages = 1;

  /** @param {number} count */
  async function refresh(count) {
    const runs = [];
    let before;
    do {
      const page = await client.request("live", { limit, before });
      runs.push(...page.runs);
      before = page.next;
    } while (before && --count > 0);
    reconcile(list, runs, (run) => liveRow(context, run));
    more.hidden = !before;
  }

  await refresh(pages);
  const timer = setInterval(() => {
    if (signal.aborted) clearInterval(timer);
    else if (client.online && !document.hidden) refresh(pages).catch(ignoreFailure);
  }, REFRESH_MILLISECONDS);
  return h("div", {}, list, more);
}

/**
 * @param {ScreenContext} context
 * @param {Message} run
 */
function liveRow({ catalogue }, run) {
  return h(
    "li",
    {},
    h(
      "div",
      {},
      h("strong", {}, h("bdi", {}, run.player)),
      run.spectators > 0 && badge(`${run.spectators} watching`, "good"),
      h("p.muted", {}, `${catalogue.describe(run)} · ${run.summary}`),
    ),
    h("a.button", { href: route("watch", run.run) }, "Watch"),
  );
}
