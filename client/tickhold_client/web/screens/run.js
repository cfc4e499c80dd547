/** A run on screen: played, watched or replayed. */
/** @import {ScreenContext} from "../main.js" */
/** @import {Part} from "../play/play.js" */
import { requireAccount } from "../account.js";
import { launched } from "../launch.js";
import { MapView } from "../play/map-view.js";
import { actionBar, clockBar, directionPad, seekBar } from "../play/controls.js";
import { ending } from "../play/ending.js";
import { cursorBanner, inspector } from "../play/inspector.js";
import { listenToKeyboard } from "../play/keyboard.js";
import { runHeader } from "../play/menu.js";
import { goalsPanel, logPanel, statsPanel } from "../play/panels.js";
import { Play } from "../play/play.js";
import { listenToPointer } from "../play/pointer.js";
import { slotsPanel } from "../play/slots.js";
import { Refused } from "../protocol/errors.js";
import { route } from "../routes.js";
import { tell } from "../ui/dialog.js";
import { h } from "../ui/dom.js";

/** @param {ScreenContext} context */
export async function runScreen(context) {
  const { warnings = [], first, last } = await attach(context);
  const { run } = context.client;
  if (!run) throw new Refused({ message: "This run is no longer available." });
  const play = new Play(context, run, run.about.role === "replay" ? { first, last } : undefined);
  const element = layOut(play);
  listenToKeyboard(play);
  const pauseUnseen = () => {
    if (document.hidden && play.acting && play.client.online) play.clock.set({ paused: true });
  };
  document.addEventListener("visibilitychange", pauseUnseen, { signal: context.signal });
  play.draw();
  play.offers.outdate();
  if (warnings.length && !context.signal.aborted) {
    const lines = warnings.map((/** @type {string} */ warning) => h("li", {}, warning));
    tell("Before you play", h("ul.warnings", {}, lines));
  }
  return element;
}

/** @param {ScreenContext} context */
async function attach({ client, screen, id, query }) {
  if (screen === "replay") {
    const from = /^\d{1,15}$/.test(query.at) ? Number(query.at) : undefined;
    return client.attach("replay", { run: id, from });
  }
  if (screen === "watch") {
    return client.attach("watch", { run: id }).catch(async (error) => {
      if (error.code !== "not_found") throw error;
      // A link to a live run outlasts the run, and then leads to its replay.
      const reply = await client.attach("replay", { run: id }).catch(() => Promise.reject(error));
      history.replaceState(null, "", route("replay", id));
      return reply;
    });
  }
  const about = client.run?.about;
  if (about?.run === id && about.role === "player") return { warnings: launched(id)?.warnings };
  if (!client.account) await requireAccount(client);
  return client.attach("resume", { run: id, log: true });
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
  const element = h(
    "div.run",
    { "data-game": play.run.about.game, onmousedown: keepFocusOffControls },
    place(runHeader(play)),
    h(
      "div.side.left",
      {},
      [statsPanel, goalsPanel, play.addon.panel].map((make) => place(make?.(play))),
    ),
    h(
      "div.centre",
      {},
      h("div.map-area", {}, place(mapView), place(cursorBanner(play))),
      place(inspector(play)),
      place(seekBar(play)),
      h(
        "div.controls",
        {},
        [clockBar, actionBar, directionPad].map((make) => place(make(play))),
      ),
      place(ending(play)),
    ),
    h("div.side.right", {}, place(slotsPanel(play)), place(logPanel(play))),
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
