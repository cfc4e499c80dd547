/** @import {Dial, Message} from "./types.js" */
import { ConnectionLost, Refused, ignoreFailure } from "./errors.js";

const PROTOCOL = 1;
// A server that is silent for this long while it owes a reply counts as disconnected.
const HEARTBEAT_SECONDS = 10;

/** One connection: matches replies to requests, passes pushes on, and notices silence. */
export class Connection {
  /** @type {Map<number, {resolve: (reply: Message) => void, reject: (error: Error) => void}>} */
  #pending = new Map();
  #lastId = 0;
  #transport;
  #onPush;
  /** @type {(loss: ConnectionLost) => void} */
  #onClosed = () => {};
  /** @type {ConnectionLost | undefined} */
  #loss;
  #requestBytes = Infinity;
  #heartbeat;
  #silent = true;

  /**
   * @param {Dial} dial
   * @param {(push: Message) => void} onPush
   */
  constructor(dial, onPush) {
    this.#onPush = onPush;
    /** @type {Promise<ConnectionLost>} */
    this.closed = new Promise((resolve) => (this.#onClosed = resolve));
    this.#transport = dial({
      message: (message) => this.#receive(message),
      closed: () => this.close(),
    });
    this.#heartbeat = setTimeout(() => this.close(), HEARTBEAT_SECONDS * 1000);
  }

  get open() {
    return !this.#loss;
  }

  /**
   * @param {string} client
   * @param {string[]} features
   */
  async hello(client, features) {
    const reply = await this.request("hello", { protocol: PROTOCOL, client, features });
    this.#requestBytes = reply.limits?.request_bytes ?? Infinity;
    const idleSeconds = reply.limits?.idle_seconds ?? Infinity;
    this.#scheduleHeartbeat(Math.min(HEARTBEAT_SECONDS, idleSeconds / 3));
    return reply;
  }

  /**
   * @param {string} t
   * @param {Message} [fields]
   * @returns {Promise<Message>}
   */
  async request(t, fields = {}) {
    if (this.#loss) throw this.#loss;
    const request = { ...fields, t, id: ++this.#lastId };
    if (new TextEncoder().encode(JSON.stringify(request)).length > this.#requestBytes) {
      const message = `That is more than the ${this.#requestBytes} bytes that this server takes.`;
      throw new Refused({ code: "limit", message });
    }
    return new Promise((resolve, reject) => {
      this.#pending.set(request.id, { resolve, reject });
      this.#transport.send(request);
    });
  }

  /** @param {Message} [bye] */
  close(bye) {
    if (this.#loss) return;
    this.#loss = new ConnectionLost(bye);
    clearTimeout(this.#heartbeat);
    this.#transport.close();
    for (const { reject } of this.#pending.values()) reject(this.#loss);
    this.#pending.clear();
    this.#onClosed(this.#loss);
  }

  /** @param {Message} message */
  #receive(message) {
    if (this.#loss) return;
    this.#silent = false;
    if (message.t === "bye") this.close(message);
    else if (message.t === "ok" || message.t === "error") this.#answer(message);
    else this.#onPush(message);
  }

  /** @param {Message} reply */
  #answer(reply) {
    const waiter = this.#pending.get(reply.id);
    this.#pending.delete(reply.id);
    if (reply.t === "ok") waiter?.resolve(reply);
    else waiter?.reject(new Refused(reply));
  }

  /** @param {number} seconds */
  #scheduleHeartbeat(seconds) {
    clearTimeout(this.#heartbeat);
    if (this.#loss) return;
    this.#heartbeat = setTimeout(() => {
      if (this.#silent) return this.close();
      this.#silent = true;
      this.request("ping").catch(ignoreFailure);
      this.#scheduleHeartbeat(seconds);
    }, seconds * 1000);
  }
}
