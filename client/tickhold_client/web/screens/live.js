/** @import {ScreenContext} from "../main.js" */
/** @import {Message} from "../protocol/types.js" */
import { route } from "../routes.js";
import { badge, fill, h } from "../ui/dom.js";
import { focusRow } from "../ui/paging.js";
import { singly } from "../ui/presses.js";
import { poll } from "./polling.js";

const REFRESH_SECONDS = 3;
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
 * The runs being played, kept current while the screen is shown. Rows keep their order, new ones
 * join at the end, and none goes while the pointer or the focus is in the list.
 * @param {ScreenContext} context
 * @param {number} limit Rows a page.
 */
export async function liveList(context, limit) {
  const list = h("ul.rows", { "data-empty": "Nobody is playing just now." });
  /** @type {Map<string, ReturnType<typeof liveRow>>} */
  const rows = new Map();
  let pages = 1;

  async function refresh() {
    const { runs, next } = await livePages(context, limit, pages);
    for (const [id, run] of runs) {
      if (rows.has(id)) continue;
      const row = liveRow(context, run);
      rows.set(id, row);
      list.append(row.element);
    }
    const inUse = list.matches(":hover, :focus-within");
    for (const [id, row] of rows) {
      row.update(runs.get(id));
      if (runs.has(id) || inUse) continue;
      row.element.remove();
      rows.delete(id);
    }
    more.hidden = !next;
  }

  const onclick = singly(async () => {
    const count = rows.size;
    pages++;
    await refresh();
    focusRow(list.children[count]);
  });
  const more = h("button", { onclick }, "Show more");
  await refresh();
  poll(context, REFRESH_SECONDS, refresh);
  return h("div", {}, list, more);
}

/**
 * @param {ScreenContext} context
 * @param {number} limit
 * @param {number} pages
 */
async function livePages({ client }, limit, pages) {
  /** @type {Map<string, Message>} */
  const runs = new Map();
  let next;
  do {
    const page = await client.request("live", { limit, before: next });
    for (const run of page.runs) runs.set(run.run, run);
    next = page.next;
  } while (next && --pages > 0);
  return { runs, next };
}

/**
 * @param {ScreenContext} context
 * @param {Message} run
 */
function liveRow({ catalogue }, run) {
  const text = h("div");
  const watch = h("a.button", { href: route("watch", run.run, { player: run.player }) }, "Watch");
  /** @param {Message | undefined} latest Undefined if the run is no longer listed. */
  const update = (latest) => {
    run = latest ?? run;
    fill(
      text,
      h("strong", {}, h("bdi", {}, run.player)),
      latest ? run.spectators > 0 && badge(`${run.spectators} watching`, "good") : badge("away"),
      h("p.muted", {}, catalogue.describe(run)),
      h("p.muted", {}, run.summary),
    );
  };
  return { element: h("li.live", {}, text, watch), update };
}
