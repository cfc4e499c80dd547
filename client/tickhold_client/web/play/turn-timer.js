/** @import {Play} from "./play.js" */

/** How long the player has left of the room's `turn_seconds`. The server does not say. */
export class TurnTimer {
  #play;
  #awaited = false;
  #endsAt = -Infinity;

  /** @param {Play} play */
  constructor(play) {
    this.#play = play;
    this.viewChanged(true);
  }

  /** Undefined unless the player is waited for, in a turn that was seen to begin. */
  get secondsLeft() {
    const left = this.#endsAt - performance.now() / 1000;
    return this.#awaited && this.#play.acting && left > 0 ? left : undefined;
  }

  /** @param {boolean} bySnapshot */
  viewChanged(bySnapshot) {
    const { match, run, view } = this.#play;
    if (bySnapshot && !match.countingDown) this.#endsAt = -Infinity;
    else if (bySnapshot || !this.#awaited) this.restart();
    this.#awaited = Boolean(view.waiting_for?.some((seat) => seat === run.about.seat));
  }

  restart() {
    const { room } = this.#play.match;
    if (!room?.about.turn_seconds) return;
    const start = performance.now() / 1000 + (room.secondsLeft("starts_in") ?? 0);
    this.#endsAt = start + room.about.turn_seconds;
  }
}
