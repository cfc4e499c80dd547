/** @import {Action, Fields, GameEvent, Push, Reply, Requests} from "./protocol/api.js" */
/** @import {Dial} from "./protocol/connection.js" */
/** @import {Failure} from "./protocol/errors.js" */
import { Core } from "./protocol/core.js";
import { ConnectionLost, Refused, ignoreFailure } from "./protocol/errors.js";
import { QUERIES, isAction } from "./protocol/outbox.js";

// Anything else would surprise a person by happening long after they asked for it.
const mayWait = (/** @type {string} */ t) => QUERIES.has(t) || isAction(t);

/**
 * The page's client, which never stops trying. It needs no DOM.
 *
 * Events: `online`; `offline` (the error), also after each failed try; `account`; and each push by
 * its `t`. `parted` also has the reason `left`, after `part`.
 */
export class Client extends Core {
  /** @type {GameEvent[]} The run's events from before it was attached, oldest first. */
  log = [];
  /** @protected */
  repeatable = QUERIES;
  #wantsRun = false;

  /**
   * @param {Dial} dial
   * @param {(failures: number) => number} [delay]
   */
  constructor(dial, delay) {
    super({ dial, delay, client: "tickhold-web" });
    this.addEventListener("push", (event) => {
      const push = /** @type {CustomEvent<Push>} */ (event).detail;
      this.emit(push.t, push);
    });
    this.addEventListener("state", () => {
      if (this.online) return this.emit("online");
      this.outbox.dropQueued(new ConnectionLost(), mayWait);
      this.emit("offline", this.error);
    });
  }

  get online() {
    return this.state === "connected";
  }

  get hasRooms() {
    return Boolean(this.server.features?.includes("rooms"));
  }

  async untilOnline() {
    while (!this.online) {
      await new Promise((resolve) => this.addEventListener("online", resolve, { once: true }));
    }
  }

  /**
   * Sends a request. A query or a move waits out a lost connection; anything else fails with it.
   * @template {keyof Requests} T
   * @param {T} t
   * @param {Fields<T>} [fields]
   * @returns {Promise<Reply<T>>}
   */
  request(t, fields) {
    if (!this.online && !mayWait(t)) return Promise.reject(new ConnectionLost());
    return super.request(t, fields);
  }

  /** @param {Action} action */
  act(action) {
    return this.#move("act", { action });
  }

  undo() {
    return this.#move("undo", {});
  }

  /**
   * It names its run at once, since another may be attached by the time that it is sent.
   * @param {"act" | "undo"} t
   * @param {any} fields
   */
  async #move(t, fields) {
    await this.request(t, { ...fields, run: this.lastRun?.about.run });
  }

  /**
   * @template {"new" | "resume" | "watch" | "replay"} T
   * @param {T} t
   * @param {Fields<T> & {player?: string}} fields
   */
  async attach(t, fields) {
    this.#wantsRun = true;
    this.following = fields.player ?? null;
    const reply = await this.request(t, fields);
    this.log = /** @type {{log?: GameEvent[]}} */ (reply).log ?? [];
    return reply;
  }

  /**
   * Watches each run that a player goes on to. If the connection is down, the next one does.
   * @param {string} player
   */
  async follow(player) {
    try {
      await this.attach("watch", { player });
    } catch (error) {
      if (error instanceof Refused && this.following === player) this.following = null;
      throw error;
    }
  }

  /** Saves and detaches. A lost connection has done both already. */
  async leave() {
    if (!this.#wantsRun) return;
    this.#wantsRun = false;
    this.run = this.following = null;
    // A connection that is being restored may be attached again, so it is told too.
    if (!this.online) return void super.request("leave").catch(ignoreFailure);
    try {
      await this.request("leave");
    } catch (error) {
      ignoreFailure(error);
      if (error instanceof Refused && error.code === "storage") throw error;
    }
  }

  /** Gives up the place in the room. */
  async part() {
    const room = this.room?.code;
    await this.request("part");
    this.emit("parted", { t: "parted", room, reason: "left" });
  }

  /**
   * @protected
   * @param {Push} push
   */
  receive(push) {
    if (push.t !== "snapshot" || this.#wantsRun) super.receive(push);
  }

  /** @protected */
  givesUp() {
    return false;
  }

  /**
   * @protected
   * @param {Failure} error
   */
  loseAccount(error) {
    this.setAccount(null, error instanceof Refused ? error : undefined);
  }

  /**
   * @protected
   * @param {string} run
   * @param {Refused} refusal
   */
  loseRun(run, { code }) {
    this.receive({ t: "detached", run, reason: code });
  }
}
