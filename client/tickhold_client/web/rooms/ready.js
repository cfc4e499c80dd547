/** Getting ready for a match. */
/** @import {Catalogue} from "../catalogue.js" */
/** @import {Client} from "../client.js" */
/** @import {Room} from "../protocol/room.js" */
/** @import {Message} from "../types.js" */
import { h, keycap, setText } from "../ui/dom.js";
import { singly } from "../ui/presses.js";
import { listed } from "../ui/text.js";

export const READY_KEY = "r";

/** @type {WeakSet<Room>} The rooms whose next match this tab has asked for, or joined when ready. */
export const readiedHere = new WeakSet();

/**
 * @param {Client} client
 * @param {Room} room
 */
export function readyButton(client, room) {
  const label = h("span");
  const toggle = () => {
    const ready = !client.member?.ready;
    if (ready) readiedHere.add(room);
    else readiedHere.delete(room);
    return client.request("ready", { ready });
  };
  const attributes = { onclick: singly(toggle), "data-key": READY_KEY };
  const element = h("button.ready", attributes, label, keycap(READY_KEY));
  const draw = () => {
    const { ready, run } = client.member ?? {};
    element.disabled = room.playing;
    element.classList.toggle("primary", !ready && !room.playing);
    setText(label, ready && !room.playing ? "Not ready" : run ? "Rematch" : "Ready");
  };
  return { element, draw };
}

/**
 * What keeps the next match from starting.
 * @param {Client} client
 * @param {Catalogue} catalogue
 * @param {Room} room
 */
export function whatIsAwaited(client, catalogue, { about, members, playing }) {
  if (playing) return "The next match can start when this one is over.";
  /** @type {Message[]} */
  const modes = catalogue.find(about.game)?.modes ?? [];
  const [fewest] = modes.find(({ id }) => id === about.mode)?.seats ?? [2];
  const needed = Math.max(2, fewest);
  const missing = needed - members.length;
  if (missing > 0) return `Waiting for ${missing > 1 ? `${missing} more` : "somebody"} to join.`;
  const slow = members
    .filter(({ ready }) => !ready)
    .map(({ player }) => (player === client.account?.name ? "you" : player));
  if (slow.length === members.length) return "The match starts when all are ready.";
  if (slow.length) return `Waiting for ${listed(slow)} to be ready.`;
  const offline = members.filter(({ online }) => !online).map(({ player }) => player);
  if (members.length - offline.length >= needed) return "Everybody is ready.";
  return `Waiting for ${listed(offline)} to come back.`;
}
