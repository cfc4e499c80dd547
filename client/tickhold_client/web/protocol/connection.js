/** @import {Push, Replies} from "./api.js" */
/** @import {Failure} from "./errors.js" */
import { ConnectionLost, Refused } from "./errors.js";

/** @typedef {Record<string, any>} Message */

/**
 * Opens a transport. It reports decoded messages, and closing or failing to open, but never before
 * it has returned. Messages sent before it is open wait.
 * @callback Dial
 * @param {{message: (message: Message) => void, closed: (cause?: string) => void}} listener
 * @returns {{send: (message: Message) => void, close: () => void}}
 */

/** One connection: matches replies to requests, passes pushes on, pings, and notices silence. */
export class Connection {
  /** @type {Map<number, {onReply: (reply: Message) => void, onLoss?: (loss: Failure) => void}>} */
  #waiting = new Map();
  #lastId = 0;
  #transport;
  #listener;
  /** @type {Failure | undefined} */
  #loss;
  #timeout;
  #pingSeconds;
  /** @type {number | undefined} */
  #pingTimer;
  /** @type {number | undefined} */
  #silenceTimer;

  /**
   * @param {Dial} dial
   * @param {number} timeout Seconds of silence, while a reply is owed, that end the connection.
   * @param {{push: (push: Push) => void, lost: (loss: Failure) => void}} listener
   */
  constructor(dial, timeout, listener) {
    this.#listener = listener;
    this.#timeout = timeout;
    this.#pingSeconds = timeout / 2;
    this.#transport = dial({
      message: (message) => this.#receive(message),
      closed: (cause) => this.close(new ConnectionLost(cause && `The connection failed: ${cause}.`)),
    });
  }

  /** @param {number} idleSeconds */
  keepAlive(idleSeconds) {
    this.#pingSeconds = Math.min(this.#pingSeconds, idleSeconds / 3);
    this.#schedulePing();
  }

  /**
   * `onReply` is called before the next message is looked at, which a promise could not ensure.
   * @param {Message} request It is given its `id`.
   * @param {(reply: Message) => void} [onReply]
   * @param {(loss: Failure) => void} [onLoss]
   */
  send(request, onReply = () => {}, onLoss = undefined) {
    if (this.#loss) return onLoss?.(this.#loss);
    request.id = ++this.#lastId;
    this.#waiting.set(request.id, { onReply, onLoss });
    if (this.#waiting.size === 1) this.#watchSilence();
    this.#schedulePing();
    this.#transport.send({ ...request });
  }

  /**
   * @template {keyof Replies} T
   * @param {T} t
   * @param {Message} fields
   * @returns {Promise<Replies[T]>}
   */
  request(t, fields) {
    return new Promise((resolve, reject) => {
      const settle = (/** @type {any} */ reply) =>
        reply.t === "ok" ? resolve(reply) : reject(new Refused(reply));
      this.send({ ...fields, t }, settle, reject);
    });
  }

  /** @param {Failure} loss */
  close(loss) {
    if (this.#loss) return;
    this.#loss = loss;
    clearTimeout(this.#pingTimer);
    clearTimeout(this.#silenceTimer);
    this.#transport.close();
    for (const { onLoss } of this.#waiting.values()) onLoss?.(loss);
    this.#listener.lost(loss);
  }

  /** @param {Message} message */
  #receive(message) {
    if (this.#loss) return;
    const isReply = message.t === "ok" || message.t === "error";
    const waiter = isReply ? this.#waiting.get(message.id) : undefined;
    if (waiter) this.#waiting.delete(message.id);
    this.#watchSilence();
    if (isReply) waiter?.onReply(message);
    else this.#listener.push(/** @type {Push} */ (message));
    if (message.t === "bye") this.close(new ConnectionLost(message.message, message.code));
  }

  #schedulePing() {
    clearTimeout(this.#pingTimer);
    if (this.#loss) return;
    this.#pingTimer = setTimeout(() => this.send({ t: "ping" }), this.#pingSeconds * 1000);
  }

  #watchSilence() {
    clearTimeout(this.#silenceTimer);
    if (!this.#waiting.size) return;
    // In two halves, so that a program that was busy throughout first reads what has arrived.
    const afterHalf = (/** @type {() => void} */ then) => {
      this.#silenceTimer = setTimeout(then, this.#timeout * 500);
    };
    const message = `The server has not answered for ${this.#timeout} s.`;
    afterHalf(() => afterHalf(() => this.close(new ConnectionLost(message))));
  }
}
