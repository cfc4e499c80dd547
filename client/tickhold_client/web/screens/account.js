/** @import {ScreenContext} from "../main.js" */
/** @import {Client} from "../protocol/client.js" */
import { maySendPassword, signInForm, signOut } from "../account.js";
import { go } from "../routes.js";
import { confirm } from "../ui/dialog.js";
import { field, h } from "../ui/dom.js";
import { form } from "../ui/form.js";
import { toast } from "../ui/toast.js";

/** @param {ScreenContext} context */
export async function accountScreen({ client }) {
  if (!client.account) {
    const signIn = signInForm(client, () => go("#/"));
    return h("section.page.narrow", {}, h("h1", {}, "Sign in"), h("div.card", {}, signIn));
  }
  return h(
    "section.page.narrow",
    {},
    h("h1", {}, client.account.name),
    h("p.lead", {}, "With a password, you can use this account from any browser or terminal."),
    h("div.card", {}, passwordForm(client)),
    h("p", {}, h("button", { onclick: () => confirmSignOut(client) }, "Sign out")),
  );
}

/** @param {Client} client */
function passwordForm(client) {
  const name = h("input", { hidden: true, autocomplete: "username", value: client.account?.name });
  const old = h("input", { type: "password", autocomplete: "current-password" });
  const fresh = h("input", { type: "password", autocomplete: "new-password", required: true });
  const submit = async () => {
    if (!(await maySendPassword())) return;
    await client.request("password", { password: fresh.value, old: old.value || undefined });
    old.value = fresh.value = "";
    toast("Your password is set.", "good");
  };
  return form(
    submit,
    [
      name,
      field("New password", fresh),
      field("Present password", old, "If you have one. Changing it signs you out elsewhere."),
    ],
    h("button.primary", {}, "Set password"),
  );
}

/** @param {Client} client */
async function confirmSignOut(client) {
  const text = "Without a password, there is no way back into this account and its runs.";
  if (await confirm({ title: "Sign out?", text, yes: "Sign out", danger: true })) signOut(client);
}
