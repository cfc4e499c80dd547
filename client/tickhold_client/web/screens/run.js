/** A run on screen: played, watched or replayed. */
/** @import {ScreenContext} from "../main.js" */
/** @import {Part} from "../play/play.js" */
import { MapView } from "../play/map-view.js";
import { actionBar, clockBar, directionPad, seekBar } from "../play/controls.js";
import { ending } from "../play/ending.js";
import { cursorBanner, inspector } from "../play/inspector.js";
import { listenToKeyboard } from "../play/keyboard.js";
import { countdown } from "../play/match.js";
import { matchChat } from "../play/match-chat.js";
import { runHeader } from "../play/menu.js";
import { goalsPanel, logPanel, statsPanel } from "../play/panels.js";
import { Play } from "../play/play.js";
import { playersBar } from "../play/players.js";
import { listenToPointer } from "../play/pointer.js";
import { slotsPanel } from "../play/slots.js";
import { Refused } from "../protocol/errors.js";
import { rejoinMatch, roomOfRun } from "../rooms/matches.js";
import { go, route } from "../routes.js";
import { goBackButtons, signInForm } from "../sign-in.js";
import { tell } from "../ui/dialog.js";
import { h } from "../ui/dom.js";
import { attach } from "./attach.js";
import { stayWithPlayer, waitingPage } from "./following.js";

/** @param {ScreenContext} context */
export async function runScreen(context) {
  const reply = await attach(context);
  if (!reply) return logInPage(context);
  const { warnings = [], first, last } = reply;
  await rejoinMatch(context.client);
  const { run, following } = context.client;
  const watchingRival = Boolean(run && roomOfRun(context.client, run.about.run));
  if (following || (run?.about.role === "spectator" && !watchingRival)) stayWithPlayer(context);
  if (following && !run) return waitingPage(following);
  if (!run) throw new Refused({ message: "This run is no longer available." });
  const play = new Play(context, run, run.about.role === "replay" ? { first, last } : undefined);
  const element = layOut(play);
  listenToKeyboard(play);
  const pauseUnseen = () => {
    const { acting, client, clock } = play;
    if (document.hidden && acting && clock.mayPause && client.online) clock.set({ paused: true });
  };
  document.addEventListener("visibilitychange", pauseUnseen, { signal: context.signal });
  play.draw();
  play.offers.outdate();
  play.match.startClock();
  if (warnings.length && !context.signal.aborted) {
    const lines = warnings.map((/** @type {string} */ warning) => h("li", {}, warning));
    tell("Before you play", h("ul.warnings", {}, lines));
  }
  return element;
}

/** @param {ScreenContext} context */
async function logInPage({ client, id, signal }) {
  if (!signal.aborted) await client.leave();
  const open = () => go(route("play", id));
  const why = client.account
    ? `${client.account.name} has no such run. It is another account's, or it was deleted.`
    : "Only its own account can play it.";
  return h(
    "section.page.narrow",
    {},
    h("h1", {}, "Log in to play this run"),
    h("p.lead", {}, why),
    h("div.card", {}, signInForm(client, open)),
    goBackButtons(client, open),
    h("p", {}, h("a.button", { href: route("watch", id) }, "Watch it instead")),
  );
}

/** @param {Play} play */
function layOut(play) {
  /** @param {Part | undefined} part */
  const place = (part) => {
    if (part) play.parts.push(part);
    return part?.element;
  };
  const mapView = new MapView(play);
  listenToPointer(play, mapView);
  const chat = play.match.hasChat ? matchChat(play) : undefined;
  const element = h(
    "div.run",
    { "data-game": play.run.about.game, onmousedown: keepFocusOffControls },
    place(runHeader(play, chat?.opener)),
    h(
      "div.side.left",
      {},
      [statsPanel, goalsPanel, play.addon.panel].map((make) => place(make?.(play))),
    ),
    h(
      "div.centre",
      {},
      h(
        "div.board",
        {},
        place(playersBar(play)),
        h("div.map-area", {}, place(mapView), place(cursorBanner(play)), place(countdown(play))),
        chat?.lastLine,
      ),
      place(inspector(play)),
      place(seekBar(play)),
      h(
        "div.controls",
        {},
        [clockBar, actionBar, directionPad].map((make) => place(make(play))),
      ),
      place(ending(play)),
    ),
    h("div.side.right", {}, place(slotsPanel(play)), place(logPanel(play)), place(chat)),
  );
  const draw = () => {
    element.dataset.seq = play.run.seq;
    element.setAttribute("aria-busy", play.input.busy);
  };
  play.parts.push({ element, draw });
  return element;
}

/**
 * A clicked button would take the focus, and with it Space and Enter, from the game.
 * @param {MouseEvent} event
 */
function keepFocusOffControls(event) {
  if (event.target instanceof Element && event.target.closest("button, label, .item")) {
    event.preventDefault();
  }
}
