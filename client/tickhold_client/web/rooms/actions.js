/** Getting into and out of a room. */
/** @import {Client} from "../client.js" */
/** @import {Fields} from "../protocol/api.js" */
/** @import {Message} from "../types.js" */
import { Refused } from "../protocol/errors.js";
import { go, redirect, route } from "../routes.js";
import { requireName } from "../sign-in.js";
import { confirm } from "../ui/dialog.js";
import { runToPlay } from "./matches.js";

/** @param {{code: string}} room */
export const roomAddress = ({ code }) => route("join", code);

/**
 * The address of the form for a room that plays what a run did.
 * @param {Message} run
 */
export const hostAgain = ({ game, mode, map }) => route("host", game, { mode, map });

/** @param {Client} client */
export function requireRooms(client) {
  if (!client.hasRooms) throw new Refused({ message: "This server has no rooms." });
}

/**
 * Hosts or joins, and shows the room. There is no reply if the person would not sign in.
 * @template {"host" | "join"} T
 * @param {Client} client
 * @param {T} t
 * @param {Fields<T>} fields
 */
export async function enterRoom(client, t, fields) {
  if (!(await requireName(client))) return undefined;
  const reply = await client.request(t, fields);
  go(roomAddress({ code: reply.room }));
  return reply;
}

/** @param {Client} client */
export async function leaveRoom(client) {
  const question = {
    title: "Leave the room?",
    text: "You resign this match, and give up your place.",
    yes: "Leave",
    danger: true,
  };
  if (runToPlay(client) && !(await confirm(question))) return;
  await client.part();
  // Going back to the room's address would join it again.
  redirect(route("together"));
}
