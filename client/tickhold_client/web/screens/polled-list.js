/** @import {ScreenContext} from "../main.js" */
/** @import {Message} from "../types.js" */
import { h } from "../ui/dom.js";
import { focusRow } from "../ui/paging.js";
import { singly } from "../ui/presses.js";
import { poll } from "./polling.js";

const REFRESH_SECONDS = 3;

/**
 * @typedef {object} Row
 * @property {HTMLElement} element
 * @property {(latest: Message | undefined) => void} update Undefined if it is no longer listed.
 *
 * @typedef {object} Source
 * @property {string} empty What to say while there are no rows.
 * @property {string} id The field that tells rows apart.
 * @property {(before?: string) => Promise<{rows: Message[], next?: string}>} load
 * @property {(first: Message) => Row} build
 */

/**
 * A list that is kept current while the screen is shown. Rows keep their order, new ones join at
 * the end, and none goes while the pointer or the focus is in the list.
 * @param {ScreenContext} context
 * @param {Source} source
 */
export async function polledList(context, source) {
  const list = h("ul.rows", { "data-empty": source.empty });
  /** @type {Map<string, Row>} */
  const rows = new Map();
  let pages = 1;

  async function refresh() {
    const { listed, next } = await loadPages(source, pages);
    for (const [id, first] of listed) {
      if (rows.has(id)) continue;
      const row = source.build(first);
      rows.set(id, row);
      list.append(row.element);
    }
    const inUse = list.matches(":hover, :focus-within");
    for (const [id, row] of rows) {
      row.update(listed.get(id));
      if (listed.has(id) || inUse) continue;
      row.element.remove();
      rows.delete(id);
    }
    more.hidden = !next;
  }

  const onclick = singly(async () => {
    const count = rows.size;
    pages++;
    await refresh();
    focusRow(list.children[count]);
  });
  const more = h("button", { onclick }, "Show more");
  await refresh();
  poll(context, REFRESH_SECONDS, refresh);
  return h("div", {}, list, more);
}

/**
 * @param {Source} source
 * @param {number} pages
 */
async function loadPages({ load, id }, pages) {
  /** @type {Map<string, Message>} */
  const listed = new Map();
  let next;
  do {
    const page = await load(next);
    for (const row of page.rows) listed.set(row[id], row);
    next = page.next;
  } while (next && --pages > 0);
  return { listed, next };
}
