/** What the player carries, each item with the actions that name it. */
/** @import {Item, Message} from "../types.js" */
/** @import {Control} from "./places.js" */
/** @import {Part, Play} from "./play.js" */
import { h, reconcile, setText } from "../ui/dom.js";
import { titled } from "../ui/text.js";
import { actionButton, offerState } from "./buttons.js";
import { traits } from "./inspector.js";
import { glyph, group } from "./panels.js";
import { Places } from "./places.js";
import { itemsIn, likeness } from "./scene.js";

/** @typedef {{ids: string[], item: Item}} Stack Items that are alike, oldest first. */

/** @type {(play: Play) => Part} */
export const slotsPanel = (play) =>
  group(
    "div.slots",
    play.legend.slots.map((slot) => slotSection(play, slot)),
  );

/** @type {(play: Play, slot: Message) => Part} */
function slotSection(play, { key, label, size }) {
  const [list, note, count] = [h("ul", { "data-empty": "empty" }), h("span.next"), h("small")];
  const element = h(
    size === 1 ? "section.slot.single" : "section.slot",
    { "aria-label": label, "data-slot": key },
    h("h2", {}, label, note, count),
    list,
  );
  element.style.setProperty("--size", size ?? 0);
  const places = new Places(list, () => stackRow(play));
  /** @type {Map<string, Stack>} */
  let rows = new Map();
  const draw = () => {
    const items = itemsIn(play.view, key);
    // A slot of no fixed size, such as a shop's, is there only while it holds something.
    element.hidden = !size && !items.length;
    const next = items.length >= size && play.addon.pushesOut?.includes(key) && items[0][1];
    setText(note, next ? `Next out: ${play.lookOf(next).name}` : "");
    setText(count, size > 1 ? `${items.length} / ${size}` : "");
    rows = stacks(items, rows);
    // A slot for one item has one place, whatever is in it.
    places.show(size === 1 ? new Map([...rows.values()].map((stack) => ["", stack])) : rows);
  };
  return { element, draw };
}

/**
 * Counts items that are alike as one row. A row keeps its key as its items wear or come and go.
 * @param {[string, Item][]} items
 * @param {Map<string, Stack>} before
 */
function stacks(items, before) {
  /** @type {Map<string, Stack>} */
  const alike = new Map();
  for (const [id, item] of items) {
    if (!alike.has(likeness(item))) alike.set(likeness(item), { ids: [], item });
    alike.get(likeness(item))?.ids.push(id);
  }
  /** @type {Map<string, Stack>} */
  const rows = new Map();
  for (const [fresh, stack] of alike) {
    const kept = [...before].find(([, { ids }]) => ids.some((id) => stack.ids.includes(id)));
    let key = kept?.[0] ?? fresh;
    while (rows.has(key)) key += "+";
    rows.set(key, stack);
  }
  return rows;
}

/** @type {(play: Play) => Control<Stack>} */
function stackRow(play) {
  let id = "";
  const inspect = () => play.cursor.inspect(id);
  const forget = () => play.cursor.inspect(null);
  const [name, buttons] = [h("span.what", { tabindex: 0 }), h("span.item-buttons")];
  const element = h(
    "li.item",
    { onmouseenter: inspect, onmouseleave: forget, onfocusin: inspect, onfocusout: forget },
    name,
    buttons,
  );
  const places = new Places(buttons, () => actionButton(play));
  /** @param {Message} row */
  const describe = ({ look, count, notes, explained }) =>
    h(
      "span.named",
      {},
      glyph(look),
      h(
        "span.name",
        {},
        look.name,
        notes && h("small", {}, ` ${notes}`),
        explained && h("small.about", {}, look.about),
      ),
      count > 1 && h("b", {}, `×${count}`),
    );
  /** @param {Stack} stack */
  const update = ({ ids, item }) => {
    [id] = ids;
    const explained = play.addon.explainedSlots?.includes(item.slot);
    const notes = traits(play, item).join(", ");
    reconcile(name, [{ look: play.lookOf(item), count: ids.length, notes, explained }], describe);
    // Offers lag behind a running view, so they may still name an item of this stack that has gone.
    const offers = play.offers.all
      .filter((offer) => ids.includes(offer.action.item) || likeness(offer.item) === likeness(item))
      .sort((one, other) => one.action.do.localeCompare(other.action.do));
    const states = new Map();
    for (const offer of offers) {
      const key = JSON.stringify({ ...offer.action, item: undefined });
      const text = play.addon.verb?.(play, offer, item) ?? titled(offer.action.do);
      if (!states.has(key)) states.set(key, offerState(play, offer, text));
    }
    places.show(states);
    name.tabIndex = offers.length ? -1 : 0;
  };
  return { element, update };
}
