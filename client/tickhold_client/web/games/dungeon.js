/** Dungeon's add-on: marks on linked things, and recipes. */
/** @import {Entity, Message} from "../types.js" */
/** @import {Part, Play} from "../play/play.js" */
/** @import {Addon} from "./addons.js" */
import { glyph, group, panel } from "../play/panels.js";
import { entitiesAt, kindLook, tileOf } from "../play/scene.js";
import { h, reconcile } from "../ui/dom.js";

const PAIR_COLOURS = ["yellow", "cyan", "magenta", "green", "red", "blue"];

const isHostile = (/** @type {Entity} */ entity) => entity.cost !== undefined;

/** @type {Addon} */
export const dungeon = {
  thumbnail: {
    rows: ["###########", "#@.O._#.M.#", "#.k..:+..$#", "#X..s.#.X>#", "###########"],
    colours: {
      O: "white",
      _: "blue",
      ":": "blue",
      M: "bright_red",
      k: "yellow",
      "+": "yellow",
      $: "bright_yellow",
      X: "bright_blue",
      s: "bright_magenta",
      ">": "bright_green",
    },
  },
  hint: "Move with the arrows, or choose a tile to walk there.",
  quietFields: ["next", "partner"],

  look(thing, plain) {
    const pair = thing.kind === "portal" ? thing.colour : thing.key;
    return pair === undefined ? plain : { ...plain, colour: pairColour(`${pair}`) };
  },

  marks({ view, cursor }) {
    const everything = Object.values(view.entities);
    const pointed = cursor.tile ? entitiesAt(view, cursor.tile) : [];
    const held = Object.values(view.items).filter((item) => item.kind === "key");
    const partners = [...pointed, ...held].flatMap((/** @type {Message} */ { key, partner }) =>
      everything.filter(
        (other) => other === view.entities[partner] || (key !== undefined && other.key === key),
      ),
    );
    const threats = everything.filter(isHostile).flatMap(({ next }) => (next ? [next] : []));
    return { linked: partners.map(tileOf), threat: threats };
  },

  hasBot: true,
  showsTick: true,
  panel: (play) => group("div.extras", [recipes(play)]),
  tabs: () => ({ extras: "Recipes" }),
};

/**
 * A portal's own colour, or one that a key shares with its door.
 * @param {string} name
 */
function pairColour(name) {
  const sum = [...name].reduce((sum, char) => sum + char.charCodeAt(0), 0);
  const named = PAIR_COLOURS.find((colour) => colour === name.toLowerCase());
  return `bright_${named ?? PAIR_COLOURS[sum % PAIR_COLOURS.length]}`;
}

/** @type {(play: Play) => Part} */
function recipes(play) {
  const list = h("ul");
  /** @param {[string, Message]} recipe */
  const build = ([kind, { needs, missing }]) => {
    const look = kindLook(play.legend, kind);
    const state = missing.length ? `Missing: ${missing.join("; ")}` : "Ready to build";
    return h(
      "li.item",
      { title: `${look.about} Takes ${needs.join("; ")}.` },
      glyph(look),
      h(
        "span.name",
        {},
        look.name,
        h(missing.length ? "small.about" : "small.about.ready", {}, state),
      ),
    );
  };
  const draw = () => reconcile(list, Object.entries(play.view.recipes ?? {}), build);
  return { element: panel("recipes", "Recipes", list), draw };
}
