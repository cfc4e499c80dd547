// Not every phone's browser counts taps in `detail`.
const DOUBLE_TAP = { milliseconds: 300, pixels: 20 };

/**
 * Drops the second click of a double click, which would repeat an action or hit whatever the first
 * one brought under the pointer. Only what is marked `data-repeats` takes both; `touch` there means
 * from a finger alone.
 * @param {AbortSignal} signal
 */
export function dropRepeatedClicks(signal) {
  let touched = false;
  /** @type {{event: MouseEvent, repeater: Element | null} | undefined} */
  let last;

  /** @type {(first: MouseEvent, second: MouseEvent) => boolean} */
  const isDoubleTap = (first, second) =>
    second.timeStamp - first.timeStamp < DOUBLE_TAP.milliseconds &&
    Math.hypot(second.x - first.x, second.y - first.y) < DOUBLE_TAP.pixels;

  /** @param {MouseEvent} event */
  const clicked = (event) => {
    // A click that a key made has no count.
    if (!event.detail || !(event.target instanceof Element)) return;
    const repeater = event.target.closest(touched ? "[data-repeats]" : '[data-repeats=""]');
    const second = event.detail > 1 || (touched && last && isDoubleTap(last.event, event));
    const repeated = repeater && repeater === last?.repeater;
    last = { event, repeater };
    if (!second || repeated || !event.target.closest("button, a, [data-repeats]")) return;
    event.preventDefault();
    event.stopPropagation();
  };
  const options = { capture: true, signal };
  addEventListener("pointerdown", (event) => (touched = event.pointerType === "touch"), options);
  addEventListener("click", clicked, options);
}
