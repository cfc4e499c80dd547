/**
 * The order of requests and the numbers of actions, so that none is lost or doubled.
 *
 * Each action is sent with `n`, its place among the run's accepted actions. One that is sent behind
 * an unanswered action assumes that the earlier one is accepted. If it is not, the later ones come
 * back `stale` and are sent again with new numbers. So the actions in flight that took effect are
 * always exactly those with `n <= acts`, and one snapshot settles them all after a reconnection.
 */
/** @import {Message} from "./connection.js" */
import { Refused } from "./errors.js";

/** @typedef {{message: Message, resolve: (reply: any) => void, reject: (error: Error) => void}} Call */

// Enough to keep any connection busy, and it bounds what one refusal makes us send again.
const WINDOW = 64;
/** These change which run an action would reach. */
export const REATTACHING = new Set(
  "register login logout unregister new resume watch replay leave".split(" "),
);
/** These change nothing. */
export const QUERIES = new Set("ping games levels actions runs live scores rooms".split(" "));
/** Twice is the same as once. Any other request, known or not, is never repeated. */
export const REPEATABLE = new Set([
  ...QUERIES,
  ..."login clock sync save leave resume privacy watch replay join".split(" "),
]);

/**
 * Whether a request counts in `acts`. Here an undo is called an action too.
 * @param {string} t
 */
export const isAction = (t) => t === "act" || t === "undo";

export const notAttached = () => new Refused({ code: "not_attached", message: "No run is attached." });

export class Outbox {
  #acts = 0;
  /** @type {Call[]} */
  #queued = [];
  /** @type {Call[]} */
  #inFlight = [];
  /** @type {Call[]} */
  #misnumbered = [];

  get empty() {
    return !this.#queued.length && !this.#inFlight.length && !this.#misnumbered.length;
  }

  get #actionsInFlight() {
    return this.#inFlight.filter(({ message }) => isAction(message.t));
  }

  /** @param {Call} call */
  add(call) {
    this.#queued.push(call);
  }

  /** @param {string} t */
  isInFlight(t) {
    return this.#inFlight.some(({ message }) => message.t === t);
  }

  /**
   * The calls that may leave now.
   * @param {string | undefined} run The attached one.
   */
  *release(run) {
    if (!this.#actionsInFlight.length) this.#queued.unshift(...this.#misnumbered.splice(0));
    while (this.#queued.length && this.#maySend(this.#queued[0].message.t)) {
      const [call] = this.#queued.splice(0, 1);
      if (isAction(call.message.t)) {
        if (!run) {
          call.reject(notAttached());
          continue;
        }
        call.message.run ??= run;
        call.message.n = this.#acts + this.#actionsInFlight.length + 1;
      }
      this.#inFlight.push(call);
      yield call;
    }
  }

  /** @param {string} t */
  #maySend(t) {
    if (this.#misnumbered.length || this.#inFlight.length >= WINDOW) return false;
    const actions = this.#actionsInFlight;
    const reattaching = this.#inFlight.some(({ message }) => REATTACHING.has(message.t));
    if (REATTACHING.has(t)) return !actions.length && !reattaching;
    const inStep = !actions.length || actions.at(-1)?.message.n === this.#acts + actions.length;
    // Nothing may overtake an action that might yet have to be sent again.
    return inStep && (isAction(t) ? !reattaching : actions.length <= 1);
  }

  /**
   * Takes a snapshot's count, unless it may include actions whose replies are yet to come.
   * @param {number} acts
   */
  counted(acts) {
    if (!this.#actionsInFlight.length) this.#acts = acts;
  }

  /**
   * @param {Call} call
   * @param {any} reply
   */
  answered(call, reply) {
    this.#inFlight = this.#inFlight.filter((other) => other !== call);
    const { t, n } = call.message;
    if (reply.t === "ok") {
      if (isAction(t)) this.#acts = n;
      call.resolve(reply);
    } else if (isAction(t) && reply.code === "stale" && "acts" in reply && n !== reply.acts + 1) {
      this.#acts = reply.acts;
      this.#misnumbered.push(call);
    } else {
      call.reject(new Refused(reply));
    }
  }

  /**
   * The connection is gone: fails what cannot be repeated, and keeps the rest for `settle`.
   * @param {Error} error
   * @param {Set<string>} repeatable
   */
  interrupted(error, repeatable) {
    for (const call of this.#inFlight.splice(0)) {
      if (isAction(call.message.t) || repeatable.has(call.message.t)) this.#inFlight.push(call);
      else call.reject(error);
    }
  }

  /**
   * Fails the calls that have not left and are not to wait for another connection.
   * @param {Error} error
   * @param {(t: string) => boolean} mayWait
   */
  dropQueued(error, mayWait) {
    for (const call of this.#queued.splice(0)) {
      if (mayWait(call.message.t)) this.#queued.push(call);
      else call.reject(error);
    }
  }

  /**
   * Decides the calls left in flight.
   * @param {number | Error} acts The resumed run's count, or why it is gone.
   */
  settle(acts) {
    const again = this.#misnumbered.splice(0);
    for (const call of this.#inFlight.splice(0)) {
      if (!isAction(call.message.t)) again.push(call);
      else if (acts instanceof Error) call.reject(acts);
      else if (call.message.n <= acts) call.resolve({ t: "ok", id: call.message.id });
      else again.push(call);
    }
    this.#queued.unshift(...again);
    if (typeof acts === "number") this.#acts = acts;
  }

  /** @param {Error} error */
  failAll(error) {
    for (const calls of [this.#misnumbered, this.#inFlight, this.#queued]) {
      for (const call of calls.splice(0)) call.reject(error);
    }
  }
}
