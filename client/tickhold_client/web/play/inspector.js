/** The line under the map: what is pointed at, or what the player should know. */
/** @import {Look, Message} from "../types.js" */
/** @import {Part, Play} from "./play.js" */
import { h, keycap, reconcile } from "../ui/dom.js";
import { listed, shown } from "../ui/text.js";
import { glyph } from "./panels.js";
import { entitiesAt, groundAt, groundLook } from "./scene.js";

const PLACEMENT = new Set(["kind", "x", "y", "slot", "order", "max_hp", "seat"]);

/**
 * An entity's or item's own fields, in words.
 * @param {Play} play
 * @param {Message} thing
 */
export function traits({ addon }, thing) {
  const own = Object.entries(thing).filter(
    ([name]) => !PLACEMENT.has(name) && !addon.quietFields?.includes(name),
  );
  return own.map(([name, value]) => {
    const words = name.replaceAll("_", " ");
    if (name === "hp") return `${shown(value)}${thing.max_hp ? `/${shown(thing.max_hp)}` : ""} HP`;
    if (name === "cost") return `a fight costs ${shown(value)} HP`;
    if (typeof value === "boolean") return value ? words : `not ${words}`;
    return `${words} ${shown(value)}`;
  });
}

/** @type {(play: Play) => Part} */
export function inspector(play) {
  const element = h("div.inspector", { role: "status" });
  /** @param {Message} line */
  const build = ({ remark, hint, look, notes }) => {
    if (remark) return h("p.remark", {}, remark);
    if (hint) return h("p.muted", {}, hint);
    const details = notes.length > 0 && h("em", {}, ` (${notes.join(", ")})`);
    return h("p", {}, glyph(look), h("strong", {}, look.name), details, ` ${look.about}`);
  };
  const draw = () => {
    const lines = [...(play.remark ? [{ remark: play.remark }] : []), ...inspected(play)];
    reconcile(element, lines.length ? lines : [{ hint: hint(play) }], build);
  };
  return { element, draw };
}

/**
 * @param {Play} play
 * @returns {{look: Look, notes: string[]}[]}
 */
function inspected(play) {
  const { view, legend, cursor } = play;
  /** @param {Message} thing */
  const describe = (thing) => ({ look: play.lookOf(thing), notes: traits(play, thing) });
  const item = cursor.item && view.items?.[cursor.item];
  if (item) return [describe(item)];
  const ground = cursor.tile && groundAt(view, cursor.tile);
  if (!cursor.tile || !ground) return [];
  const things = entitiesAt(view, cursor.tile).map(describe);
  things.sort((one, other) => other.look.layer - one.look.layer);
  return [...things, { look: groundLook(legend, ground), notes: [] }];
}

/** @param {Play} play */
function hint(play) {
  if (play.match.countingDown) return "The match is about to start.";
  if (play.acting && play.view.clock?.paused) return "Paused. You can still act.";
  return (
    waitingHint(play) ||
    (play.acting && play.addon.hint) ||
    "Point at anything to learn what it is."
  );
}

/** @param {Play} play */
function waitingHint({ view, seats, acting, run, match, turnTimer }) {
  /** @type {number[]} */
  const awaited = view.waiting_for ?? [];
  if (!seats || !awaited.length) return "";
  if (acting && awaited.some((seat) => seat === run.about.seat)) {
    // The players' bar counts down, if it knows when the turn began.
    const seconds = !turnTimer.secondsLeft && match.room?.about.turn_seconds;
    const limit = seconds ? `, within ${shown(seconds)} seconds` : "";
    return `${awaited.length === 1 ? "Your move" : "You and others are to move"}${limit}.`;
  }
  return `Waiting for ${listed(awaited.map((seat) => seats[seat].player))}.`;
}

/** @type {(play: Play) => Part} Says what the cursor is for, while the keys steer it. */
export function cursorBanner(play) {
  const element = h("div.cursor-banner");
  const cancel = () => play.cursor.dismiss();
  /** @param {string} text */
  const build = (text) =>
    h("p", {}, text, h("button.small", { onclick: cancel }, "Cancel", keycap("Esc")));
  const draw = () => {
    const { aimed, steered } = play.cursor;
    const text = aimed ? `${aimed.label}: choose a marked tile` : "Looking around";
    reconcile(element, steered ? [text] : [], build);
  };
  return { element, draw };
}
