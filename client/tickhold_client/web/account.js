/** Getting into and out of an account, without losing the way into another. */
/** @import {Client} from "./client.js" */
/** @import {Message} from "./types.js" */
/** @import {Held} from "./tokens.js" */
import { Refused, ignoreFailure } from "./protocol/errors.js";
import { canRemember } from "./storage.js";
import { dropToken, heldTokens, keepToken } from "./tokens.js";
import { confirm } from "./ui/dialog.js";
import { toast } from "./ui/toast.js";

const GUEST_PREFIX = "guest-";
// Other tabs can get a lock sooner than they see what its last holder wrote to local storage.
const LOCK_LINGER_MILLISECONDS = 1000;

/** @param {string} hostname As a URL gives it. */
export const isLoopback = (hostname) =>
  /^((.+\.)?localhost\.?|127(\.\d+){3}|\[::1\])$/.test(hostname);

/** @param {Client} client */
export const isGuest = ({ account }) => Boolean(account?.name.startsWith(GUEST_PREFIX));

/**
 * @param {Client} client
 * @param {"register" | "login"} t
 * @param {Message} fields
 */
export async function signIn(client, t, fields) {
  if (t === "register" && !canRemember()) {
    const message =
      "No account was made, since this browser could not keep it: its storage for this site is " +
      "full or forbidden. Allow site data, or play a practice run.";
    throw new Refused({ message });
  }
  await client.request(t, fields);
  keepToken(client);
}

/**
 * @param {Client} client
 * @param {"logout" | "unregister"} t
 * @param {Message} [fields]
 */
export async function signOut(client, t, fields) {
  const token = client.account?.token;
  await client.request(t, fields);
  if (token) dropToken(client, token);
}

/**
 * Revokes every token that this browser holds of the account. Each login by password made one.
 * @param {Client} client
 * @param {Held} account
 */
export async function logOut(client, account) {
  const namesakes = heldTokens(client).others.filter(({ name }) => name === account.name);
  for (const { token } of [...namesakes, account]) {
    const refusal = await refusalOfToken(client, token);
    if (!refusal && client.account?.name === account.name) await signOut(client, "logout");
  }
}

/**
 * Learns of a name or a password that another tab or client has set. It leaves any run.
 * @param {Client} client
 */
export async function refreshAccount(client) {
  if (!client.account) return null;
  const { room } = client;
  await client.request("login", { token: client.account.token });
  // A login stops the hearing of a room, and an offline member soon loses their place.
  if (room) await client.request("join", { room: room.code }).catch(ignoreFailure);
  // Another tab may have gone on to another account, which then stays the present one.
  if (heldTokens(client).token === client.account.token) keepToken(client);
  return client.account;
}

/**
 * Logs in with the present token, if the client is not logged in.
 * @param {Client} client
 */
export async function restoreAccount(client) {
  const { name, token } = heldTokens(client);
  if (!client.account && name && token) await returnTo(client, { name, token });
}

/**
 * Logs in with a token that this browser holds, or says why that failed.
 * @param {Client} client
 * @param {Held} held
 */
export async function returnTo(client, { name, token }) {
  const refusal = await refusalOfToken(client, token);
  if (!refusal) return keepToken(client);
  // A ban may be lifted, and the token is good again then.
  if (refusal.reply.banned) return toast(refusal.message, "bad");
  // The name stays, or a guest account would be made unasked and hide this one's runs.
  dropToken(client, token, { name });
  toast(`The server no longer accepts this browser as ${name}.`, "bad");
}

/**
 * Becomes the account that a link hands over. Anybody can send a link, so it asks before it takes
 * the place of another.
 * @param {Client} client
 * @param {string} token
 */
export async function adoptAccount(client, token) {
  const present = client.account;
  if (await refusalOfToken(client, token)) return toast("That sign-in link is not valid.", "bad");
  const offered = client.account?.name;
  if (present && present.name !== offered) {
    // Until the answer, a lost connection must come back as the account that was here.
    client.account = present;
    await refusalOfToken(client, present.token);
    const agreed = await confirm({
      title: `Switch to ${offered}?`,
      text:
        `This browser is signed in as ${present.name}. That account keeps its runs, and you can ` +
        "go back to it under your name at the top.",
      yes: "Switch",
      no: `Stay ${present.name}`,
    });
    if (!agreed) return;
    await client.request("login", { token });
  }
  keepToken(client);
  toast(`Signed in as ${offered}.`, "good");
}

/**
 * Logs in, and returns the refusal if the token is no good.
 * @param {Client} client
 * @param {string} token
 */
async function refusalOfToken(client, token) {
  try {
    await client.request("login", { token });
    return null;
  } catch (error) {
    if (error instanceof Refused && error.code === "unauthorized") return error;
    throw error;
  }
}

/**
 * Makes a guest account if the server is on this machine and the browser knows of no account.
 * Tabs take turns, so that they all end up as one guest.
 * @param {Client} client
 * @returns {Promise<void>}
 */
export async function welcomeGuest(client) {
  if (!isLoopback(location.hostname) || client.server.registration === false) return;
  const register = async () => {
    await restoreAccount(client);
    const { name, others } = heldTokens(client);
    if (name || others.length) return;
    const [number] = crypto.getRandomValues(new Uint32Array(1));
    await signIn(client, "register", { name: GUEST_PREFIX + number.toString(36) });
  };
  return new Promise((resolve, reject) => {
    const turn = async () => {
      await register().then(resolve, reject);
      await new Promise((done) => setTimeout(done, LOCK_LINGER_MILLISECONDS));
    };
    // Locks are refused where storage is forbidden, and `register` then says so.
    navigator.locks.request("tickhold.guest", turn).catch(turn);
  });
}
