/** Which run belongs to which room. */
/** @import {Client} from "../client.js" */
/** @import {Message} from "../types.js" */
import { launched } from "../launch.js";
import { ignoreFailure } from "../protocol/errors.js";

/**
 * The account's run in the heard room's match, for as long as it goes on.
 * @param {Client} client
 */
export const runToPlay = ({ room, member }) =>
  room?.playing && member?.status === "playing" ? member.run : undefined;

/** @type {(members: Message[], run: string) => boolean} */
const holds = (members, run) => members.some((member) => member.run === run);

/**
 * The heard room, if a run is of its latest match.
 * @param {Client} client
 * @param {string} run
 */
export const roomOfRun = ({ room }, run) => (room && holds(room.players, run) ? room : undefined);

/**
 * Hears the account's room whose latest match has the attached run, if there is one.
 * @param {Client} client
 */
export async function rejoinMatch(client) {
  if (!client.run || !client.account || !client.hasRooms) return;
  const { run, ranked, role } = client.run.about;
  if (ranked || role === "replay" || launched(run) || roomOfRun(client, run)) return;
  const { rooms } = await client.request("rooms", { mine: true });
  const found = rooms.find((/** @type {Message} */ { members }) => holds(members, run));
  // The run can be played without its room.
  if (found) await client.request("join", { room: found.room }).catch(ignoreFailure);
}
