/** Whose chat this browser hides. The server is not told. */
/** @import {Client} from "../client.js" */
import { recall, remember } from "../storage.js";

const changes = new EventTarget();

/** @param {Client} client */
const slot = (client) => `muted.${client.server.instance}`;

/** @type {(client: Client) => string[]} */
export const mutedPlayers = (client) => recall(slot(client)) ?? [];

/**
 * @param {Client} client
 * @param {string} player
 */
export function toggleMute(client, player) {
  const muted = new Set(mutedPlayers(client));
  if (!muted.delete(player)) muted.add(player);
  remember(slot(client), [...muted]);
  changes.dispatchEvent(new Event("change"));
}

/** @type {(listener: () => void, signal: AbortSignal) => void} */
export const onMutes = (listener, signal) =>
  changes.addEventListener("change", listener, { signal });
