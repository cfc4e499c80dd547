/** The bar above the map: how each racer or seat is doing, and the time left. */
/** @import {Message} from "../types.js" */
/** @import {Part, Play} from "./play.js" */
import { isPlaying, ordinal } from "../rooms/results.js";
import { seatColour } from "../rooms/seats.js";
import { h, reconcile } from "../ui/dom.js";
import { timer } from "./match.js";

/** @param {number} seconds */
const asClock = (seconds) => `${Math.floor(seconds / 60)}:${`${seconds % 60}`.padStart(2, "0")}`;

/** @type {(play: Play) => Part} */
export function playersBar(play) {
  const list = h("ul", { tabindex: 0, "aria-label": "Players" });
  const time = timer(
    play,
    h("p.time", { role: "timer", "aria-label": "Time left" }),
    () => (play.seats ? play.turnTimer.secondsLeft : play.match.room?.secondsLeft("ends_in")),
    asClock,
  );
  const element = h(play.seats ? "div.players" : "div.players.racing", {}, time.element, list);
  const draw = () => {
    const rows = play.seats ? seats(play) : racers(play);
    element.hidden = !rows.length;
    reconcile(list, rows, build);
    time.draw();
  };
  return { element, draw };
}

/** @param {Message} row */
function build({ player, colour, own, state, tone, progress }) {
  return h(
    own ? "li.own" : "li",
    { "data-tone": tone, title: `${player}: ${progress}` },
    h("bdi", { "data-colour": colour }, player),
    own && h("small.you", {}, "you"),
    h("p", {}, state && h("b", {}, state, progress && " · "), progress),
  );
}

/** @param {Play} play */
function racers({ client, match }) {
  return (match.room?.players ?? []).map((racer) => {
    const { player, place, summary, online, left } = racer;
    const trouble = isPlaying(racer) ? !online && "offline" : left ? "left" : "out";
    return {
      player,
      own: player === client.account?.name,
      state: place ? ordinal(place) : trouble,
      tone: place === 1 ? "good" : undefined,
      progress: summary ?? "",
    };
  });
}

/** @param {Play} play */
function seats({ seats = [], view, run, addon, match, range }) {
  return seats.map(({ player, present }, seat) => {
    const own = seat === run.about.seat;
    const member = match.room?.players.find((each) => each.seat === seat);
    const awaited = view.waiting_for?.includes(seat);
    const states = [
      member?.status === "won" && "won",
      member && match.room?.playing && !isPlaying(member) && "out",
      // A replay does not say who was there at the time.
      !present && !range && view.status === "playing" && "away",
      awaited && (own ? "your move" : "waited for"),
    ];
    return {
      player,
      own,
      colour: seatColour(seat),
      state: states.find(Boolean),
      tone: awaited ? "warn" : undefined,
      progress: (addon.seatNotes?.(view, seat) ?? []).filter(Boolean).join(" · "),
    };
  });
}
