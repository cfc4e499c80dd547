/** One press, or one double click, is one action. */
import { report } from "./toast.js";

/** @typedef {{event: MouseEvent, touched: boolean, control: boolean, repeater: unknown}} Press */

// Not every phone's browser counts taps in `detail`.
const DOUBLE_TAP = { milliseconds: 300, pixels: 20 };

/** @type {(first: MouseEvent, second: MouseEvent) => boolean} */
const isDoubleTap = (first, second) =>
  second.timeStamp - first.timeStamp < DOUBLE_TAP.milliseconds &&
  Math.hypot(second.x - first.x, second.y - first.y) < DOUBLE_TAP.pixels;

/**
 * A dialog is itself the target of a click outside it, which closes it.
 * @param {Element} target
 */
const isControl = (target) =>
  target.matches("dialog") || Boolean(target.closest("button, a, [data-repeats]"));

/**
 * Drops the second click of a double click that begins or ends on a control, since it would repeat
 * an action or hit whatever the first one brought under the pointer. Only what is marked
 * `data-repeats` takes both; `touch` there means from a finger alone.
 */
export function dropSecondClicks() {
  let touched = false;
  let dropping = false;
  /** @type {Press | undefined} */
  let last;

  /** @param {MouseEvent} event */
  const judge = (event) => {
    if (!(event.target instanceof Element)) return;
    const control = isControl(event.target);
    const repeater = event.target.closest(touched ? "[data-repeats]" : '[data-repeats=""]');
    // Steady clicking is a row of double clicks, and each of them counts.
    const secondTap = touched && last?.touched && !dropping && isDoubleTap(last.event, event);
    const second = event.detail % 2 === 0 || secondTap;
    const allowed = repeater && repeater === last?.repeater;
    dropping = Boolean(second && !allowed && (control || last?.control));
    last = { event, touched, control, repeater };
  };
  /** @param {MouseEvent} event */
  const drop = (event) => {
    // A click that a key made has no count.
    if (!dropping || !event.detail) return;
    event.preventDefault();
    event.stopPropagation();
  };
  addEventListener("pointerdown", (event) => (touched = event.pointerType === "touch"), true);
  addEventListener("mousedown", judge, true);
  addEventListener("mousedown", drop, true);
  addEventListener("click", drop, true);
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
