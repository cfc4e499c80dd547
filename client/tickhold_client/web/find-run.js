/** @import {Client} from "./client.js" */
/** @import {Message} from "./types.js" */

// The most that a server gives.
const PAGE = 200;

/**
 * The account's last played run that passes a test.
 * @param {Client} client
 * @param {(run: Message) => boolean} test
 * @returns {Promise<Message | undefined>}
 */
export async function findRun(client, test) {
  /** @type {string | undefined} */
  let before;
  do {
    const { runs, next } = await client.request("runs", { before, limit: PAGE });
    const found = runs.find(test);
    if (found) return found;
    before = next;
  } while (before);
}
