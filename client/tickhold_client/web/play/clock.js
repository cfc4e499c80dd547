/** @import {Play} from "./play.js" */
import { ignoreFailure } from "../protocol/errors.js";
import { report } from "../ui/toast.js";

/** @typedef {1 | 2 | 4 | 8} Speed */

/** @type {Speed[]} */
export const SPEEDS = [1, 2, 4, 8];

/** Time in a real-time run, whose state is in the view, or in a replay, whose state is here. */
export class Clock {
  #play;
  /** @type {{paused: boolean, speed: Speed}} */
  #playback = { paused: true, speed: 1 };
  /** @type {number | null} Where the latest seek is heading. */
  seeking = null;

  /** @param {Play} play */
  constructor(play) {
    this.#play = play;
  }

  /** Undefined in a game that waits for its player. */
  get state() {
    const { range, run, view } = this.#play;
    if (!range) return /** @type {{paused: boolean, speed: Speed} | undefined} */ (view.clock);
    return { ...this.#playback, paused: this.#playback.paused || run.seq >= range.last };
  }

  get adjustable() {
    const { range, acting, attached, view } = this.#play;
    return range ? attached : acting && Boolean(view.clock);
  }

  /** Whether the page may pause unasked. Others may be playing on the same clock. */
  get mayPause() {
    return this.adjustable && (Boolean(this.#play.range) || !this.#play.seats);
  }

  /** The server refuses `step` in a race, and while another seat is present. */
  get mayStep() {
    const { range, seats, match } = this.#play;
    if (range || !this.adjustable) return this.adjustable;
    return seats ? seats.filter(({ present }) => present).length < 2 : !match.room;
  }

  /** @param {{paused?: boolean, speed?: Speed}} change */
  async set(change) {
    if (!this.adjustable || this.#play.match.countingDown) return;
    try {
      await this.#play.client.request("clock", change);
      Object.assign(this.#playback, change);
      this.#play.redraw();
    } catch (error) {
      report(error);
    }
  }

  async toggle() {
    const { range, run } = this.#play;
    const paused = !this.state?.paused;
    if (range && run.seq >= range.last) await this.seek(range.first);
    await this.set({ paused });
  }

  /** @param {1 | -1} step */
  shift(step) {
    const speed = SPEEDS[SPEEDS.indexOf(this.state?.speed ?? 1) + step];
    if (speed) return this.set({ speed });
  }

  async step() {
    if (!this.mayStep) return;
    await this.set({ paused: true });
    await this.#play.client.request("step", { ticks: 1 }).catch(report);
  }

  /** @param {number} patches */
  skip(patches) {
    return this.seek((this.seeking ?? this.#play.run.seq) + patches);
  }

  /**
   * Moves a replay. While a slider is dragged, only its latest position is worth asking for.
   * @param {number} seq
   */
  async seek(seq) {
    const { client, range, run, signal } = this.#play;
    if (!range) return;
    const underWay = this.seeking !== null;
    const paused = this.state?.paused;
    this.seeking = Math.max(range.first, Math.min(range.last, seq));
    if (underWay) return;
    try {
      for (let from; from !== this.seeking && !signal.aborted;) {
        from = this.seeking;
        const { first, last } = await client.attach("replay", { run: run.about.run, from });
        Object.assign(range, { first, last });
      }
    } catch (error) {
      report(error);
    }
    this.seeking = null;
    await this.set({ ...this.#playback, paused });
  }

  /** A replay that has been attached again is paused, at whatever speed the server starts with. */
  reattached() {
    if (this.#play.range) this.set({ ...this.#playback, paused: true });
  }

  /**
   * Pauses a running world while the player is in a dialog.
   * @template Result
   * @param {() => Promise<Result>} task
   */
  async stoppedFor(task) {
    const running = this.mayPause && this.state?.paused === false;
    if (running) this.#play.client.request("clock", { paused: true }).catch(ignoreFailure);
    const result = await task();
    if (running && this.#play.client.online) await this.set({ paused: false });
    return result;
  }
}
