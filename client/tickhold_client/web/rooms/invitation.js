/** How others get into a room. */
/** @import {Client} from "../client.js" */
/** @import {Room} from "../protocol/room.js" */
import { addonFor } from "../games/addons.js";
import { copy } from "../ui/clipboard.js";
import { h } from "../ui/dom.js";
import { onlyThisMachine, roomLink } from "./link.js";

/** @type {(client: Client, room: Room) => URL} */
const linkOf = (client, room) => roomLink(room.code, location.href, client.server.web);

/**
 * @param {Client} client
 * @param {Room} room
 */
export function invitation(client, room) {
  const link = linkOf(client, room);
  const input = h("input", { readonly: true, value: link.href, "aria-label": "Link" });
  const advice = onlyThisMachine(link)
    ? "This link works only on this machine. Others need its network address, or the code."
    : "Send the link, or read out the code.";
  const status = h("p.muted", { role: "status" }, advice);
  // It is refused when the person closes the browser's own dialog.
  const share = () => navigator.share({ url: link.href }).catch(() => {});
  return h(
    "section.invitation",
    { "aria-label": "Invitation" },
    input,
    h("button", { onclick: () => copy(input, status) }, "Copy link"),
    "share" in navigator && h("button", { onclick: share }, "Share"),
    status,
  );
}

/**
 * @param {Client} client
 * @param {Room} room
 */
export function commands(client, room) {
  const link = linkOf(client, room);
  const scheme = link.protocol === "https:" ? "tls://" : "";
  const local = onlyThisMachine(link);
  const program = local ? "tickhold" : `tickhold --server ${scheme}${link.hostname}`;
  const { game } = room.about;
  /** @type {(purpose: string, rest: string) => HTMLElement} */
  const command = (purpose, rest) => h("p", {}, purpose, h("code", {}, `${program} ${rest}`));
  return h(
    "section.commands.muted",
    { "aria-label": "Commands" },
    command("Join from a terminal: ", `join ${room.code}`),
    addonFor(game).hasBot && command("Add a bot: ", `bot ${game} --join ${room.code}`),
    h("small", {}, "A server on another port than 8425 needs --server HOST:PORT."),
  );
}
