import { h } from "./dom.js";
import { singly } from "./presses.js";

/** @typedef {{rows: HTMLElement[], next?: string}} Page */

/**
 * Shows a first page in `list`, and returns the button that adds each further one.
 * @param {HTMLElement} list
 * @param {Page} first
 * @param {(before: string | undefined) => Promise<Page>} load
 * @returns {HTMLButtonElement}
 */
export function paged(list, first, load) {
  /** @type {string | undefined} */
  let before;
  const add = (/** @type {Page} */ { rows, next }) => {
    list.append(...rows);
    before = next;
    more.hidden = !next;
  };
  const onclick = singly(async () => {
    const page = await load(before);
    add(page);
    focusRow(page.rows[0]);
  });
  const more = h("button", { onclick }, "Show more");
  add(first);
  return more;
}

/**
 * Lets the keyboard go on from a row, when the control that had the focus has moved or gone.
 * @param {Element | null | undefined} row
 */
export function focusRow(row) {
  if (!(row instanceof HTMLElement)) return;
  row.tabIndex = -1;
  row.focus({ preventScroll: true });
}
