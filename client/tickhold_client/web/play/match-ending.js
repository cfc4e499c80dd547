/** What is shown once a run of a room's match has ended: the standings, and then a rematch. */
/** @import {View} from "../protocol/types.js" */
/** @import {Part, Play} from "./play.js" */
import { leaveRoom, roomAddress } from "../rooms/actions.js";
import { isChatting } from "../rooms/chat.js";
import { READY_KEY, readyButton, whatIsAwaited } from "../rooms/ready.js";
import { standings, verdict } from "../rooms/results.js";
import { h, setText } from "../ui/dom.js";
import { singly } from "../ui/presses.js";

/** @param {View} view */
export const outcome = ({ status, result }) =>
  result?.draw ? "Draw" : status === "won" ? "Victory" : "Defeat";

/**
 * Not a button: the Space or Enter that ended the run may well be pressed once more.
 * @param {HTMLElement} card
 */
export function focusEnding(card) {
  if (!isChatting()) card.focus();
}

/** @type {(play: Play) => Part | undefined} */
export function matchEnding(play) {
  const { client, catalogue } = play;
  const { room } = play.match;
  if (!room) return undefined;
  const results = standings(client, room);
  const ready = readyButton(client, room);
  const [headline, note] = [h("h2", { role: "alert" }), h("p.muted", { role: "status" })];
  const element = h(
    "section.ending.of-match",
    { tabindex: -1, "aria-label": "Results" },
    h("div", {}, headline, note),
    results.element,
    h(
      "div.buttons",
      {},
      ready.element,
      h("a.button", { href: roomAddress(room) }, "Room"),
      h("button.quiet", { onclick: singly(() => leaveRoom(client)) }, "Leave"),
    ),
  );
  let shown = false;
  const draw = () => {
    if (!shown) requestAnimationFrame(() => focusEnding(element));
    shown = true;
    const { status, place } = client.member ?? {};
    const good = place ? place === 1 : status === "won";
    element.dataset.status = play.view.result?.draw ? "draw" : good ? "won" : "lost";
    setText(headline, title(play));
    setText(note, whatIsAwaited(catalogue, room));
    results.draw();
    ready.draw();
    ready.element.dataset.key = room.playing ? "" : READY_KEY;
  };
  return { element, draw };
}

/** @param {Play} play */
function title({ client, match: { room }, view, owned, run }) {
  if (room && !room.playing && !view.result?.draw) return verdict(client, room);
  if (!owned) return `${run.about.player} has ${view.result ? "finished" : "left"}`;
  // A racer who has not won the game may yet lead on points.
  return run.about.seats || view.status === "won" ? outcome(view) : "Your run is over";
}
