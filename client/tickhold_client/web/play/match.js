/** A run as part of a room's match. */
/** @import {Part, Play} from "./play.js" */
import { roomOfRun } from "../rooms/matches.js";
import { h, setText } from "../ui/dom.js";

const TIMER_MILLISECONDS = 100;

export class Match {
  #play;
  /** Whether the clock has yet to be started for this match. */
  #due;

  /** @param {Play} play */
  constructor(play) {
    this.#play = play;
    this.#due = this.countingDown || play.view.tick === 0;
    play.on("room", () => this.startClock());
    play.on("online", () => this.startClock());
    play.on("parted", () => {});
  }

  /** The room, for as long as the run is of its latest match. A replay stands alone. */
  get room() {
    const { client, run, range } = this.#play;
    return range ? undefined : roomOfRun(client, run.about.run);
  }

  get hasChat() {
    return Boolean(this.room && this.#play.client.server.chat);
  }

  get countingDown() {
    return this.room?.about.starts_in !== undefined;
  }

  /** Starts a real-time clock, once, when the countdown is over. */
  startClock() {
    const { client, clock, offers } = this.#play;
    if (!this.#due || !this.room?.playing || this.countingDown || !client.online) return;
    this.#due = false;
    offers.outdate();
    this.#play.say("");
    if (clock.state?.paused && !(document.hidden && clock.mayPause)) clock.set({ paused: false });
  }
}

/**
 * Shows a time of the match as it runs down between pushes.
 * @param {Play} play
 * @param {HTMLElement} element
 * @param {() => number | undefined} secondsLeft
 * @param {(seconds: number) => string} format
 * @returns {Part}
 */
export function timer({ match, signal }, element, secondsLeft, format) {
  const draw = () => {
    const seconds = secondsLeft();
    element.hidden = seconds === undefined;
    if (seconds !== undefined) setText(element, format(Math.ceil(seconds)));
  };
  if (match.room && !signal.aborted) {
    const interval = setInterval(draw, TIMER_MILLISECONDS);
    signal.addEventListener("abort", () => clearInterval(interval));
  }
  return { element, draw };
}

/** @type {(play: Play) => Part} */
export function countdown(play) {
  const element = h("p.countdown", { role: "timer", "aria-live": "assertive" });
  element.ariaLabel = "Seconds to the start";
  const secondsLeft = () => play.match.room?.secondsLeft("starts_in");
  return timer(play, element, secondsLeft, (seconds) => `${Math.max(1, seconds)}`);
}
