// A Tickhold client over TCP. It knows no game: the server says what is legal and how things look.

import { EventEmitter } from "node:events";
import net from "node:net";
import { decode, encode } from "@msgpack/msgpack";

const isMap = (value) => typeof value === "object" && value !== null && !Array.isArray(value);

/** JSON Merge Patch (RFC 7396). */
export function merge(old, diff) {
  if (!isMap(diff)) return diff;
  const merged = isMap(old) ? { ...old } : {};
  for (const [key, value] of Object.entries(diff)) {
    if (value === null) delete merged[key];
    else merged[key] = merge(merged[key], value);
  }
  return merged;
}

/** Emits `view`, `event` (one of the game's) and `close` (with a sentence that says why). */
export class Client extends EventEmitter {
  view = {};
  legend = {};
  #seq = null;
  #socket;
  #buffer = Buffer.alloc(0);
  #waiting = new Map();
  #lastId = 0;
  #pinger;
  #farewell = "The connection was closed.";

  constructor(host, port) {
    super();
    this.#socket = net.connect({ host, port, noDelay: true });
    this.#socket.on("data", (data) => this.#read(data));
    this.#socket.on("error", (error) => (this.#farewell = error.message));
    this.#socket.on("close", () => this.#closed());
  }

  async hello() {
    const { limits } = await this.ask("hello", { protocol: 1, client: "node-example" });
    const ping = () => this.ask("ping").catch(() => {});
    this.#pinger = setInterval(ping, (limits.idle_seconds * 1000) / 3).unref();
  }

  /** Send a request. Resolves to its `ok`, or rejects with an Error that has the reply's `code`. */
  ask(t, fields = {}) {
    if (!this.#socket.writable) return Promise.reject(new Error(this.#farewell));
    const id = ++this.#lastId;
    const body = encode({ ...fields, t, id });
    const header = Buffer.alloc(4);
    header.writeUInt32BE(body.length);
    this.#socket.write(Buffer.concat([header, body]));
    return new Promise((resolve, reject) => this.#waiting.set(id, { resolve, reject }));
  }

  close() {
    this.#socket.destroy();
  }

  #read(data) {
    this.#buffer = Buffer.concat([this.#buffer, data]);
    while (this.#buffer.length >= 4) {
      const end = 4 + this.#buffer.readUInt32BE();
      if (this.#buffer.length < end) return;
      const message = decode(this.#buffer.subarray(4, end));
      this.#buffer = this.#buffer.subarray(end);
      this.#handle(message);
    }
  }

  #handle(message) {
    if (message.t === "ok" || message.t === "error") {
      const { resolve, reject } = this.#waiting.get(message.id);
      this.#waiting.delete(message.id);
      if (message.t === "ok") resolve(message);
      else reject(Object.assign(new Error(message.message), { code: message.code }));
    } else if (message.t === "snapshot") {
      ({ view: this.view, legend: this.legend, seq: this.#seq } = message);
      this.emit("view", this.view);
    } else if (message.t === "patch" && this.#seq !== null) {
      this.#patch(message);
    } else if (message.t === "bye") {
      this.#farewell = message.message;
      this.close();
    }
  }

  #patch({ seq, diff, events = [] }) {
    if (seq !== this.#seq + 1) {
      this.#seq = null; // A gap: no patch applies until the next snapshot.
      this.ask("sync").catch(() => {});
      return;
    }
    this.#seq = seq;
    this.view = merge(this.view, diff);
    this.emit("view", this.view);
    for (const event of events) this.emit("event", event);
  }

  #closed() {
    clearInterval(this.#pinger);
    for (const { reject } of this.#waiting.values()) reject(new Error(this.#farewell));
    this.emit("close", this.#farewell);
  }
}
