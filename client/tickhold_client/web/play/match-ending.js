/** What is shown once a run of a room's match has ended: the standings, and then a rematch. */
/** @import {Part, Play} from "./play.js" */
import { roomAddress } from "../rooms/actions.js";
import { isChatting } from "../rooms/chat.js";
import { readyButton, whatIsAwaited } from "../rooms/ready.js";
import { standings, verdict } from "../rooms/results.js";
import { h, setText } from "../ui/dom.js";

/** @param {Play} play */
export function outcome({ view, seats, owned }) {
  if (view.result?.draw) return "Draw";
  // One seat's victory may be another's defeat.
  if (seats && !owned) return "The match is over";
  return view.status === "won" ? "Victory" : "Defeat";
}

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
  const summary = h("p");
  const element = h(
    "section.ending.of-match",
    { tabindex: -1, "aria-label": "Results" },
    h("div", {}, headline, summary, note),
    results.element,
    h("div.buttons", {}, ready.element, h("a.button", { href: roomAddress(room) }, "Room")),
  );
  let shown = false;
  const draw = () => {
    if (!shown) requestAnimationFrame(() => focusEnding(element));
    shown = true;
    const { status, place } = client.member ?? {};
    const good = place ? place === 1 : status === "won";
    element.dataset.status = play.view.result?.draw ? "draw" : good ? "won" : "lost";
    setText(headline, title(play));
    setText(summary, play.owned ? play.named(play.view.result?.summary ?? "") : "");
    setText(note, whatIsAwaited(client, catalogue, room));
    results.draw();
    ready.draw();
  };
  return { element, draw };
}

/** @param {Play} play */
function title(play) {
  const { client, view, owned, run } = play;
  const { room } = play.match;
  if (room && !room.playing && !view.result?.draw) return verdict(client, room);
  if (!owned) return `${run.about.player} has ${view.result ? "finished" : "left"}`;
  // A racer who has not won the game may yet lead on points.
  return run.about.seats || view.status === "won" ? outcome(play) : "Your run is over";
}
