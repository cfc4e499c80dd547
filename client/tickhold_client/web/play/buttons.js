/** Buttons whose text follows the game while the element, and so its place and focus, stay. */
/** @import {Offer} from "../types.js" */
/** @import {Control} from "./places.js" */
/** @import {Play} from "./play.js" */
import { h, keycap, reconcile, setText } from "../ui/dom.js";
import { printable } from "../ui/text.js";

/**
 * @typedef {object} ButtonState
 * @property {string} text
 * @property {string} [label] The whole of it, if `text` is short for something.
 * @property {string} [key]
 * @property {boolean} [primary]
 * @property {() => unknown} [press] Without it, the button is disabled.
 */

/** @type {(play: Play) => Control<ButtonState>} */
export function actionButton(play) {
  /** @type {ButtonState["press"]} */
  let press;
  const [name, cap] = [h("span"), h("span.key")];
  const element = h("button", { onclick: () => press && play.input.enqueue(press) }, name, cap);
  /** @param {ButtonState} state */
  const update = (state) => {
    const { text, label = text, key, primary = false } = state;
    press = state.press;
    // `disabled` would drop the focus.
    element.setAttribute("aria-disabled", !press);
    element.title = element.ariaLabel = printable(label);
    element.classList.toggle("primary", primary);
    setText(name, text);
    reconcile(cap, key ? [key] : [], keycap);
  };
  return { element, update };
}

/** @type {(play: Play, offer: Offer, text?: string) => ButtonState} */
export const offerState = (play, offer, text = offer.label) => ({
  text,
  label: offer.label,
  key: offer.key,
  primary: offer.action.do === play.addon.mainAction,
  press: () => play.input.take(offer),
});
