/** The tokens that this browser holds. A token may be the only way into its account. */
/** @import {Client} from "./client.js" */
import { recall, remember } from "./storage.js";

/** @typedef {{name: string, token: string}} Held */

/**
 * Tokens are kept by store, since different ones may take turns at one address.
 * @param {Client} client
 */
const slot = (client) => `account.${client.server.instance}`;

/**
 * The present account, and the `others` that it took the place of. They are one record, so that a
 * write that fails loses none. A `name` without a `token` is an account that has to log in again.
 * @param {Client} client
 * @returns {Partial<Held> & {others: Held[]}}
 */
export const heldTokens = (client) => ({ others: [], ...recall(slot(client)) });

/**
 * Makes the client's account the present one.
 * @param {Client} client
 */
export function keepToken(client) {
  if (!client.account) return;
  const { name, token } = client.account;
  const { others, ...present } = heldTokens(client);
  // Not by name, which may have passed to another account since.
  const rest = [present, ...others].filter((held) => held.token && held.token !== token);
  remember(slot(client), { name, token, others: rest });
}

/**
 * @param {Client} client
 * @param {string} token
 * @param {{name?: string}} [remains] What stays of the present account, if the token is its own.
 */
export function dropToken(client, token, remains = {}) {
  const { others, ...present } = heldTokens(client);
  remember(slot(client), {
    ...(present.token === token ? remains : present),
    others: others.filter((held) => held.token !== token),
  });
}
