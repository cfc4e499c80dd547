/** This browser's account: storing its token, taking one from a link, and signing in. */
/** @import {Client} from "./protocol/client.js" */
import { Refused } from "./protocol/errors.js";
import { recall, remember } from "./storage.js";
import { confirm, openDialog } from "./ui/dialog.js";
import { field, h } from "./ui/dom.js";
import { form } from "./ui/form.js";
import { toast } from "./ui/toast.js";

/** @param {string} hostname As a URL gives it. */
export const isLoopback = (hostname) =>
  /^((.+\.)?localhost\.?|127(\.\d+){3}|\[::1\])$/.test(hostname);

/**
 * Tokens are kept by store, since different ones may take turns at one address.
 * @param {Client} client
 */
const slot = (client) => `account.${client.server.instance}`;

/** @param {Client} client */
export const keepAccount = (client) => remember(slot(client), client.account);

/** @param {Client} client */
export function signOut(client) {
  remember(slot(client), null);
  // A connection cannot log out, so the page starts a new one.
  history.replaceState(null, "", "#/");
  location.reload();
}

/**
 * Logs in with the token that this browser holds, if it is not logged in.
 * @param {Client} client
 */
export async function restoreAccount(client) {
  const held = recall(slot(client));
  if (client.account || !held?.token) return;
  const refusal = await refusalOfToken(client, held.token);
  // A ban may be lifted, and the token is good again then.
  if (refusal?.reply.banned) return toast(refusal.message, "bad");
  if (refusal) {
    // The name stays, or a guest account would be made unasked and hide this one's runs.
    remember(slot(client), { name: held.name });
    toast(`The server no longer accepts this browser as ${held.name}. Sign in again.`, "bad");
  }
}

/**
 * Becomes the account that a link hands over. A link must not cost anybody the account that they
 * had, whose token may be the only way into it.
 * @param {Client} client
 * @param {string} token
 */
export async function adoptAccount(client, token) {
  const held = recall(slot(client));
  if (await refusalOfToken(client, token)) return toast("That sign-in link is not valid.", "bad");
  const offered = client.account?.name;
  if (held?.token && held.name !== offered) {
    // Until the answer, a lost connection must come back as the account that was here.
    client.account = held;
    await refusalOfToken(client, held.token);
    const agreed = await confirm({
      title: `Switch to ${offered}?`,
      text:
        `This browser is signed in as ${held.name}. Without a password, there is no way back ` +
        "into that account.",
      yes: "Switch",
      no: `Stay ${held.name}`,
      danger: true,
    });
    if (!agreed) return;
    await client.signIn("login", { token });
  }
  keepAccount(client);
  toast(`Signed in as ${offered}.`, "good");
}

/**
 * Logs in, and returns the refusal if the token is no good.
 * @param {Client} client
 * @param {string} token
 */
async function refusalOfToken(client, token) {
  try {
    await client.signIn("login", { token });
    return null;
  } catch (error) {
    if (error instanceof Refused && error.code === "unauthorized") return error;
    throw error;
  }
}

/**
 * Makes sure of an account, and says whether there is one. On one's own machine, nobody is asked.
 * @param {Client} client
 */
export async function requireAccount(client) {
  // Another tab may have signed in meanwhile.
  await restoreAccount(client);
  if (client.account) return true;
  if (
    isLoopback(location.hostname) &&
    client.server.registration !== false &&
    !recall(slot(client))
  ) {
    const [number] = crypto.getRandomValues(new Uint32Array(1));
    await client.signIn("register", { name: `guest-${number.toString(36)}` });
    keepAccount(client);
  } else {
    await openDialog("Sign in", (answer) => signInForm(client, answer));
  }
  return Boolean(client.account);
}

/** Says whether a password may be sent, asking first if others could read it on its way. */
export async function maySendPassword() {
  if (location.protocol === "https:" || isLoopback(location.hostname)) return true;
  return confirm({
    title: "Send your password in clear?",
    text:
      `The connection to ${location.host} is not encrypted, so anyone on the way can read ` +
      "it. Never send one that you use elsewhere.",
    yes: "Send it",
    danger: true,
  });
}

/**
 * @param {Client} client
 * @param {() => void} done
 */
export function signInForm(client, done) {
  const open = client.server.registration !== false;
  const name = h("input", { required: true, autocomplete: "username", autocapitalize: "none" });
  name.value = recall(slot(client))?.name ?? "";
  const password = h("input", { type: "password", autocomplete: "current-password" });
  /** @param {HTMLButtonElement | null} button */
  const submit = async (button) => {
    const t = button?.value === "register" ? "register" : "login";
    if (t === "login" && !password.value) throw new Refused({ message: "Enter your password." });
    if (password.value && !(await maySendPassword())) return;
    await client.signIn(t, { name: name.value.trim(), password: password.value || undefined });
    keepAccount(client);
    done();
  };
  const hint = open
    ? "A new account may go without. It then lives in this browser alone."
    : "This server takes no new accounts.";
  return form(
    submit,
    [field("Name", name), field("Password", password, hint)],
    [
      h("button.primary", { value: "login" }, "Log in"),
      open && h("button", { value: "register" }, "Create account"),
    ],
  );
}
