/** Dungeon's add-on: travel that stops near enemies, marks on linked things, and recipes. */
/** @import {Entity, Legend, Message, Tile, View} from "../protocol/types.js" */
/** @import {Part, Play} from "../play/play.js" */
/** @import {Addon} from "./addons.js" */
import { glyph, panel } from "../play/panels.js";
import { entitiesAt, groundAt, groundLook, kindLook, same, steps, tileOf } from "../play/scene.js";
import { h, reconcile } from "../ui/dom.js";

const PAIR_COLOURS = ["yellow", "cyan", "magenta", "green", "red", "blue"];
// Fixtures that do nothing to a player who walks over them.
const HARMLESS = new Set([
  "switch",
  "wire",
  "swamp_tile",
  "light_bulb_off",
  "light_bulb_on",
  "exit",
]);
// Steps within which an enemy could be upon the player before he can react.
const REACH = { hunter: 3, wanderer: 1 };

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

  ground({ view, legend }, goal) {
    /** @param {Entity} entity */
    const inTheWay = (entity) => {
      // Only one key can be carried, so which one is for the player to say.
      const welcome = entity.kind !== "key" || same(tileOf(entity), goal);
      const wanted = welcome && kindLook(legend, entity.kind).item;
      return !(HARMLESS.has(entity.kind) || entity.open || entity.ally || wanted);
    };
    const blocked = new Set(
      Object.values(view.entities)
        .filter(inTheWay)
        .map((one) => `${tileOf(one)}`),
    );
    return (tile) => {
      const ground = groundAt(view, tile);
      return ground !== undefined && !groundLook(legend, ground).solid && !blocked.has(`${tile}`);
    };
  },

  danger({ view, legend }, next) {
    const enemy = threatTo(view, legend, next);
    return enemy && `${kindLook(legend, enemy.kind).name} nearby: go one step at a time.`;
  },

  stopsHeldKey: ({ view, legend }, toward) => Boolean(threatTo(view, legend, toward)),

  panel: recipes,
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

/**
 * An enemy that could hurt the player on a tile.
 * @param {View} view
 * @param {Legend} legend
 * @param {Tile} tile
 */
function threatTo(view, legend, tile) {
  return Object.values(view.entities).find((entity) => {
    if (!(entity.cost > 0)) return false;
    if (entity.next) return same(entity.next, tile) || same(tileOf(entity), tile);
    const reach = kindLook(legend, entity.kind).hunts ? REACH.hunter : REACH.wanderer;
    return steps(tileOf(entity), tile) <= reach;
  });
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
