/** What the heard room does to the page, whichever screen is on show. */
/** @import {Client} from "../client.js" */
import { go, redirect, route } from "../routes.js";
import { setText } from "../ui/dom.js";
import { toast } from "../ui/toast.js";
import { roomAddress } from "./actions.js";
import { whyParted } from "./describe.js";
import { runToPlay } from "./matches.js";
import { readiedHere } from "./ready.js";

/**
 * Opens each match as it starts, says why a place was lost, and keeps a link to the room.
 * @param {Client} client
 * @param {HTMLElement} link
 */
export function watchRoom(client, link) {
  let last = { room: client.room, match: 0 };
  const openNewMatch = () => {
    const { room } = client;
    const started = room === last.room && room?.about.match !== last.match;
    if (room && room !== last.room && !room.playing && client.member?.ready) readiedHere.add(room);
    last = { room, match: room?.about.match ?? 0 };
    const run = runToPlay(client);
    // Another window of the account must not take the run from the one in use.
    if (!room || !started || !readiedHere.delete(room) || !run) return;
    (location.hash === roomAddress(room) ? redirect : go)(route("play", run));
  };
  const showLink = () => {
    link.hidden = !client.room;
    if (!client.room) return;
    link.setAttribute("href", roomAddress(client.room));
    setText(link, `Room ${client.room.code}`);
  };
  const explain = (/** @type {any} */ { detail: { room, reason } }) => {
    const onShow = location.hash === roomAddress({ code: room });
    if (reason !== "left" && !onShow) toast(`Room ${room}: ${whyParted(reason)}`, "bad");
  };
  client.addEventListener("room", openNewMatch);
  client.addEventListener("parted", explain);
  for (const type of ["room", "parted", "account"]) client.addEventListener(type, showLink);
}
