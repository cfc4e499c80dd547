/** @import {Look} from "../types.js" */
/** @import {Play} from "./play.js" */
import { CHAT_KEY } from "../rooms/chat.js";
import { tell } from "../ui/dialog.js";
import { h } from "../ui/dom.js";
import { isMove } from "./offers.js";
import { glyph } from "./panels.js";

/** @param {Play} play */
export function showHelp(play) {
  const { legend } = play;
  const key = (/** @type {string[]} */ [keys, about]) => [h("dt", {}, keys), h("dd", {}, about)];
  const symbol = (/** @type {Look} */ look) => [
    h("dt", {}, glyph(look), look.name),
    h("dd", {}, look.about),
  ];
  const looks = [...Object.values(legend.tiles), ...Object.values(legend.kinds)];
  const content = h(
    "div.help",
    {},
    (legend.help ?? []).map((paragraph) => h("p", {}, paragraph)),
    h("h3", {}, "Controls"),
    h("dl", {}, controls(play).map(key)),
    h("h3", {}, "Symbols"),
    h("dl", {}, looks.map(symbol)),
  );
  const { game } = play.catalogue.names(play.run.about);
  return play.clock.stoppedFor(() => tell(`How to play ${game}`, content));
}

/**
 * @param {Play} play
 * @returns {string[][]}
 */
function controls({ offers, addon, clock, range, acting, match, mayUndo }) {
  const moving = [
    ["Arrows, WASD, hjkl", "Move, or steer the cursor"],
    ["Click, or tap twice", "Go to that tile, or to beside what is on it"],
  ];
  const playing = [
    ...new Map(
      offers.all.flatMap((offer) =>
        offer.key && !isMove(offer) ? [[offer.key, offer.label]] : [],
      ),
    ),
    ...Object.entries(addon.keys ?? {}).map(([key, { about }]) => [key, about]),
    ...(addon.shiftedMove ? [["Shift + direction", addon.shiftedMove.about]] : []),
    ["Enter", "List all actions, or choose the tile under the cursor"],
    ["Tab", "Jump to the next marked tile, while choosing one"],
    ["Right click, long press", "Use the action that can target that tile"],
  ];
  const secondTries = [
    ["u", "Undo, which makes the run unranked"],
    ["R", "Restart"],
  ];
  const timing = [
    ["Space", "Play or pause"],
    ...(clock.mayStep ? [[".", "One step"]] : []),
    ["+ -", "Faster, slower"],
  ];
  return [
    ...(offers.all.some(isMove) ? moving : []),
    ...(acting ? playing : []),
    ...(mayUndo ? secondTries : []),
    ...(clock.adjustable ? timing : []),
    ...(range ? [["← → ↓ ↑", "Back and on by one step, or by fifty"]] : []),
    ...(match.hasChat ? [[CHAT_KEY, "Write in the chat. Esc comes back to the game"]] : []),
    ["x", "Look around with the cursor"],
    ["Esc", "Cancel, or open the menu"],
  ];
}
