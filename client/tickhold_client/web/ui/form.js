/** @import {Child} from "./dom.js" */
/** @import {Message} from "../types.js" */
import { ignoreFailure } from "../protocol/errors.js";
import { badge, fill, h } from "./dom.js";

/**
 * A form that is sent once at a time and keeps what was typed when the server refuses it.
 * @param {(submitter: HTMLButtonElement | null) => Promise<unknown>} submit
 * @param {Child} fields
 * @param {Child} buttons
 * @returns {HTMLFormElement}
 */
export function form(submit, fields, buttons) {
  const problem = h("p.notice", { role: "alert", "data-tone": "bad" });
  let busy = false;
  const onsubmit = async (/** @type {any} */ event) => {
    event.preventDefault();
    if (busy) return;
    busy = true;
    fill(problem);
    try {
      await submit(event.submitter);
    } catch (/** @type {any} */ error) {
      ignoreFailure(error);
      fill(problem, error.message).scrollIntoView({ block: "nearest" });
    } finally {
      busy = false;
    }
  };
  return h("form", { onsubmit }, fields, problem, h("div.buttons", {}, buttons));
}

/**
 * A group of described choices, of which the wanted one, or else the first that is open, is on.
 * @param {string} legend
 * @param {Message[]} choices
 * @param {string} [wanted]
 */
export function radios(legend, choices, wanted) {
  const open = choices.filter((choice) => !choice.locked);
  const chosen = open.find((choice) => choice.id === wanted) ?? open[0];
  const radio = (/** @type {Message} */ { id, name, about, locked, unlock }) =>
    h(
      "label.choice",
      {},
      h("input", {
        type: "radio",
        name: legend,
        value: id,
        checked: id === chosen?.id,
        disabled: locked,
      }),
      h("strong", {}, name, locked && badge("locked", "warn")),
      h("small", {}, about),
      locked && h("small.unlock", {}, unlock),
    );
  return h("fieldset", {}, h("legend", {}, legend), h("div.radios", {}, choices.map(radio)));
}
