/** @import {ScreenContext} from "../main.js" */
/** @import {Client} from "../client.js" */
/** @import {Account} from "../types.js" */
/** @import {Child} from "../ui/dom.js" */
import { isGuest, logOut, refreshAccount, signOut } from "../account.js";
import { go, route } from "../routes.js";
import { goBackButtons, maySendPassword, signInForm } from "../sign-in.js";
import { keepToken } from "../tokens.js";
import { cancelButton, confirm, openDialog } from "../ui/dialog.js";
import { field, h } from "../ui/dom.js";
import { form } from "../ui/form.js";
import { singly } from "../ui/presses.js";
import { toast } from "../ui/toast.js";

const NO_PASSWORD =
  "This account has no password, so it is lost if this browser's data is cleared. With one, you " +
  "can log in from any browser or terminal.";

const goHome = () => go("#/");
const showAgain = () => go(route("account"));

/** @type {(title: string, ...content: Child[]) => HTMLElement} */
const card = (title, ...content) =>
  h("section.card", { "aria-label": title }, h("h2", {}, title), ...content);

/** @param {ScreenContext} context */
export async function accountScreen({ client, signal }) {
  const account = await refreshAccount(client);
  if (!account) {
    return h(
      "section.page.narrow",
      {},
      h("h1", {}, "Sign in"),
      h("div.card", {}, signInForm(client, goHome, { register: true })),
      goBackButtons(client, goHome),
    );
  }
  const logIn = async () => {
    const agreed = await openDialog("Log in to another account", (answer) => [
      h("p", {}, `${account.name} keeps its runs, and you can go back to it from this page.`),
      signInForm(client, () => answer(true), { cancel: cancelButton(answer) }),
    ]);
    if (agreed) showAgain();
  };
  /** @param {(client: Client, account: Account) => Promise<unknown>} ask */
  const asItIsNow = (ask) =>
    singly(async () => ask(client, (await refreshAccount(client)) ?? account));
  return h(
    "section.page.narrow.account",
    {},
    h("h1", {}, h("bdi", {}, account.name)),
    goBackButtons(client, showAgain),
    card(isGuest(client) ? "Take a name" : "Name", renameForm(client, signal)),
    card(
      "Password",
      h("p.muted", {}, account.has_password ? "This account has a password." : NO_PASSWORD),
      passwordForm(client, showAgain),
    ),
    h(
      "div.buttons",
      {},
      h("button", { onclick: logIn }, "Switch account"),
      h("button", { onclick: asItIsNow(confirmSignOut) }, "Sign out"),
      h("button.danger", { onclick: asItIsNow(confirmDelete) }, "Delete account"),
    ),
  );
}

/**
 * @param {Client} client
 * @param {AbortSignal} signal
 */
function renameForm(client, signal) {
  const name = h("input", { required: true, autocomplete: "off", autocapitalize: "none" });
  const submit = async () => {
    await client.request("rename", { name: name.value.trim() });
    keepToken(client);
    if (!client.account?.has_password) {
      await openDialog(`Set a password for ${client.account?.name}?`, (answer) => [
        h("p", {}, NO_PASSWORD),
        passwordForm(client, answer, cancelButton(answer, "Not now")),
      ]);
    }
    if (!signal.aborted) showAgain();
  };
  return form(
    submit,
    field("New name", name, "Your runs and scores stay yours, under the new name."),
    h("button.primary", {}, isGuest(client) ? "Take this name" : "Rename"),
  );
}

/**
 * @param {Client} client
 * @param {() => void} done
 * @param {HTMLElement} [cancel]
 */
function passwordForm(client, done, cancel) {
  const change = client.account?.has_password;
  const name = h("input", { hidden: true, autocomplete: "username", value: client.account?.name });
  const old = h("input", { type: "password", autocomplete: "current-password", required: true });
  const fresh = h("input", { type: "password", autocomplete: "new-password", required: true });
  const submit = async () => {
    if (!(await maySendPassword())) return;
    await client.request("password", { password: fresh.value, old: old.value || undefined });
    toast(`Your password is ${change ? "changed" : "set"}.`, "good");
    done();
  };
  return form(
    submit,
    [
      name,
      change && field("Present password", old),
      field("New password", fresh, change ? "Changing it signs you out elsewhere." : undefined),
    ],
    [cancel, h("button.primary", {}, change ? "Change password" : "Set password")],
  );
}

/**
 * @param {Client} client
 * @param {Account} account
 */
async function confirmSignOut(client, account) {
  const { name, has_password } = account;
  const loss = has_password
    ? "Your password lets you back in."
    : `${name} has no password, so you may never get back to its runs and scores. Set one first.`;
  const agreed = await confirm({
    title: "Sign out?",
    text: `${loss} Other tabs are signed out too, and so is a terminal that opened this page.`,
    yes: has_password ? "Sign out" : "Sign out anyway",
    danger: !has_password,
  });
  if (!agreed) return;
  await logOut(client, account);
  showAgain();
}

/**
 * @param {Client} client
 * @param {Account} account
 */
function confirmDelete(client, { name, has_password }) {
  const password = h("input", { type: "password", autocomplete: "off", required: true });
  const submit = async () => {
    if (has_password && !(await maySendPassword())) return;
    await signOut(client, "unregister", { password: password.value || undefined });
    toast(`The account ${name} is deleted.`);
    showAgain();
  };
  return openDialog(`Delete ${name}?`, (answer) => [
    h("p", {}, "The account goes for good, with all its runs, replays and scores."),
    form(submit, has_password && field("Password", password), [
      cancelButton(answer),
      h("button.danger", {}, "Delete for good"),
    ]),
  ]);
}
