/** The controls that pick a leaderboard. They are made once, so that they keep the focus. */
/** @import {Client} from "../client.js" */
/** @import {Message} from "../types.js" */
import { currentDaily } from "../catalogue.js";
import { field, fill, h } from "../ui/dom.js";
import { report } from "../ui/toast.js";

const KINDS = [
  { id: "", name: "All time" },
  { id: "daily", name: "Daily challenge" },
];

/** @type {(choices: Message[], chosen?: string) => Element[]} */
const options = (choices, chosen) =>
  choices.map(({ id, name }) => h("option", { value: id, selected: id === chosen }, name));

/** @param {Message} game */
const rankedMaps = (game) => game.maps.filter((/** @type {Message} */ map) => !map.levels);

/**
 * @param {Client} client
 * @param {Message} game
 * @param {Record<string, string>} query
 * @param {(choice: Record<string, string | undefined>) => void} changed Gets fields of `scores`.
 */
export function boardFilters(client, game, query, changed) {
  const kind = h("select", {}, options(KINDS, query.daily && "daily"));
  const day = h("input", { type: "date", value: query.daily });
  const mode = h("select", {}, options(game.modes, query.mode));
  const map = h("select", {}, options(rankedMaps(game), query.map));
  const version = h("select");
  const element = h(
    "div.filters",
    { onchange: (/** @type {Event} */ event) => change(event.target).catch(report) },
    game.daily && field("Board", kind),
    field("Day (UTC)", day),
    field("Mode", mode),
    field("Map", map),
    field("Rules and map version", version),
  );

  function showFields() {
    day.parentElement.hidden = !kind.value;
    mode.parentElement.hidden = map.parentElement.hidden = Boolean(kind.value);
  }

  /** @param {EventTarget | null} control */
  async function change(control) {
    if (control === kind && kind.value) day.value = (await currentDaily(client, game.id)).date;
    showFields();
    const board = control === version ? version.value : undefined;
    if (!kind.value) changed({ mode: mode.value, map: map.value, board });
    else if (day.value) changed({ daily: day.value, board });
  }

  /** @param {Message} reply To `scores`. */
  function showBoards({ board, boards }) {
    const versions = boards.map((/** @type {Message} */ { board, current }) => ({
      id: board,
      name: current ? "Current" : `Earlier (${board})`,
    }));
    fill(version, options(versions, board));
    version.parentElement.hidden = versions.length < 2;
  }

  showFields();
  return { element, showBoards };
}
