/** The package's client. api.d.ts describes it. */
/** @import * as Api from "./api.js" */
import { Core, closedError } from "./core.js";
import { Refused, Unreachable, ignoreFailure } from "./errors.js";
import { webSocket } from "./websocket.js";

const DAY_SECONDS = 86_400;

/**
 * @param {typeof WebSocket} Socket
 * @param {string | URL} [url]
 * @param {Api.Options} [options]
 * @returns {Promise<any>} A `Client`, of whichever actions the caller declares.
 */
export async function connectWith(Socket, url = "ws://127.0.0.1:8426/ws", options = {}) {
  if (!/^wss?:\/\/[^#]+$/i.test(String(url)) || !URL.canParse(url)) {
    throw new Unreachable(`${url} is not a WebSocket's address, such as ws://127.0.0.1:8426/ws.`);
  }
  const { reconnect = true, client: name = "tickhold-js", timeout, features } = options;
  if (timeout !== undefined && !(timeout > 0 && timeout <= DAY_SECONDS)) {
    throw new RangeError(`timeout is ${timeout}, and must be seconds: over 0, and at most a day.`);
  }
  const reconnectSeconds = reconnect === true ? Infinity : Number(reconnect);
  const dial = webSocket(url, Socket);
  const core = new Core({ dial, client: name, timeout, features, reconnectSeconds });
  const client = new Client(core);
  core.connect();
  try {
    await client.waitUntil(() => core.state === "connected");
  } catch (error) {
    ignoreFailure(error);
    if (error instanceof Refused) throw error;
    throw new Unreachable(`Cannot reach ${url}. ${error.message}${hint(error.code)}`, { cause: error });
  }
  return client;
}

/**
 * A browser never tells a page why a WebSocket failed.
 * @param {string | undefined} bye
 */
function hint(bye) {
  if (bye) return "";
  const origin = globalThis.location?.origin;
  const allowed = origin ? `, and is ${origin} in its allowed_origins` : "";
  return ` Is that the server's HTTP port with the path /ws${allowed}?`;
}

/**
 * One listener's bug must not cost the others a message, so it is thrown once they have had it.
 * @template Value
 * @param {Set<{listener: (value: Value) => unknown}>} listeners
 * @param {Value} value
 */
function notify(listeners, value) {
  for (const each of [...listeners]) {
    try {
      if (listeners.has(each)) each.listener(value);
    } catch (error) {
      queueMicrotask(() => {
        throw error;
      });
    }
  }
}

/**
 * @template Listener
 * @param {Set<{listener: Listener}>} listeners
 * @param {Listener} listener
 */
function add(listeners, listener) {
  const entry = { listener };
  listeners.add(entry);
  return () => void listeners.delete(entry);
}

/** @implements {Api.Client} */
class Client {
  #core;
  /** @type {Set<{listener: (push: Api.Push) => unknown}>} */
  #onPush = new Set();
  /** @type {Set<{listener: (state: Api.State) => unknown}>} */
  #onState = new Set();
  /** @type {Set<{listener: () => unknown}>} */
  #onChange = new Set();

  /** @param {Core} core */
  constructor(core) {
    this.#core = core;
    let state = this.state;
    core.addEventListener("push", (event) => {
      notify(this.#onPush, /** @type {CustomEvent<Api.Push>} */ (event).detail);
      notify(this.#onChange, undefined);
    });
    core.addEventListener("state", () => {
      if (state === this.state) return;
      notify(this.#onState, (state = this.state));
      notify(this.#onChange, undefined);
    });
    core.addEventListener("answered", () => notify(this.#onChange, undefined));
  }

  get state() {
    return /** @type {Api.State} */ (this.#core.state);
  }

  get error() {
    return this.#core.error;
  }

  get hello() {
    return this.#core.server;
  }

  get name() {
    return this.#core.account?.name ?? null;
  }

  get token() {
    return this.#core.account?.token ?? null;
  }

  get hasPassword() {
    return this.#core.account?.has_password ?? null;
  }

  get following() {
    return this.#core.following;
  }

  get snapshot() {
    return this.#core.run?.about ?? null;
  }

  get run() {
    return this.snapshot?.run ?? null;
  }

  get view() {
    return /** @type {Api.View} */ (this.#core.lastRun?.view);
  }

  get legend() {
    return /** @type {Api.Legend} */ (this.#core.lastRun?.legend);
  }

  get seq() {
    return this.#core.lastRun?.seq ?? 0;
  }

  get spectators() {
    return this.#core.run?.spectators ?? 0;
  }

  get playing() {
    return this.#core.run?.view.status === "playing";
  }

  get room() {
    return this.#core.room?.about ?? null;
  }

  get member() {
    return this.#core.member ?? null;
  }

  /** @type {Api.Client["request"]} */
  request(t, ...[fields]) {
    return this.#core.request(t, fields);
  }

  /** @type {Api.Client["act"]} */
  act(action) {
    return this.request("act", { action });
  }

  /** @type {Api.Client["onPush"]} */
  onPush(listener) {
    return add(this.#onPush, listener);
  }

  /** @type {Api.Client["onEvent"]} */
  onEvent(listener) {
    return this.onPush((push) => push.t === "patch" && push.events?.forEach((each) => listener(each)));
  }

  /** @type {Api.Client["onState"]} */
  onState(listener) {
    return add(this.#onState, listener);
  }

  /** @type {Api.Client["waitUntil"]} */
  async waitUntil(condition, { signal } = {}) {
    let stop = () => {};
    try {
      return await new Promise((resolve, reject) => {
        const check = () => {
          try {
            const value = condition();
            if (value) return resolve(/** @type {any} */ (value));
            signal?.throwIfAborted();
            if (this.state === "closed") throw this.error ?? closedError();
          } catch (error) {
            reject(error);
          }
        };
        const remove = add(this.#onChange, check);
        signal?.addEventListener("abort", check);
        stop = () => {
          remove();
          signal?.removeEventListener("abort", check);
        };
        check();
      });
    } finally {
      stop();
    }
  }

  async close() {
    this.#core.close();
  }
}
