/** Loop's add-on: the shop, the battle, a siege's costs, keys for cards and gear, and a card's reach. */
/** @import {Look, Message, Tile} from "../types.js" */
/** @import {Part, Play} from "../play/play.js" */
/** @import {Addon, Shortcut} from "./addons.js" */
import { actionButton, offerState } from "../play/buttons.js";
import { bar, glyph, group, isLow, panel } from "../play/panels.js";
import { Places } from "../play/places.js";
import { entitiesAt, kindLook, square, tileOf } from "../play/scene.js";
import { recall, remember } from "../storage.js";
import { field, h, reconcile } from "../ui/dom.js";

const atCastle = (/** @type {Play} */ { view }) => view.stats.phase === "castle";
const fighters = (/** @type {Play} */ { view }) =>
  Object.values(view.entities).filter((entity) => entity.fighting);

/** @type {(play: Play, card: string) => string} One digit, wherever the card is in the hand. */
function cardKey({ legend }, card) {
  const cards = Object.keys(legend.kinds).filter((kind) => legend.kinds[kind].builds);
  return `${cards.indexOf(card) + 1}`;
}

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
  pushesOut: ["bag", "hand"],
  announces: ["buy", "sell"],
  hasBot: true,

  seatNotes({ council }, seat) {
    if (!council?.[seat]) return [];
    const { cards, departing } = council[seat];
    return [departing && "departing", cards === 1 ? "1 card" : `${cards} cards`];
  },

  keyFor: (play, { action }) =>
    action.do === "place" ? cardKey(play, play.view.items[action.item]?.kind) : undefined,

  verb({ view, legend }, { action }, item) {
    if (action.do === "sell") return `Sell ${item.sell}`;
    const gold = view.costs?.[legend.kinds[item.kind]?.builds]?.gold;
    return action.do === "place" && gold ? `${gold} gold` : undefined;
  },
  quietFields: ["sell"],

  look(thing, plain) {
    if (thing.tranced) return { ...plain, colour: "bright_green" };
    return thing.advanced ? { ...plain, ...plain.advanced, colour: "bright_yellow" } : plain;
  },

  marks: (play) => ({ near: reach(play), threat: fighters(play).map(tileOf) }),

  panel: (play) => group("div.extras", [automation(play), shop(play), battle(play), costs(play)]),
  tabs: (play) => ({ extras: atCastle(play) ? "Shop" : "More" }),
};

/**
 * The tiles within the radius of the card being placed, or of what is pointed at.
 * @param {Play} play
 * @returns {Tile[]}
 */
function reach({ view, legend, cursor }) {
  // Reading the aim ends one that has lapsed, and the cursor's tile goes with it.
  const card = cursor.aimed?.item;
  if (!cursor.tile) return [];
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
  const places = new Places(list, () => {
    const [name, buy] = [h("span.what"), actionButton(play)];
    const describe = (/** @type {Look} */ look) =>
      h(
        "span.named",
        { title: look.about },
        glyph(look),
        h("span.name", {}, look.name, h("small.about", {}, look.about)),
      );
    /** @param {Message} ware */
    const update = ({ kind, price, left }) => {
      reconcile(name, [kindLook(play.legend, kind)], describe);
      const text = left === 0 ? "sold out" : `${price} gold`;
      const offer = play.offers.standing({ action: { do: "buy", kind }, label: "" });
      buy.update(offer ? offerState(play, offer, text) : { text });
    };
    return { element: h("li.item", {}, name, buy.element), update };
  });
  const draw = () => {
    element.hidden = !atCastle(play) || play.view.status !== "playing";
    if (element.hidden) return;
    const wares = Object.entries(play.view.shop ?? {});
    wares.sort(([, one], [, other]) => one.order - other.order);
    places.show(new Map(wares.map(([kind, ware]) => [kind, { kind, ...ware }])));
  };
  return { element, draw };
}

/** @type {(play: Play) => Part} In a siege, what the next building of each kind costs. */
function costs(play) {
  const list = h("ul");
  const element = panel("costs", "Cost to build", list);
  /** @param {[string, Message]} cost */
  const build = ([kind, { gold, refusal }]) => {
    const look = kindLook(play.legend, kind);
    const price = `${gold} gold`;
    // The game makes no offer for a card that is too dear, so its key presses this instead.
    const why = {
      "data-key": cardKey(play, `${kind}_card`),
      title: refusal,
      onclick: () => play.say(refusal),
    };
    return h(
      "li.item",
      {},
      glyph(look),
      h("span.name", {}, look.name),
      refusal ? h("button", why, `needs ${price}`) : h("span", {}, price),
    );
  };
  const draw = () => {
    const priced = Object.entries(play.view.costs ?? {}).filter(([, { gold }]) => gold);
    element.hidden = !priced.length || play.view.status !== "playing";
    reconcile(list, priced, build);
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
  const departure = { action: { do: "depart" }, label: "Leave the castle" };
  /** @type {Message} */
  let before = play.view.stats;
  play.on("patch", () => {
    if (!play.acting) return;
    /** @type {Message} */
    const now = play.view.stats;
    const sank = isLow(now.hp, now.max_hp) && !isLow(before.hp, before.max_hp);
    if (pauseWhenLow.checked && sank) play.clock.set({ paused: true });
    if (skipCastle.checked && atCastle(play) && before.phase !== "castle") {
      play.input.enqueue(() => play.input.send(departure));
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
