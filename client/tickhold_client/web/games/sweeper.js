/** Sweeper's add-on: a number's neighbours, quick flags, obvious steps, hints and travel. */
/** @import {Tile, View} from "../types.js" */
/** @import {Play} from "../play/play.js" */
/** @import {Addon, Shortcut} from "./addons.js" */
import { beside, groundAt, itemsIn, playerTile, square } from "../play/scene.js";
import { doAllObvious, obviousStep } from "./sweeper-obvious.js";

const isNumber = (/** @type {View} */ view, /** @type {Tile} */ tile) =>
  /\d/.test(groundAt(view, tile) ?? "");

/** @type {(chars: string, name: string) => Shortcut} */
function goingTo(chars, name) {
  /** @type {(view: View) => Tile | undefined} */
  const find = ({ map }) => {
    for (const [y, row] of Object.entries(map.rows)) {
      const x = [...row].findIndex((char) => chars.includes(char));
      if (x >= 0) return [map.left + x, Number(y)];
    }
    return undefined;
  };
  /** @param {Play} play */
  const press = (play) => {
    const tile = find(play.view);
    return tile ? play.walker.travel(tile) : play.say(`You have not found the ${name} yet.`);
  };
  return { about: `Go to the ${name}`, press, button: ({ view }) => find(view) };
}

/** @type {Addon} */
export const sweeper = {
  thumbnail: {
    rows: ["??F1000????", "??210012F??", "?$1@001E3??", "??11002????", "????U??????"],
    colours: {
      1: "bright_blue",
      2: "green",
      3: "bright_red",
      F: "bright_yellow",
      $: "bright_yellow",
      E: "bright_red",
      U: "bright_white",
    },
  },
  hint:
    "A number counts the monsters around it. Flag with Shift + arrow, a right click or a " +
    "long press. z does the obvious.",
  keys: {
    z: { about: "Do the obvious", press: doAllObvious, button: obviousStep },
    ">": goingTo("U*", "stair"),
    m: goingTo("M", "merchant"),
  },
  panelActions: ["obvious"],
  ignoresCase: true,
  explainedSlots: ["doom", "shop", "treasures"],
  announces: ["buy", "hint", "no_hint"],
  hasBot: true,
  advice: ({ legend }) => legend.help?.[0],
  tabs: ({ view }) => ({ slots: itemsIn(view, "shop").length ? "For sale" : "Items" }),

  seatNotes({ entities }, seat) {
    const seeker = Object.values(entities).find((entity) => entity.seat === seat);
    if (!seeker) return [];
    const { down, hp, max_hp, climbing } = seeker;
    return [down ? "down" : `${hp}/${max_hp} HP`, climbing && "ready to climb"];
  },

  shiftedMove: {
    about: "Flag the tile beside you",
    press: ({ view, cursor }, direction) => cursor.useOn(beside(playerTile(view), direction)),
  },

  marks({ view, cursor }) {
    if (view.result) return { near: [] };
    const centre = cursor.tile && isNumber(view, cursor.tile) ? cursor.tile : playerTile(view);
    const hint = view.proof;
    const hinted = hint && { hinted: [[hint.x, hint.y]], proof: hint.numbers };
    return { near: square(centre, 1), ...hinted };
  },
};
