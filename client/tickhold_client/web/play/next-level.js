/** The end screen's way on to another level of the run's map file. */
/** @import {Client} from "../client.js" */
/** @import {Message} from "../types.js" */
import { launchLevel } from "../launch.js";
import { levelName } from "../progress.js";
import { levelField } from "../screens/level-field.js";
import { cancelButton, openDialog } from "../ui/dialog.js";
import { h } from "../ui/dom.js";

/**
 * The keys, labels and effects of its buttons. A file of one level has none.
 * @param {Client} client
 * @param {Message} run A snapshot's fields.
 * @param {boolean} isWon
 * @returns {Promise<[string, string, () => Promise<void>][]>}
 */
export async function levelChoices(client, run, isWon) {
  /** @type {{levels: Message[], level: number}} */
  const { levels, level } = /** @type {any} */ (await client.request("levels", { run: run.run }));
  if (levels.length < 2) return [];
  const next = levels.findIndex(({ fault }, index) => index >= level && !fault) + 1;
  const choose = async () => {
    const chosen = await askForLevel(levels, run.mode, level);
    if (chosen) await launchLevel(client, run, chosen);
  };
  /** @type {[string, string, () => Promise<void>][]} */
  const choices = [["c", "Choose a level", choose]];
  if (isWon && next) {
    const label = `Next: ${levelName(levels[next - 1], next)}`;
    choices.unshift(["n", label, () => launchLevel(client, run, next)]);
  }
  return choices;
}

/**
 * @param {Message[]} levels
 * @param {string} mode
 * @param {number} current
 * @returns {Promise<number | undefined>}
 */
function askForLevel(levels, mode, current) {
  const field = levelField();
  field.showMode(mode);
  field.showLevels(levels, current);
  return openDialog("Choose a level", (answer) => [
    field.element,
    h(
      "div.buttons",
      {},
      cancelButton(answer),
      h("button.primary", { onclick: () => answer(field.chosen()) }, "Start"),
    ),
  ]);
}
