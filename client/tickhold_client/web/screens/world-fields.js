/** The fields that choose a world, for a new game or a room: its map, file, level and options. */
/** @import {Client} from "../client.js" */
/** @import {Message} from "../types.js" */
import { mayHaveLevels } from "../progress.js";
import { ignoreFailure, Refused } from "../protocol/errors.js";
import { field, h } from "../ui/dom.js";
import { readText } from "../ui/text.js";
import { levelField } from "./level-field.js";
import { mapList } from "./map-list.js";
import { optionFields } from "./options.js";

// The widest encoding that a map file may come in, UTF-16, takes two bytes for one on the wire.
const MOST_FILE_BYTES_PER_BYTE = 2;

/**
 * `chosen` gives the request's fields with an empty `map_text`, and `read` with the file's.
 * @param {Client} client
 * @param {Message} game
 * @param {HTMLElement} modes The radios of the modes.
 * @param {string} [wantedMap]
 */
export function worldFields(client, game, modes, wantedMap) {
  // The list of levels stands in for that option.
  const options = optionFields(game.options).filter(({ name }) => !game.levels || name !== "level");
  const ordinary = options.filter(({ name }) => game.ranked_options?.includes(name));
  const maps = mapList(game.maps, wantedMap);
  const level = levelField();
  const file = h("input", { type: "file" });

  const chosenFile = () => file.files[0];
  const chosenMap = () => (chosenFile() ? undefined : maps.chosen());
  const applies = (/** @type {Message} */ option) => option.maps?.includes(chosenMap()) ?? true;
  const chosen = () => {
    const changes = options.filter(applies).map(({ name, changed }) => [name, changed()]);
    if (level.chosen() > 1) changes.push(["level", level.chosen()]);
    return {
      game: game.id,
      ...(chosenFile() ? { map_text: "", map_name: chosenFile().name } : { map: chosenMap() }),
      options: Object.fromEntries(changes.filter(([, value]) => value !== undefined)),
    };
  };
  const fileText = async () =>
    chosenFile() && { map_text: await readMap(chosenFile(), client.server.limits) };
  /** @type {Promise<void> | undefined} */
  let levelsLoaded;
  const read = async () => {
    await levelsLoaded;
    return { ...chosen(), ...(await fileText()) };
  };
  const source = () => chosenFile() ?? chosenMap();
  /** @type {File | string | undefined} */
  let askedAbout;
  const loadLevels = async () => {
    const asked = (askedAbout = source());
    level.showLevels([]);
    if (!mayHaveLevels(game, chosenMap())) return;
    const fields = (await fileText()) ?? { map: asked };
    const { levels } = await client.request("levels", { game: game.id, ...fields });
    if (asked !== source()) return;
    level.showLevels(levels);
    level.element.scrollIntoView({ block: "nearest" });
  };
  const update = () => {
    // Starting the run says what is wrong with a file.
    if (source() !== askedAbout) levelsLoaded = loadLevels().catch(ignoreFailure);
    maps.element.disabled = Boolean(chosenFile());
    forget.hidden = !chosenFile();
    for (const option of options) showField(option.element, applies(option));
  };
  const forgetFile = () => {
    file.value = "";
    file.dispatchEvent(new Event("input", { bubbles: true }));
  };
  const forget = h("button.small", { type: "button", onclick: forgetFile }, "Use a listed map");
  const showMode = () => {
    const { value } = /** @type {HTMLInputElement} */ (modes.querySelector(":checked"));
    maps.showMode(value);
    level.showMode(value);
    update();
  };
  modes.addEventListener("input", showMode);
  maps.element.addEventListener("input", update);
  file.addEventListener("input", update);
  showMode();

  const elements = (/** @type {typeof options} */ some) => some.map(({ element }) => element);
  return {
    ordinary: [
      maps.element,
      game.map_files && h("div.own-map", {}, field("Or open a map file", file), forget),
      level.element,
      h("div.fields", {}, elements(ordinary)),
    ],
    unusual: elements(options.filter((option) => !ordinary.includes(option))),
    chosen,
    read,
  };
}

/**
 * The browser would not submit a form with a wrong value in it, even one out of sight.
 * @param {HTMLElement} element
 * @param {boolean} wanted
 */
export function showField(element, wanted) {
  element.hidden = !wanted;
  for (const input of element.querySelectorAll("input")) input.disabled = !wanted;
}

/**
 * Fields that are folded away, until the browser objects to one.
 * @param {HTMLElement[]} fields
 * @param {boolean} [open]
 */
export function moreChoices(fields, open = false) {
  const summary = h("summary", {}, "More choices");
  const element = h("details", { open }, summary, h("div.fields", {}, fields));
  element.addEventListener("invalid", () => (element.open = true), true);
  return element;
}

/**
 * @param {File} file
 * @param {Message} limits
 */
async function readMap(file, limits) {
  if (file.size > limits.request_bytes * MOST_FILE_BYTES_PER_BYTE) {
    const message =
      `${file.name} is larger than the ${limits.request_bytes} bytes that this server ` + "takes.";
    throw new Refused({ message });
  }
  try {
    return await readText(file);
  } catch {
    throw new Refused({ message: `${file.name} has changed or cannot be read. Choose it again.` });
  }
}
