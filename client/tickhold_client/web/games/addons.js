/** Add-ons for the bundled games. Every game is fully playable without one. */
/** @import {Look, Message, Offer, Tile, View} from "../types.js" */
/** @import {Part, Play} from "../play/play.js" */
import { dungeon } from "./dungeon.js";
import { loop } from "./loop.js";
import { sweeper } from "./sweeper.js";

/**
 * @typedef {object} Shortcut
 * @property {string} about
 * @property {(play: Play) => unknown} press
 * @property {(play: Play) => unknown} [button] Gives it a button, and says if that is enabled.
 */

/**
 * @typedef {object} Addon
 * @property {{rows: string[], colours: Record<string, string>}} [thumbnail] For the main menu.
 * @property {string} [hint] Shown under the map when nothing else is.
 * @property {Record<string, Shortcut>} [keys]
 * @property {boolean} [ignoresCase] Whether a capital letter does what the small one does.
 * @property {{about: string, press: (play: Play, direction: string) => unknown}} [shiftedMove]
 * @property {(thing: Message, plain: Look) => Look} [look] For an entity or item.
 * @property {(play: Play) => Record<string, Tile[]>} [marks] Tiles by class name.
 * @property {(play: Play) => Part} [panel]
 * @property {string[]} [panelActions] The actions that the panel has buttons for.
 * @property {string} [mainAction] The action whose button stands out.
 * @property {string[]} [explainedSlots] Slots whose items are always shown with their effect.
 * @property {string[]} [pushesOut] Slots that drop their oldest item to make room.
 * @property {string[]} [announces] Kinds of event that are also shown under the map.
 * @property {boolean} [showsTick] Whether the view's `tick` is shown with the stats.
 * @property {(play: Play) => string | undefined} [advice] Shown with the goal.
 * @property {(play: Play) => {slots?: string, extras?: string}} [tabs] On a small screen, the
 *   titles of the tabs for the items and for `panel`.
 * @property {(play: Play, offer: Offer) => string | undefined} [keyFor] For offers without one.
 * @property {(play: Play, offer: Offer, item: Message) => string | undefined} [verb] On its button.
 * @property {boolean} [hasBot] Whether `tickhold bot` plays it.
 * @property {(view: View, seat: number) => (string | false)[]} [seatNotes] How a seat is doing.
 * @property {string[]} [quietFields] Fields of entities and items that are not worth listing.
 */

const ADDONS = new Map(Object.entries({ loop, dungeon, sweeper }));

/** @type {(game: string) => Addon} */
export const addonFor = (game) => ADDONS.get(game) ?? {};
