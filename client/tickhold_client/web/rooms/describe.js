/** A room in words. */
/** @import {Catalogue} from "../catalogue.js" */
/** @import {Message} from "../types.js" */
import { shown } from "../ui/text.js";

/** @type {Record<string, string>} */
const WHY_PARTED = {
  kicked: "The host has removed you, and you cannot join again.",
  absent: "Your place has gone: you were offline too long, or left on another connection.",
  closed: "The room has closed.",
  lost: "Your place went while the connection was down.",
};

/** @param {string} reason */
export const whyParted = (reason) => WHY_PARTED[reason] ?? "You have lost your place.";

/** @type {(catalogue: Catalogue, room: Message) => string} */
export const describeRoom = (catalogue, room) =>
  `${room.kind === "race" ? "Race: " : ""}${catalogue.describe(room)}`;

/** @param {Message} room */
export const roomTerms = (room) =>
  [
    room.public ? "Public" : "By invitation",
    `up to ${room.size} players`,
    room.minutes && `${shown(room.minutes)} min`,
    room.turn_seconds && `${shown(room.turn_seconds)} s a turn`,
  ]
    .filter(Boolean)
    .join(" · ");
