/** What the player carries, each item with the actions that name it. */
/** @import {Message, Offer} from "../protocol/types.js" */
/** @import {Part, Play} from "./play.js" */
import { h, keycap, reconcile } from "../ui/dom.js";
import { titled } from "../ui/text.js";
import { traits } from "./inspector.js";
import { sameAction } from "./offers.js";
import { glyph } from "./panels.js";
import { itemsIn } from "./scene.js";

/**
 * An offer without its targets, which change too often to rebuild a button for.
 * @param {Offer} offer
 * @returns {Offer}
 */
export const brief = ({ action, label, key }) => ({ action, label, key });

/**
 * A button that takes up an offer, if it still stands when its turn comes.
 * @param {Play} play
 * @param {Offer} offer
 * @param {string} [text]
 * @returns {HTMLButtonElement}
 */
export function offerButton(play, offer, text = offer.label) {
  const take = () => {
    const standing = play.offers.all.find((other) => sameAction(other, offer));
    return standing && play.input.take(standing);
  };
  const title = text !== offer.label && offer.label;
  const attributes = { onclick: () => play.input.enqueue(take), title, "aria-label": title };
  const main = offer.action.do === play.addon.mainAction;
  return h(main ? "button.primary" : "button", attributes, text, keycap(offer.key));
}

/** @type {(play: Play) => Part} */
export function slotsPanel(play) {
  const element = h("div.slots");
  /** @param {Message} slot */
  const section = ({ key, label, size }) =>
    h(
      size === 1 ? "section.slot.single" : "section.slot",
      { "aria-label": label, "data-slot": key },
      h("h2", {}, label, h("small")),
      h("ul", { "data-empty": "empty" }),
    );
  const draw = () => {
    const { view, legend } = play;
    // A slot of no fixed size, such as a shop's, is there only while it holds something.
    const slots = legend.slots.filter(({ key, size }) => size || itemsIn(view, key).length);
    reconcile(element, slots, section);
    slots.forEach(({ key, size }, index) => {
      const slot = element.children[index];
      const count = size > 1 ? `${itemsIn(view, key).length} / ${size}` : "";
      slot.querySelector("small").textContent = count;
      reconcile(slot.querySelector("ul"), stacks(play, key), (stack) => stackRow(play, stack));
    });
  };
  return { element, draw };
}

/**
 * A slot's items, with those that are alike counted as one row, which stands for the oldest.
 * @param {Play} play
 * @param {string} slot
 */
function stacks({ view, legend, offers }, slot) {
  /** @type {Map<string, Message>} */
  const rows = new Map();
  for (const [id, { order, ...item }] of itemsIn(view, slot)) {
    const likeness = JSON.stringify(Object.entries(item).sort());
    const own = offers.all.filter((offer) => offer.action.item === id).map(brief);
    const row = rows.get(likeness) ?? { id, item, count: 0, offers: own };
    rows.set(likeness, { ...row, count: row.count + 1 });
  }
  // By age, selling one of several would slide another kind under the pointer.
  const kinds = Object.keys(legend.kinds);
  return [...rows.values()].sort((a, b) => kinds.indexOf(a.item.kind) - kinds.indexOf(b.item.kind));
}

/**
 * @param {Play} play
 * @param {Message} stack
 */
function stackRow(play, { id, item, count, offers }) {
  const look = play.lookOf(item);
  const notes = traits(play, item).join(", ");
  const inspect = () => play.cursor.inspect(id);
  const forget = () => play.cursor.inspect(null);
  const explained = play.addon.explainedSlots?.includes(item.slot);
  return h(
    "li.item",
    { onmouseenter: inspect, onmouseleave: forget, onfocusin: inspect, onfocusout: forget },
    glyph(look),
    h(
      "span.name",
      { tabindex: offers.length ? null : 0 },
      look.name,
      count > 1 && h("b", {}, ` ×${count}`),
      notes && h("small", {}, ` ${notes}`),
      explained && h("small.about", {}, look.about),
    ),
    offers.map((/** @type {Offer} */ offer) =>
      offerButton(play, offer, play.addon.verb?.(offer, item) ?? titled(offer.action.do)),
    ),
  );
}
