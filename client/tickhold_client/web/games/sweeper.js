/** Sweeper's add-on: a number's neighbours, quick flags, safe travel, and confirmations. */
/** @import {Tile, View} from "../protocol/types.js" */
/** @import {Play} from "../play/play.js" */
/** @import {Addon, Shortcut} from "./addons.js" */
import { beside, groundAt, playerTile, square } from "../play/scene.js";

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
    return tile ? play.input.travel(tile) : play.say(`You have not found the ${name} yet.`);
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
    "long press.",
  keys: { ">": goingTo("U*", "stair"), m: goingTo("M", "merchant") },
  ignoresCase: true,
  explainedSlots: ["doom", "shop", "treasures"],

  shiftedMove: {
    about: "Flag the tile beside you",
    press: ({ view, cursor }, direction) => cursor.useOn(beside(playerTile(view), direction)),
  },

  marks({ view, cursor }) {
    if (view.result) return { near: [] };
    const centre = cursor.tile && isNumber(view, cursor.tile) ? cursor.tile : playerTile(view);
    return { near: square(centre, 1) };
  },

  ground:
    ({ view }) =>
    (tile) =>
      isNumber(view, tile),
  stopsHeldKey: ({ view }, toward) => !isNumber(view, toward),

  danger({ view }) {
    const spent = view.items.exhaustion?.left === 0;
    return spent ? "Each step now costs HP, so take them one at a time." : undefined;
  },

  question({ view }, action, toward) {
    const ahead = toward && groundAt(view, toward);
    if (ahead === "E") {
      const { hp, dice } = view.stats;
      // Half a roll of ten-sided dice.
      const [least, most] = [Math.max(1, Math.floor(dice / 2)), dice * 5];
      const text = `It will cost ${least} to ${most} HP, and you have ${hp}.`;
      return { title: "Fight the monster?", text, yes: "Fight", danger: most >= hp };
    }
    if (ahead === "U" || action.do === "rope") {
      return { title: "Climb to the next floor?", text: "There is no way back.", yes: "Climb" };
    }
    return undefined;
  },
};
