/** Taking Sweeper's obvious steps one after another, until something happens. */
/** @import {Message} from "../types.js" */
/** @import {Play} from "../play/play.js" */

// As travel: slow enough to follow with the eye, and to interrupt.
const STEP_MILLISECONDS = 35;

/** @param {Play} play */
export const obviousStep = (play) => play.offers.all.find(({ action }) => action.do === "obvious");

/** @param {Play} play */
export async function doAllObvious(play) {
  const stopped = new AbortController();
  const { signal } = stopped;
  const { seat } = play.run.about;
  const patched = (/** @type {any} */ { detail: { events = [] } }) => {
    if (events.some((/** @type {Message} */ event) => event.seat === seat)) stopped.abort();
  };
  /** A key only stops: as a move, it was chosen for a place that the seeker has left. */
  const pressed = (/** @type {KeyboardEvent} */ event) => {
    if (event.repeat) return;
    if (event.target === document.body || event.target instanceof HTMLButtonElement) {
      event.stopPropagation();
    }
    stopped.abort();
  };
  play.client.addEventListener("patch", patched, { signal });
  addEventListener("keydown", pressed, { capture: true, signal });
  play.input.interrupted = false;
  try {
    while (!signal.aborted && !play.input.interrupted && play.acting) {
      const offer = obviousStep(play);
      // The refusal says why.
      if (!offer) return await play.client.act({ do: "obvious" });
      await play.input.send(offer);
      await new Promise((resolve) => setTimeout(resolve, STEP_MILLISECONDS));
      await play.offers.fresh();
    }
  } finally {
    stopped.abort();
  }
}
