/** @import {ScreenContext} from "../main.js" */
/** @import {Message} from "../protocol/types.js" */
import { launch, unrankedBecause } from "../launch.js";
import { Refused, ignoreFailure } from "../protocol/errors.js";
import { field, fill, h } from "../ui/dom.js";
import { form, radios } from "../ui/form.js";
import { readText } from "../ui/text.js";
import { optionFields } from "./options.js";

// The widest encoding that a map file may come in, UTF-16, takes two bytes for one on the wire.
const MOST_FILE_BYTES_PER_BYTE = 2;

/** @param {ScreenContext} context */
export async function newGameScreen({ client, catalogue, id, query }) {
  const game = catalogue.find(id);
  if (!game) throw new Refused({ message: "This server has no such game." });
  const options = optionFields(game.options);
  const ordinary = options.filter(({ name }) => game.ranked_options?.includes(name));
  const unusual = options.filter((option) => !ordinary.includes(option));
  const modes = radios("Mode", game.modes, query.mode);
  const maps = radios("Map", game.maps, query.map);
  const file = h("input", { type: "file" });
  const seed = h("input", { maxlength: 256, placeholder: "chosen by the server" });
  const hidden = h("input", { type: "checkbox", checked: query.private === "yes" });
  const practice = h("input", { type: "checkbox" });
  const ranking = h("p.ranking", { role: "status" });
  const start = h("button.primary", { autofocus: true });

  const chosenFile = () => file.files[0];
  const chosenMap = () => (chosenFile() ? undefined : maps.querySelector(":checked")?.value);
  const applies = (/** @type {Message} */ option) => option.maps?.includes(chosenMap()) ?? true;
  const setup = () => {
    const changes = options.filter(applies).map(({ name, changed }) => [name, changed()]);
    return {
      game: game.id,
      mode: modes.querySelector(":checked")?.value,
      ...(chosenFile() ? { map_text: "", map_name: chosenFile().name } : { map: chosenMap() }),
      seed: seed.value.trim() || undefined,
      options: Object.fromEntries(changes.filter(([, value]) => value !== undefined)),
      private: hidden.checked,
      practice: practice.checked,
    };
  };
  const submit = async () => {
    const own = chosenFile() && { map_text: await readMap(chosenFile(), client.server.limits) };
    await launch(client, { ...setup(), ...own });
  };
  const update = () => {
    maps.disabled = Boolean(chosenFile());
    forget.hidden = !chosenFile();
    for (const option of options) {
      option.element.hidden = !applies(option);
      // The browser would not submit a form with a wrong value in it, even one out of sight.
      for (const input of option.element.querySelectorAll("input"))
        input.disabled = !applies(option);
    }
    try {
      showRanking(unrankedBecause(game, setup()), ranking, start);
    } catch (error) {
      // An option is half typed. Submitting says what is wrong with it.
      ignoreFailure(error);
    }
  };
  const forgetFile = () => {
    file.value = "";
    update();
  };
  const forget = h("button.small", { type: "button", onclick: forgetFile }, "Use a listed map");

  const further = h(
    "div.fields",
    {},
    field("Seed", seed, "The same seed and moves give the same run."),
    unusual.map(({ element }) => element),
    field("Private", hidden, "Nobody else can watch or replay it."),
    field("Practice", practice, "Needs no account, and nothing is saved."),
  );
  const fields = [
    modes,
    maps,
    game.map_files && h("div.own-map", {}, field("Or open a map file", file), forget),
    h(
      "div.fields",
      {},
      ordinary.map(({ element }) => element),
    ),
    h("details", { open: hidden.checked }, h("summary", {}, "More choices"), further),
  ];
  const element = form(submit, fields, [ranking, start]);
  element.addEventListener("input", update);
  // A field that the browser objects to must be on show.
  element.addEventListener("invalid", () => (further.parentElement.open = true), true);
  update();
  return h(
    "section.page.new-game",
    {},
    h("h1", {}, game.name),
    h("p.lead", {}, game.about),
    element,
  );
}

/**
 * @param {unknown[]} reasons
 * @param {HTMLElement} ranking
 * @param {HTMLElement} start
 */
function showRanking(reasons, ranking, start) {
  const unranked = reasons.length > 0;
  const because = new Intl.ListFormat("en-GB").format(reasons.map(String));
  ranking.dataset.tone = unranked ? "warn" : "good";
  fill(ranking, unranked ? `Unranked, because ${because}.` : "Ranked: it counts for the scores.");
  fill(start, unranked ? "Start unranked" : "Start");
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
