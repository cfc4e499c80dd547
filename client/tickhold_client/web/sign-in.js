/** Asking who somebody is. */
/** @import {Client} from "./client.js" */
import { isLoopback, restoreAccount, returnTo, signIn, welcomeGuest } from "./account.js";
import { Refused } from "./protocol/errors.js";
import { heldTokens } from "./tokens.js";
import { cancelButton, confirm, openDialog } from "./ui/dialog.js";
import { field, fill, h } from "./ui/dom.js";
import { form } from "./ui/form.js";
import { singly } from "./ui/presses.js";

/**
 * Makes sure of an account, and says whether there is one.
 * @param {Client} client
 */
export async function requireAccount(client) {
  if (!(await findAccount(client))) {
    await openDialog("Sign in", (answer) => [
      signInForm(client, answer, { register: true, cancel: cancelButton(answer) }),
      goBackButtons(client, answer),
    ]);
  }
  return Boolean(client.account);
}

/**
 * As `requireAccount`, for somebody whom others wait for: a newcomer need only give a name.
 * @param {Client} client
 */
export async function requireName(client) {
  if (await findAccount(client)) return true;
  await openDialog("Who is playing?", (answer) => nameForm(client, answer, cancelButton(answer)));
  return Boolean(client.account);
}

/**
 * Takes an account if that needs no question, and says whether there is one.
 * @param {Client} client
 */
export async function findAccount(client) {
  // Another tab may have signed in meanwhile.
  await restoreAccount(client);
  if (!client.account) await welcomeGuest(client);
  return Boolean(client.account);
}

/**
 * Makes an account from a name alone. It gives way to the full form for those who have one.
 * @param {Client} client
 * @param {() => void} done
 * @param {HTMLElement} [cancel]
 */
export function nameForm(client, done, cancel) {
  const element = h("div.sign-in");
  const showFullForm = () => {
    fill(
      element,
      signInForm(client, done, { register: true, cancel }),
      goBackButtons(client, done),
    );
    return element;
  };
  const held = heldTokens(client);
  if (held.name || held.others.length || client.server.registration === false) {
    return showFullForm();
  }
  const name = h("input", { required: true, autofocus: true, autocomplete: "nickname" });
  const register = () => signIn(client, "register", { name: name.value.trim() }).then(done);
  const onclick = () => showFullForm().querySelector("input").focus();
  return fill(
    element,
    form(register, field("Your name", name, "The others see it. You need no password."), [
      cancel,
      h("button.primary", {}, "Continue"),
      h("button.quiet", { type: "button", onclick }, "I have an account"),
    ]),
  );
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
 * @param {{register?: boolean, cancel?: HTMLElement}} [more] `register` if a new account would do.
 */
export function signInForm(client, done, { register, cancel } = {}) {
  const open = client.server.registration !== false;
  const name = h("input", { required: true, autocomplete: "username", autocapitalize: "none" });
  if (!client.account) name.value = heldTokens(client).name ?? "";
  const password = h("input", { type: "password", autocomplete: "current-password" });
  /** @param {HTMLButtonElement | null} button */
  const submit = async (button) => {
    const t = button?.value === "register" ? "register" : "login";
    if (t === "login" && !password.value) throw new Refused({ message: "Enter your password." });
    if (password.value && !(await maySendPassword())) return;
    await signIn(client, t, { name: name.value.trim(), password: password.value || undefined });
    done();
  };
  const hint = open
    ? "A new account may go without. It then lives in this browser alone."
    : "This server takes no new accounts.";
  return form(
    submit,
    [field("Name", name), field("Password", password, register ? hint : undefined)],
    [
      cancel,
      h("button.primary", { value: "login" }, "Log in"),
      register && open && h("button", { value: "register" }, "Create account"),
    ],
  );
}

/**
 * A button for each account that this browser has left without signing out.
 * @param {Client} client
 * @param {() => void} done
 */
export function goBackButtons(client, done) {
  const others = heldTokens(client).others.filter(
    ({ name, token }) => token !== client.account?.token && name !== client.account?.name,
  );
  const buttons = others.map((held) => {
    const onclick = singly(() => returnTo(client, held).then(done));
    return h("button", { onclick }, `Go back to ${held.name}`);
  });
  return buttons.length > 0 && h("div.buttons", {}, buttons);
}
