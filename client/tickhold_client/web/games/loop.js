/** Loop's add-on: the shop, the battle, keys for cards and gear, and a card's reach. */
/** @import {Message, Tile} from "../protocol/types.js" */
/** @import {Part, Play} from "../play/play.js" */
/** @import {Addon, Shortcut} from "./addons.js" */
import { sameAction } from "../play/offers.js";
import { bar, glyph, isLow, panel } from "../play/panels.js";
import { entitiesAt, itemsIn, kindLook, square, tileOf } from "../play/scene.js";
import { offerButton } from "../play/slots.js";
import { recall, remember } from "../storage.js";
import { field, h, reconcile } from "../ui/dom.js";

const atCastle = (/** @type {Play} */ { view }) => view.stats.phase === "castle";
const fighters = (/** @type {Play} */ { view }) =>
  Object.values(view.entities).filter((entity) => entity.fighting);

/** @type {(verb: string, about: string) => Shortcut} */
const listing = (verb, about) => ({
  about,
  press: ({ input, offers }) =>
    input.pick(
      about,
      offers.all.filter(({ action }) => action.do === verb),
    ),
  button: ({ offers }) => offers.all.some(({ action }) => action.do === verb),
});

/** @type {Addon} */
export const loop = {
  thumbnail: {
    rows: [".#====s==..", ".=.T..F.=P.", ".=......===", ".==H=@....=", "..C..===v=="],
    colours: {
      "=": "yellow",
      "#": "bright_yellow",
      s: "bright_red",
      v: "bright_red",
      T: "bright_cyan",
      F: "bright_yellow",
      H: "bright_green",
      P: "magenta",
      C: "magenta",
    },
  },
  hint: "He walks and fights by himself. Equip him, and build with the cards that he finds.",
  keys: {
    e: listing("equip", "Equip"),
    u: { ...listing("unequip", "Take off"), button: undefined },
    n: listing("place", "Build"),
    b: { ...listing("buy", "Buy"), button: undefined },
    v: listing("sell", "Sell"),
  },
  panelActions: ["buy"],
  mainAction: "depart",

  /** Each kind of card keeps one digit, wherever it is in the hand. */
  keyFor({ view, legend }, { action }) {
    if (action.do !== "place") return undefined;
    const cards = Object.keys(legend.kinds).filter((kind) => legend.kinds[kind].builds);
    return `${cards.indexOf(view.items[action.item]?.kind) + 1}`;
  },

  verb: ({ action }, item) => (action.do === "sell" ? `Sell ${item.sell}` : undefined),
  quietFields: ["sell"],

  look(thing, plain) {
    if (thing.tranced) return { ...plain, colour: "bright_green" };
    return thing.advanced ? { ...plain, ...plain.advanced, colour: "bright_yellow" } : plain;
  },

  marks: (play) => ({ near: reach(play), threat: fighters(play).map(tileOf) }),

  question({ view, legend }, action) {
    const bag = itemsIn(view, "bag");
    const size = legend.slots.find(({ key }) => key === "bag")?.size;
    if (action.do !== "buy" || bag.length < size) return undefined;
    const oldest = kindLook(legend, bag[0][1].kind);
    return {
      title: "The bag is full",
      text: `Buying this pushes out its oldest item: ${oldest.name}.`,
      yes: "Buy anyway",
      danger: oldest.rare,
    };
  },

  panel(play) {
    const parts = [battle(play), shop(play), automation(play)];
    const element = h(
      "div.extras",
      {},
      parts.map((part) => part.element),
    );
    return { element, draw: () => parts.forEach((part) => part.draw()) };
  },
};

/**
 * The tiles within the radius of the card being placed, or of what is pointed at.
 * @param {Play} play
 * @returns {Tile[]}
 */
function reach({ view, legend, cursor }) {
  if (!cursor.tile) return [];
  const card = view.items[cursor.aimed?.action.item];
  const looks = (card ? [card] : entitiesAt(view, cursor.tile)).map(({ kind }) =>
    kindLook(legend, kind),
  );
  const radius = Math.max(0, ...looks.map((look) => look.radius ?? look.battle_radius ?? 0));
  const [x, y] = cursor.tile;
  return square(cursor.tile, radius).filter(
    (tile) => Math.hypot(tile[0] - x, tile[1] - y) <= radius,
  );
}

/** @type {(play: Play) => Part} */
function battle(play) {
  const list = h("ul");
  const element = panel("battle", "Battle", list);
  /** @param {Message} enemy */
  const build = (enemy) => {
    const look = play.lookOf(enemy);
    const name = `${enemy.advanced ? "Advanced " : ""}${look.name}`;
    const health = bar(name, enemy.hp, enemy.max_hp);
    return h(
      "li.item",
      {},
      glyph(look),
      h("span.name", {}, name),
      health,
      h("small", {}, `${enemy.hp}`),
    );
  };
  const draw = () => {
    element.hidden = !fighters(play).length;
    reconcile(list, fighters(play), build);
  };
  return { element, draw };
}

/** @type {(play: Play) => Part} */
function shop(play) {
  const list = h("ul");
  const element = panel("shop", "Castle shop", list);
  /** @param {Message} ware */
  const build = ({ kind, price, left, offer }) => {
    const look = kindLook(play.legend, kind);
    const text = left === 0 ? "sold out" : `${price} gold`;
    return h(
      "li.item",
      { title: look.about },
      glyph(look),
      h("span.name", {}, look.name, h("small.about", {}, look.about)),
      offer ? offerButton(play, offer, text) : h("button", { disabled: true }, text),
    );
  };
  const draw = () => {
    element.hidden = !atCastle(play) || play.view.status !== "playing";
    if (element.hidden) return;
    const wares = Object.entries(play.view.shop ?? {}).map(([kind, ware]) => {
      const wanted = { action: { do: "buy", kind }, label: "" };
      return { kind, ...ware, offer: play.offers.all.find((offer) => sameAction(offer, wanted)) };
    });
    reconcile(
      list,
      wares.sort((one, other) => one.order - other.order),
      build,
    );
  };
  return { element, draw };
}

/** @type {(play: Play) => Part} Switches for pausing and leaving the castle automatically. */
function automation(play) {
  /** @param {string} name */
  const checkbox = (name) => {
    const onchange = () => remember(name, box.checked);
    const box = h("input", { type: "checkbox", checked: recall(name) === true, onchange });
    return box;
  };
  const [pauseWhenLow, skipCastle] = [checkbox("loop.wary"), checkbox("loop.hurried")];
  const departure = () => play.offers.all.find(({ action }) => action.do === "depart");
  let before = play.view.stats;
  play.on("patch", () => {
    if (!play.acting) return;
    const now = play.view.stats;
    const sank = isLow(now.hp, now.max_hp) && !isLow(before.hp, before.max_hp);
    if (pauseWhenLow.checked && sank) play.clock.set({ paused: true });
    if (skipCastle.checked && atCastle(play) && before.phase !== "castle") {
      play.input.enqueue(() => departure() && play.client.act({ do: "depart" }));
    }
    before = now;
  });
  const element = h(
    "section.panel.automation",
    { "aria-label": "Automation" },
    field("Pause at low health", pauseWhenLow),
    field("Don't stop at the castle", skipCastle),
  );
  return { element, draw: () => (element.hidden = !play.acting) };
}
