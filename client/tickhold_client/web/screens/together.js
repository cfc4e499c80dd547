/** The ways into a room: a code, hosting, a quick match, and the lists. */
/** @import {ScreenContext} from "../main.js" */
/** @import {Client} from "../client.js" */
/** @import {Message} from "../types.js" */
import { isSolo } from "../catalogue.js";
import { Refused } from "../protocol/errors.js";
import { enterRoom, requireRooms } from "../rooms/actions.js";
import { describeRoom } from "../rooms/describe.js";
import { codeIn } from "../rooms/link.js";
import { route } from "../routes.js";
import { badge, field, fill, h } from "../ui/dom.js";
import { form } from "../ui/form.js";
import { singly } from "../ui/presses.js";
import { listed } from "../ui/text.js";
import { polledList } from "./polled-list.js";

/** @param {ScreenContext} context */
export async function togetherScreen(context) {
  const { client, catalogue } = context;
  requireRooms(client);
  const [own, open] = await Promise.all([
    client.account && roomList(context, true),
    roomList(context, false),
  ]);
  return h(
    "section.page.together",
    {},
    h("h1", {}, "Play together"),
    h("p.lead", {}, "In a race, everybody gets the same world. Some games can share one, too."),
    h("div.card.join", {}, joinForm(client)),
    own && h("section.own-rooms", { "aria-label": "Your rooms" }, h("h2", {}, "Your rooms"), own),
    h("h2", {}, "Host a room, or meet whoever is here"),
    h(
      "ul.rows",
      {},
      catalogue.games.map((game) => gameRow(client, game)),
    ),
    h("section", { "aria-label": "Public rooms" }, h("h2", {}, "Public rooms"), open),
  );
}

/** @param {Client} client */
export function joinForm(client) {
  const input = h("input", {
    required: true,
    autocomplete: "off",
    autocapitalize: "characters",
    spellcheck: "false",
    enterkeyhint: "go",
  });
  const submit = async () => {
    const room = codeIn(input.value);
    if (!room) throw new Refused({ message: "A room's code is 6 letters and digits." });
    await enterRoom(client, "join", { room });
  };
  return form(submit, field("A friend's code or link", input), h("button.primary", {}, "Join"));
}

/**
 * @param {Client} client
 * @param {Message} game
 */
function gameRow(client, game) {
  const shared = game.modes.find((/** @type {Message} */ mode) => !isSolo(mode));
  /** @type {(kind: "race" | "shared", name: string) => HTMLElement} */
  const quick = (kind, name) => {
    const onclick = singly(() => enterRoom(client, "join", { game: game.id, kind }));
    return h("button", { onclick }, `Quick ${name}`);
  };
  return h(
    "li",
    { "aria-label": game.name },
    h("div", {}, h("strong", {}, game.name), h("p.muted", {}, game.about)),
    h(
      "div.buttons",
      {},
      shared && quick("shared", shared.name.toLowerCase()),
      game.modes.some(isSolo) && quick("race", "race"),
      h("a.button.primary", { href: route("host", game.id) }, "Host"),
    ),
  );
}

/**
 * @param {ScreenContext} context
 * @param {boolean} mine
 */
function roomList(context, mine) {
  return polledList(context, {
    empty: "No public room is waiting. A quick match opens one.",
    id: "room",
    async load(before) {
      const { rooms, next } = await context.client.request("rooms", { mine, before });
      return { rows: rooms, next };
    },
    build: (room) => roomRow(context, room, mine),
  });
}

/**
 * @param {ScreenContext} context
 * @param {Message} room
 * @param {boolean} mine
 */
function roomRow({ catalogue }, room, mine) {
  const text = h("div");
  const enter = h("a.button", { href: route("join", room.room) }, mine ? "Return" : "Join");
  /** @param {Message | undefined} latest */
  const update = (latest) => {
    room = latest ?? room;
    const names = room.members.map((/** @type {Message} */ { player }) => player);
    const places = badge(`${names.length} of ${room.size}`, names.length < room.size ? "good" : "");
    fill(
      text,
      h("strong", {}, room.room),
      latest ? places : badge("gone"),
      room.status === "playing" && badge("in a match", "warn"),
      h("p.muted", {}, describeRoom(catalogue, room)),
      h("p.muted", {}, h("bdi", {}, listed(names))),
    );
  };
  return { element: h("li.live", {}, text, enter), update };
}
