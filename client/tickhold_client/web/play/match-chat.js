/** The chat beside a match. On a small screen it opens over the controls, never over the map. */
/** @import {Room} from "../protocol/room.js" */
/** @import {Part, Play} from "./play.js" */
import { CHAT_KEY, chatLine, chatPanel, unmutedLines } from "../rooms/chat.js";
import { onMutes } from "../rooms/mutes.js";
import { h, reconcile, setText } from "../ui/dom.js";

/** @type {(play: Play) => Part & {opener: HTMLElement, lastLine: HTMLElement}} */
export function matchChat(play) {
  const { client, signal } = play;
  const room = /** @type {Room} */ (play.match.room);
  const { element, input } = chatPanel(client, room, signal, () => show(false));
  let open = input.autofocus;
  let lastRead = room.chat.at(-1);

  /** @param {boolean} wanted */
  function show(wanted) {
    open = wanted;
    draw();
  }

  /** @param {MouseEvent} event */
  function pressed({ detail: clicks }) {
    show(!open || !clicks);
    // A tap may be only to read, and a phone's keyboard would cover the lines.
    if (!clicks) input.focus();
    else if (!open) input.blur();
  }

  const opener = h("button.chat-opener", { onclick: pressed, "data-key": CHAT_KEY });
  const lastLine = h("div.last-line", { "aria-hidden": "true" });

  function draw() {
    const lines = unmutedLines(client, room);
    if (open) lastRead = room.chat.at(-1);
    const unread = room.chat.slice(lastRead ? room.chat.indexOf(lastRead) + 1 : 0);
    const count = unread.filter((line) => lines.includes(line)).length;
    element.hidden = opener.hidden = client.room !== room;
    element.classList.toggle("open", open);
    opener.classList.toggle("primary", count > 0);
    opener.setAttribute("aria-expanded", open);
    setText(opener, count ? `Chat ${count}` : "Chat");
    reconcile(lastLine, lines.slice(-1), chatLine);
  }

  play.on("chat", () => {});
  onMutes(() => play.redraw(), signal);
  return { element, draw, opener, lastLine };
}
