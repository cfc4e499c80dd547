/** Attaches to the run that an address names, or explains why that cannot be done. */
/** @import {ScreenContext} from "../main.js" */
/** @import {Message} from "../types.js" */
import { launched } from "../launch.js";
import { Refused } from "../protocol/errors.js";
import { route, setAddress } from "../routes.js";

const WHY_UNSEEN =
  "Other people cannot open a run that is private or practice, a daily attempt before its day is " +
  "over, or an unfinished run that is not being played just now.";
const PRACTICE_ENDED = "That was a practice run, which is never saved and ends with its page.";

/**
 * Resolves to the server's reply, or to null if the run would have to be another account's.
 * @param {ScreenContext} context
 * @returns {Promise<Message | null>}
 */
export async function attach(context) {
  if (context.screen === "play") return resume(context);
  if (context.screen === "follow") return follow(context, context.id);
  try {
    return await (context.screen === "watch" ? watch(context) : replay(context));
  } catch (/** @type {any} */ error) {
    if (error.code !== "not_found") throw error;
    if (context.query.player) return follow(context, context.query.player);
    throw new Refused({ message: `${error.message} ${WHY_UNSEEN}` });
  }
}

/**
 * A listener for `catch` that goes on to `otherwise` after `not_found`.
 * @template Result
 * @param {() => Result} otherwise
 */
const ifNotFound = (otherwise) => (/** @type {any} */ error) => {
  if (error.code !== "not_found") throw error;
  return otherwise();
};

/** @param {ScreenContext} context */
async function resume({ client, id, query }) {
  const about = client.run?.about;
  if (about?.run === id && about.role === "player") return { warnings: launched(id)?.warnings };
  if (query.practice) throw new Refused({ message: PRACTICE_ENDED });
  if (!client.account) return null;
  return client.attach("resume", { run: id, log: true }).catch(ifNotFound(() => null));
}

/** @param {ScreenContext} context */
function replay({ client, id, query }) {
  const from = /^\d{1,15}$/.test(query.at) ? Number(query.at) : undefined;
  return client.attach("replay", { run: id, from });
}

/**
 * A link to a live run outlasts the run, and then leads to its replay.
 * @param {ScreenContext} context
 */
function watch(context) {
  const { client, id, signal } = context;
  const recorded = async () => {
    const reply = await replay(context);
    if (!signal.aborted) setAddress(route("replay", id));
    return reply;
  };
  return client.attach("watch", { run: id }).catch(ifNotFound(recorded));
}

/**
 * @param {ScreenContext} context
 * @param {string} player
 */
async function follow({ client, signal }, player) {
  if (client.following !== player) await client.follow(player);
  if (!signal.aborted) setAddress(route("follow", client.following ?? player));
  return {};
}
