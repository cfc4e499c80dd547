/** The buttons under the map. */
/** @import {Offer} from "../protocol/types.js" */
/** @import {Part, Play} from "./play.js" */
import { h, keycap, reconcile } from "../ui/dom.js";
import { shown } from "../ui/text.js";
import { SPEEDS } from "./clock.js";
import { isMove } from "./offers.js";
import { brief, offerButton } from "./slots.js";

const ARROWS = { up: "↑", left: "←", down: "↓", right: "→" };

/** @type {(play: Play) => Part} Every offer that is neither a move nor shown elsewhere. */
export function actionBar(play) {
  const element = h("div.actions", { role: "group", "aria-label": "Actions" });
  /** @param {Offer} offer */
  const belongs = (offer) =>
    !isMove(offer) &&
    !play.legend.slots.some(({ key }) => key === play.view.items?.[offer.action.item]?.slot) &&
    !play.addon.panelActions?.includes(offer.action.do);
  const draw = () => {
    const offers = play.offers.all.filter(belongs).map(brief);
    const shortcuts = Object.entries(play.addon.keys ?? {})
      .filter(([, { button }]) => play.acting && button?.(play))
      .map(([key]) => key);
    reconcile(element, [...offers, ...shortcuts], (row) =>
      typeof row === "string" ? shortcutButton(play, row) : offerButton(play, row),
    );
  };
  return { element, draw };
}

/**
 * @param {Play} play
 * @param {string} key
 */
function shortcutButton(play, key) {
  const shortcut = play.addon.keys?.[key];
  const onclick = () => play.input.enqueue(() => shortcut?.press(play));
  return h("button", { onclick }, shortcut?.about, keycap(key));
}

/** @type {(play: Play) => Part} */
export function directionPad(play) {
  const buttons = Object.entries(ARROWS).map(([direction, arrow]) => {
    const press = () =>
      play.cursor.steered ? play.cursor.nudge(direction) : play.input.move(direction);
    const onclick = () => play.input.enqueue(press);
    return h(`button.${direction}`, { onclick, "aria-label": `Move ${direction}` }, arrow);
  });
  const element = h("div.pad", { hidden: true }, buttons);
  const draw = () => {
    // Once shown it stays, so that a player who is boxed in does not see the page jump.
    element.hidden = !play.acting || (element.hidden && !play.offers.all.some(isMove));
  };
  return { element, draw };
}

/** @type {(play: Play) => Part} */
export function clockBar(play) {
  const { clock } = play;
  const label = h("span");
  const toggle = h("button.toggle", { onclick: () => clock.toggle() }, label, keycap("space"));
  const speeds = SPEEDS.map((speed) =>
    h(
      "button",
      { onclick: () => clock.set({ speed }), "aria-label": `Speed ${speed}` },
      `${speed}×`,
    ),
  );
  const element = h(
    "div.clock",
    { role: "group", "aria-label": "Clock" },
    toggle,
    play.range && h("button", { onclick: () => clock.skip(-1) }, "Back", keycap(",")),
    h("button", { onclick: () => clock.step() }, "Step", keycap(".")),
    h("div.speeds", {}, speeds),
  );
  const draw = () => {
    element.hidden = !clock.adjustable;
    const { paused, speed } = clock.state ?? {};
    const text = paused ? "Play" : "Pause";
    if (label.textContent !== text) label.textContent = text;
    toggle.classList.toggle("primary", Boolean(paused));
    speeds.forEach((button, i) => button.setAttribute("aria-pressed", SPEEDS[i] === speed));
  };
  return { element, draw };
}

/** @type {(play: Play) => Part} */
export function seekBar(play) {
  const oninput = () => play.clock.seek(slider.valueAsNumber);
  // Left focused, it would keep Space from the clock.
  const onpointerup = () => slider.blur();
  const slider = h("input", { type: "range", "aria-label": "Position", oninput, onpointerup });
  const position = h("span.position");
  const element = h("div.seek", { hidden: !play.range }, slider, position);
  const draw = () => {
    if (!play.range) return;
    const { first, last } = play.range;
    Object.assign(slider, { min: first, max: last, value: play.clock.seeking ?? play.run.seq });
    position.textContent = `${shown(play.run.seq)} / ${shown(last)}`;
  };
  return { element, draw };
}
