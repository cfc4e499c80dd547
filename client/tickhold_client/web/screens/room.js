/** A room between matches, which its link leads to. */
/** @import {ScreenContext} from "../main.js" */
/** @import {Room} from "../protocol/room.js" */
import { Refused } from "../protocol/errors.js";
import { leaveRoom, requireRooms, roomAddress } from "../rooms/actions.js";
import { CHAT_KEY, chatPanel } from "../rooms/chat.js";
import { describeRoom, roomTerms, whyParted } from "../rooms/describe.js";
import { commands, invitation } from "../rooms/invitation.js";
import { runToPlay } from "../rooms/matches.js";
import { membersList } from "../rooms/members.js";
import { onMutes } from "../rooms/mutes.js";
import { READY_KEY, readyButton, whatIsAwaited } from "../rooms/ready.js";
import { standings, verdict } from "../rooms/results.js";
import { go, redirect, route, setAddress } from "../routes.js";
import { findAccount, nameForm } from "../sign-in.js";
import { h, setText } from "../ui/dom.js";
import { singly } from "../ui/presses.js";
import { joinForm } from "./together.js";

/** @param {ScreenContext} context */
export async function roomScreen(context) {
  const { client, id, signal } = context;
  requireRooms(client);
  if (!(await findAccount(client))) return welcomePage(context);
  try {
    if (client.room?.code !== id.toUpperCase()) await client.request("join", { room: id });
  } catch (error) {
    if (!(error instanceof Refused)) throw error;
    return outsidePage(context, "You cannot join that room", error.message);
  }
  const { room } = client;
  if (!room) throw new Refused({ message: "You are no longer in that room." });
  const run = runToPlay(client);
  if (run && !signal.aborted) redirect(route("play", run));
  if (signal.aborted) return h("div");
  setAddress(roomAddress(room));
  return roomPage(context, room);
}

/** @param {ScreenContext} context */
function welcomePage({ client, id }) {
  return h(
    "section.page.narrow",
    {},
    h("h1", {}, `Join room ${id.toUpperCase()}`),
    h(
      "div.card",
      {},
      nameForm(client, () => go(location.hash)),
    ),
  );
}

/**
 * @param {ScreenContext} context
 * @param {string} title
 * @param {string} reason
 */
function outsidePage({ client }, title, reason) {
  return h(
    "section.page.narrow",
    {},
    h("h1", {}, title),
    h("p.notice", { role: "alert", "data-tone": "bad" }, reason),
    h("div.card.join", {}, joinForm(client)),
    h("p", {}, h("a.button", { href: route("together") }, "Find another room")),
  );
}

/**
 * @param {ScreenContext} context
 * @param {Room} room
 */
function roomPage(context, room) {
  const { client, catalogue, signal } = context;
  const members = membersList(client, room);
  const results = standings(client, room);
  const ready = readyButton(client, room);
  const chat = client.server.chat ? chatPanel(client, room, signal) : undefined;
  const [headline, awaited] = [h("h2"), h("p.muted", { role: "status" })];
  const resultsCard = h("section.card", { "aria-label": "Results" }, headline, results.element);
  const back = h("button.primary", { onclick: () => go(location.hash) }, "Back to the match");
  const leave = h("button.quiet", { onclick: singly(() => leaveRoom(client)) }, "Leave");
  const element = h(
    "section.page.room",
    {},
    h(
      "header",
      {},
      h("h1", {}, h("small", {}, "Room "), h("code", {}, room.code)),
      h("p", {}, h("bdi", {}, describeRoom(catalogue, room.about))),
      h("p.muted", {}, roomTerms(room.about)),
    ),
    invitation(client, room),
    h(
      "div.people",
      {},
      h("div", {}, h("div.buttons", {}, ready.element, back, leave), awaited),
      resultsCard,
      h("section.card", { "aria-label": "Members" }, members.element),
    ),
    chat?.element,
    commands(client, room),
  );

  const draw = () => {
    resultsCard.hidden = !room.players.length;
    back.hidden = !runToPlay(client);
    ready.element.hidden = !back.hidden;
    setText(headline, verdict(client, room));
    setText(awaited, whatIsAwaited(client, catalogue, room));
    for (const part of [members, results, ready]) part.draw();
  };
  const explain = (/** @type {any} */ { detail: { reason } }) => {
    if (reason === "left") return;
    const page = outsidePage(context, `You are out of room ${room.code}`, whyParted(reason));
    element.replaceWith(page);
  };
  /** @param {KeyboardEvent} event */
  const pressed = (event) => {
    const { key, ctrlKey, metaKey, altKey, repeat } = event;
    if (ctrlKey || metaKey || altKey || repeat || !element.isConnected) return;
    if (key === READY_KEY) ready.element.click();
    else if (key === CHAT_KEY && chat) chat.input.focus();
    else return;
    event.preventDefault();
  };
  client.addEventListener("room", draw, { signal });
  client.addEventListener("parted", explain, { signal });
  addEventListener("keydown", pressed, { signal });
  onMutes(draw, signal);
  draw();
  return element;
}
