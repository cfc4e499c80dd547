/** @import {Child} from "./dom.js" */
import { copy } from "./clipboard.js";
import { h, keycap } from "./dom.js";

/**
 * Shows a modal dialog. Escape or a click outside it answers `undefined`.
 * @param {string} title
 * @param {(answer: (value?: any) => void) => Child} content
 * @returns {Promise<any>}
 */
export function openDialog(title, content) {
  return new Promise((resolve) => {
    /** @param {unknown} [value] */
    const answer = (value) => {
      dialog.close();
      dialog.remove();
      resolve(value);
    };
    const dialog = h(
      "dialog",
      {
        "aria-label": title,
        oncancel: () => answer(),
        onmousedown: (/** @type {MouseEvent} */ event) => event.target === dialog && answer(),
        onkeydown: (/** @type {KeyboardEvent} */ event) => handleKey(dialog, event),
      },
      h("div.dialog-body", {}, h("h2", {}, title), content(answer)),
    );
    document.body.append(dialog);
    dialog.showModal();
  });
}

/**
 * Closes a dialog with no answer, and never submits its form.
 * @param {() => void} answer
 * @param {string} [label]
 * @returns {HTMLElement}
 */
export const cancelButton = (answer, label = "Cancel") =>
  h("button.quiet", { type: "button", onclick: () => answer() }, label);

export function closeDialogs() {
  for (const dialog of document.querySelectorAll("dialog")) {
    dialog.dispatchEvent(new Event("cancel"));
  }
}

/**
 * @param {HTMLDialogElement} dialog
 * @param {KeyboardEvent} event
 */
function handleKey(dialog, event) {
  event.stopPropagation();
  if (event.target instanceof HTMLInputElement || event.ctrlKey || event.metaKey) return;
  // A key still held from before the dialog opened answers nothing.
  if (event.repeat && !event.key.startsWith("Arrow")) return event.preventDefault();
  const buttons = [...dialog.querySelectorAll("button")];
  const chosen = buttons.find((button) => button.dataset.key === event.key);
  const step = { ArrowDown: 1, ArrowUp: -1 }[event.key];
  if (chosen) {
    event.preventDefault();
    chosen.click();
  } else if (step && dialog.querySelector(".choices")) {
    event.preventDefault();
    const index = buttons.findIndex((button) => button === document.activeElement);
    buttons.at((index + step) % buttons.length)?.focus();
  }
}

/**
 * Asks for a yes or a no. Enter gives the yes, unless that is dangerous.
 * @param {{title: string, text: string, yes: string, no?: string, danger?: boolean}} question
 */
export async function confirm({ title, text, yes, no = "Cancel", danger = false }) {
  const agreed = await openDialog(title, (answer) => [
    h("p", {}, text),
    h(
      "div.buttons",
      {},
      h("button", { onclick: () => answer(), autofocus: danger, "data-key": "n" }, no, keycap("n")),
      h(
        danger ? "button.danger" : "button.primary",
        { onclick: () => answer(true), autofocus: !danger, "data-key": "y" },
        yes,
        keycap("y"),
      ),
    ),
  ]);
  return agreed === true;
}

const CHOICE_KEYS = "123456789abcdefghijklmnopqrstuvwxyz";

/**
 * Asks for one of several things, each with a key.
 * @template {{label: string}} Choice
 * @param {string} title
 * @param {Choice[]} choices
 * @returns {Promise<Choice | undefined>}
 */
export function choose(title, choices) {
  return openDialog(title, (answer) =>
    h(
      "div.choices",
      {},
      choices.map((choice, index) => {
        const key = CHOICE_KEYS[index];
        const onclick = () => answer(choice);
        return h("button", { onclick, "data-key": key }, keycap(key), choice.label);
      }),
      h("button.quiet", { onclick: () => answer() }, keycap("Esc"), "Close"),
    ),
  );
}

/**
 * @param {string} title
 * @param {Child} content
 */
export function tell(title, content) {
  return openDialog(title, (answer) => [
    h("div.scroll", { tabindex: 0 }, content),
    h("div.buttons", {}, h("button.primary", { onclick: () => answer() }, "Close")),
  ]).then(() => {});
}

/**
 * @param {string} title
 * @param {string} route
 */
export function share(title, route) {
  const link = new URL(route, location.href).href;
  const input = h("input", { readonly: true, value: link, "aria-label": "Link" });
  const status = h("p.muted", { role: "status" }, "Anyone who can reach this server can open it.");
  return openDialog(title, (answer) => [
    input,
    status,
    h(
      "div.buttons",
      {},
      h("button", { onclick: () => answer() }, "Close"),
      h("button.primary", { onclick: () => copy(input, status), autofocus: true }, "Copy"),
    ),
  ]);
}
