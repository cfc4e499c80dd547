/** A room's chat, in the room and beside a match. */
/** @import {Client} from "../client.js" */
/** @import {Room} from "../protocol/room.js" */
/** @import {ChatLine} from "../types.js" */
import { ignoreFailure } from "../protocol/errors.js";
import { choose } from "../ui/dialog.js";
import { fill, h, reconcile } from "../ui/dom.js";
import { mutedPlayers, onMutes, toggleMute } from "./mutes.js";

export const CHAT_KEY = "/";
const MOST_CHARACTERS = 300;

/** @type {WeakMap<Room, {text: string, focused: boolean}>} What outlasts a change of screen. */
const drafts = new WeakMap();

/** Whether the keyboard is in the chat. */
export const isChatting = () => Boolean(document.activeElement?.matches(".chat input"));

/** @type {(client: Client, room: Room) => ChatLine[]} */
export function unmutedLines(client, room) {
  const muted = mutedPlayers(client);
  return room.chat.filter(({ player }) => !muted.includes(player));
}

/** @type {(line: ChatLine) => HTMLElement} */
export const chatLine = ({ player, text }) =>
  h("p", {}, h("strong", {}, h("bdi", {}, player)), " ", h("bdi", {}, text));

/**
 * @param {Client} client
 * @param {Room} room
 * @param {AbortSignal} signal
 * @param {() => void} [done] Called when the person has finished with the keyboard.
 */
export function chatPanel(client, room, signal, done = () => {}) {
  const lines = h("div", { role: "log", "aria-label": "Messages", "data-empty": "Say hello." });
  const scroller = h("div.lines", { tabindex: 0 }, lines);
  const problem = h("p.problem", { role: "alert" });
  const input = h("input", {
    "aria-label": "Message",
    placeholder: matchMedia("(hover: hover)").matches ? `Press ${CHAT_KEY} to write` : "Message",
    maxlength: MOST_CHARACTERS,
    autocomplete: "off",
    enterkeyhint: "send",
    autofocus: drafts.get(room)?.focused,
    onkeydown(/** @type {KeyboardEvent} */ event) {
      // No key that is typed here is a move or a shortcut.
      event.stopPropagation();
      if (event.key === "Escape" && !event.isComposing) finish();
    },
  });
  input.value = drafts.get(room)?.text ?? "";
  const keepDraft = () => {
    const focused = input.value !== "" && document.activeElement === input;
    drafts.set(room, { text: input.value, focused });
  };
  signal.addEventListener("abort", keepDraft);

  function finish() {
    input.blur();
    done();
  }

  /** @param {Event} event */
  async function send(event) {
    event.preventDefault();
    const text = input.value.trim();
    input.value = "";
    if (!text) return finish();
    try {
      await client.request("say", { text });
      fill(problem);
      scroller.scrollTop = 0;
    } catch (/** @type {any} */ error) {
      ignoreFailure(error);
      input.value = `${text} ${input.value}`.trim();
      fill(problem, error.message);
    }
  }

  const draw = () => reconcile(lines, unmutedLines(client, room), chatLine);
  client.addEventListener("chat", draw, { signal });
  onMutes(draw, signal);
  draw();
  const mute = h(
    "button.quiet",
    { type: "button", onclick: () => askToMute(client, room) },
    "Mute",
  );
  const element = h(
    "section.panel.chat",
    { "aria-label": "Chat" },
    h("h2", {}, "Chat"),
    scroller,
    problem,
    h("form", { onsubmit: send }, input, h("button", {}, "Send"), mute),
  );
  return { element, input };
}

/**
 * @param {Client} client
 * @param {Room} room
 */
async function askToMute(client, room) {
  const muted = mutedPlayers(client);
  const players = new Set([...room.members, ...room.chat].map(({ player }) => player));
  const choices = [...players]
    .filter((player) => player !== client.account?.name)
    .map((player) => ({
      player,
      label: `${muted.includes(player) ? "Unmute" : "Mute"} ${player}`,
    }));
  const chosen = await choose(choices.length ? "Whose chat?" : "Nobody else is here", choices);
  if (chosen) toggleMute(client, chosen.player);
}
