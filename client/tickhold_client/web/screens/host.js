/** The form that opens a room. */
/** @import {ScreenContext} from "../main.js" */
/** @import {Message} from "../types.js" */
import { isSolo } from "../catalogue.js";
import { Refused } from "../protocol/errors.js";
import { enterRoom, requireRooms } from "../rooms/actions.js";
import { tell } from "../ui/dialog.js";
import { field, fill, h } from "../ui/dom.js";
import { form, radios } from "../ui/form.js";
import { moreChoices, showField, worldFields } from "./world-fields.js";

const RACERS = [2, 8];
const MINUTES = { value: 30, min: 1, max: 240 };
const TURN_SECONDS = { value: 60, min: 1, max: 86_400 };

/** @param {ScreenContext} context */
export async function hostScreen({ client, catalogue, id, query }) {
  requireRooms(client);
  const game = catalogue.find(id);
  if (!game) throw new Refused({ message: "This server has no such game." });
  const choices = game.modes.toSorted(sharedFirst).map(modeChoice);
  const modes = radios("What to play", choices, query.mode);
  const world = worldFields(client, game, modes, query.map);
  const size = h("select");
  const open = h("input", { type: "checkbox" });
  const minutes = h("input", { type: "number", required: true, ...MINUTES });
  const turnSeconds = h("input", { type: "number", placeholder: "no limit", ...TURN_SECONDS });

  const chosenMode = () => {
    const { value } = modes.querySelector(":checked");
    return game.modes.find((/** @type {Message} */ mode) => mode.id === value);
  };
  const fitToMode = () => {
    const mode = chosenMode();
    const [fewest, most] = mode.seats ?? RACERS;
    const sizes = Array.from({ length: most - fewest + 1 }, (_, index) => `${most - index}`);
    fill(
      size,
      sizes.map((number) => h("option", {}, number)),
    );
    showField(minutes.parentElement, isSolo(mode));
    showField(turnSeconds.parentElement, !isSolo(mode));
  };
  const submit = async () => {
    const mode = chosenMode();
    const kind = isSolo(mode)
      ? { kind: "race", minutes: minutes.valueAsNumber || undefined }
      : { kind: "shared", turn_seconds: turnSeconds.valueAsNumber || undefined };
    const room = { mode: mode.id, size: Number(size.value), public: open.checked, ...kind };
    const setup = await world.read();
    const reply = await enterRoom(client, "host", { ...setup, ...room });
    const lines = reply?.warnings.map((/** @type {string} */ line) => h("li", {}, line));
    if (lines?.length) tell("Before you play", h("ul.warnings", {}, lines));
  };

  const roomFields = h(
    "div.fields",
    {},
    field("Most players", size),
    field("Minutes", minutes, "The race ends then, and the best score leads the rest."),
    field("Seconds a turn", turnSeconds, "For whoever keeps the others waiting."),
    field("Public", open, "Anybody can find the room and join."),
  );
  modes.addEventListener("input", fitToMode);
  fitToMode();
  const more = world.unusual.length > 0 && moreChoices(world.unusual);
  return h(
    "section.page.new-game",
    {},
    h("h1", {}, `Host ${game.name}`),
    h("p.lead", {}, "You get a code and a link to pass on."),
    form(
      submit,
      [modes, roomFields, ...world.ordinary, more],
      [h("span.ranking"), h("button.primary", { autofocus: true }, "Open the room")],
    ),
  );
}

/** @type {(one: Message, other: Message) => number} */
const sharedFirst = (one, other) => Number(isSolo(one)) - Number(isSolo(other));

/** @param {Message} mode */
function modeChoice(mode) {
  if (isSolo(mode)) return { ...mode, name: `Race: ${mode.name}` };
  return { ...mode, name: `${mode.name}, for ${[...new Set(mode.seats)].join(" to ")}` };
}
