/** Add-ons for the bundled games. Every game is fully playable without one. */
/** @import {Look, Message, Offer, Tile} from "../protocol/types.js" */
/** @import {Part, Play} from "../play/play.js" */
/** @import {Ground} from "../play/travel.js" */
import { dungeon } from "./dungeon.js";
import { loop } from "./loop.js";
import { sweeper } from "./sweeper.js";

/**
 * @typedef {{title: string, text: string, yes: string, danger?: boolean}} Question
 * @typedef {object} Shortcut
 * @property {string} about
 * @property {(play: Play) => unknown} press
 * @property {(play: Play) => unknown} [button] Whether it is worth a button just now.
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
 * @property {(play: Play, action: Message, toward?: Tile) => Question | undefined} [question]
 * @property {(play: Play, goal: Tile) => Ground} [ground] Where travel may go.
 * @property {(play: Play, next: Tile) => string | undefined} [danger] Why travel must stop.
 * @property {(play: Play, toward: Tile) => boolean} [stopsHeldKey]
 * @property {(play: Play, offer: Offer) => string | undefined} [keyFor] For offers without one.
 * @property {(offer: Offer, item: Message) => string | undefined} [verb] On an item's button.
 * @property {string[]} [quietFields] Fields of entities and items that are not worth listing.
 */

const ADDONS = new Map(Object.entries({ loop, dungeon, sweeper }));

/** @type {(game: string) => Addon} */
export const addonFor = (game) => ADDONS.get(game) ?? {};
