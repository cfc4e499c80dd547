/** One press, or one double click, is one action. */
import { report } from "./toast.js";

// The map and a game's controls are left out, since they are meant to be clicked in a quick row.
const CONTROLS = ":is(#site, .page, .run-header, .ending, dialog) :is(button, a)";

/**
 * A dialog is itself the target of a click outside it, which closes it.
 * @param {EventTarget | null} target
 */
const actsOnce = (target) =>
  target instanceof Element && (target.matches("dialog") || Boolean(target.closest(CONTROLS)));

/** Drops the rest of a double click that begins on a menu's control, or that would end on one. */
export function dropSecondClicks() {
  let beganOnControl = false;
  /** @param {MouseEvent} event */
  const filter = (event) => {
    if (event.type === "mousedown" && event.detail === 1) beganOnControl = actsOnce(event.target);
    if (event.detail < 2 || !(beganOnControl || actsOnce(event.target))) return;
    event.preventDefault();
    event.stopPropagation();
  };
  addEventListener("mousedown", filter, { capture: true });
  addEventListener("click", filter, { capture: true });
}

/**
 * A listener that ignores presses while its task is under way, and reports the task's failure.
 * @template {unknown[]} Given
 * @param {(...given: Given) => Promise<unknown>} task
 */
export function singly(task) {
  let busy = false;
  return async (/** @type {Given} */ ...given) => {
    if (busy) return;
    busy = true;
    await task(...given)
      .catch(report)
      .finally(() => (busy = false));
  };
}
