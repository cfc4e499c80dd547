import { ignoreFailure } from "../protocol/errors.js";
import { h } from "./dom.js";

const SHOWN_MILLISECONDS = 6000;

/**
 * Shows a passing message in place of the last one.
 * @param {string} text
 * @param {"good" | "bad"} [tone]
 */
export function toast(text, tone) {
  const note = h("p.toast", { "data-tone": tone }, text);
  document.getElementById("toasts")?.replaceChildren(note);
  setTimeout(() => note.remove(), SHOWN_MILLISECONDS);
}

/**
 * Tells the person why a request failed.
 * @param {any} error
 */
export function report(error) {
  ignoreFailure(error);
  toast(error.message, "bad");
}
