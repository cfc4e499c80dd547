/** How a room's latest match stands, or how it ended. */
/** @import {Client} from "../client.js" */
/** @import {Room} from "../protocol/room.js" */
/** @import {Member} from "../types.js" */
import { route } from "../routes.js";
import { h, reconcile, setText, showBadges } from "../ui/dom.js";
import { listed, shown } from "../ui/text.js";
import { runToPlay } from "./matches.js";

/** @param {number} place Up to 8. */
export const ordinal = (place) => `${place}${["st", "nd", "rd"][place - 1] ?? "th"}`;

/** @type {(player: Member) => boolean} */
export const isPlaying = ({ status, left }) => status === "playing" && !left;

/**
 * Who won, in a sentence.
 * @param {Client} client
 * @param {Room} room
 */
export function verdict(client, { about, players, playing }) {
  if (playing) return "The match goes on";
  const race = about.kind === "race";
  const best = players.filter(({ place, status }) => (race ? place === 1 : status === "won"));
  if (!best.length) return "Nobody won";
  if (best.length === players.length && best.length > 1) return race ? "A draw" : "You all won";
  const names = best.map(({ player }) => (player === client.account?.name ? "You" : player));
  names.sort((one, other) => Number(other === "You") - Number(one === "You"));
  return `${listed(names)} ${race && best.length > 1 ? "share first place" : "won"}`;
}

/**
 * The players, those with a place first, and a link to each run that can be opened.
 * @param {Client} client
 * @param {Room} room
 */
export function standings(client, room) {
  const element = h("ol.standings");
  const race = room.about.kind === "race";
  /** @param {string} player */
  const build = (player) =>
    h(
      "li",
      {},
      h("b.place"),
      h("div", {}, h("strong", {}, h("bdi", {}, player)), h("span"), h("p.muted")),
      h("b.score"),
      h("a.button.small"),
    );
  const draw = () => {
    const players = room.players.toSorted((a, b) => (a.place ?? 99) - (b.place ?? 99));
    const names = players.map(({ player }) => player);
    reconcile(element, names, build);
    for (const [index, each] of players.entries()) {
      const [place, about, score, link] = element.children[index].children;
      const [, badges, summary] = about.children;
      const marks = [
        each.status === "won" && ["won", "good"],
        each.left && ["left"],
        !each.left && !room.playing && each.ready && ["ready", "good"],
      ];
      setText(place, each.place ? ordinal(each.place) : "");
      showBadges(badges, marks);
      // In a shared run it is the world's, and says nothing of one player.
      setText(summary, race ? (each.summary ?? "") : "");
      setText(score, each.score === undefined ? "" : shown(each.score));
      const [screen, verb] = isPlaying(each) ? ["watch", "Watch"] : ["replay", "Replay"];
      const watched = screen === "watch" && client.run?.about.run === each.run;
      // A shared run has one replay for all.
      const open = race ? !runToPlay(client) : !room.playing && index === 0;
      link.hidden = !open || watched;
      link.setAttribute("href", route(screen, each.run));
      link.ariaLabel = race ? `${verb} ${each.player}` : verb;
      setText(link, verb);
    }
  };
  return { element, draw };
}
