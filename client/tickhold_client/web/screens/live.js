/** @import {ScreenContext} from "../main.js" */
/** @import {Message} from "../types.js" */
import { withNames } from "../rooms/seats.js";
import { route } from "../routes.js";
import { badge, fill, h } from "../ui/dom.js";
import { listed } from "../ui/text.js";
import { polledList } from "./polled-list.js";

const PAGE = 50;

/** @param {ScreenContext} context */
export async function liveScreen(context) {
  return h(
    "section.page",
    {},
    h("h1", {}, "Live"),
    h("p.lead", {}, "Runs being played on this server. You see no more than their players do."),
    await liveList(context, PAGE),
  );
}

/**
 * The runs being played.
 * @param {ScreenContext} context
 * @param {number} limit Rows a page.
 */
export function liveList(context, limit) {
  return polledList(context, {
    empty: "Nobody is playing just now.",
    id: "run",
    async load(before) {
      const { runs, next } = await context.client.request("live", { limit, before });
      return { rows: runs, next };
    },
    build: (run) => liveRow(context, run),
  });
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
      h("strong", {}, h("bdi", {}, listed(run.players ?? [run.player]))),
      latest ? run.spectators > 0 && badge(`${run.spectators} watching`, "good") : badge("away"),
      h("p.muted", {}, catalogue.describe(run)),
      h(
        "p.muted",
        {},
        withNames(run.summary, (seat) => run.players?.[seat]),
      ),
    );
  };
  return { element: h("li.live", {}, text, watch), update };
}
