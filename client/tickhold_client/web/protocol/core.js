/** @import {Fields, Push, Pushes, Replies, Reply, Requests, State} from "./api.js" */
/** @import {Dial, Message} from "./connection.js" */
/** @import {Failure} from "./errors.js" */
/** @import {Call} from "./outbox.js" */
import { Connection } from "./connection.js";
import { ConnectionLost, OutcomeUnknown, Refused, ignoreFailure } from "./errors.js";
import { Mirror } from "./mirror.js";
import { Outbox, REATTACHING, REPEATABLE, isAction, notAttached } from "./outbox.js";
import { Room } from "./room.js";
import { sendable } from "./values.js";

/** @typedef {{name: string, token: string, has_password: boolean}} Account */

/**
 * @typedef {object} Settings
 * @property {Dial} dial
 * @property {string} client
 * @property {string[]} [features]
 * @property {number} [timeout]
 * @property {number} [reconnectSeconds] How long to go on reconnecting: 0 for not at all.
 * @property {(failures: number) => number} [delay]
 */

const PROTOCOL = 1;
// Longer than a healthy store ever keeps a reply, and short enough for a person to sit through.
const TIMEOUT_SECONDS = 15;
// Refusals that say nothing of the request, and all that a later try may get past.
const FAULTS = ["storage", "internal"];
const PASSING = ["full", "rate_limited", ...FAULTS];
// Coming back would only earn the same `bye`.
const FINAL_BYES = ["bad_frame", "too_large", "revoked"];

/**
 * Milliseconds before the next try: doubling up to 3 s, and spread so that a restarted server's
 * clients do not all return at once.
 * @param {number} failures
 */
export const backOff = (failures) => Math.min(3000, 100 * 2 ** failures) * (1 - Math.random() / 2);

export const closedError = () => new ConnectionLost("The client is closed.");

/** @param {Failure} error */
const isLasting = (error) =>
  error instanceof Refused
    ? Boolean(error.reply.damaged) || !PASSING.includes(error.code)
    : FINAL_BYES.includes(error.code ?? "");

/**
 * The account, the run and the room, and getting back to them after a lost connection. The
 * package's client and the page's are both made of it.
 *
 * Events: `state`, also after each failed try; `account`; and `push` and `answered`, once the
 * state shows them.
 */
export class Core extends EventTarget {
  /** @type {State | "connecting"} */
  state = "connecting";
  /** @type {Failure | null} Why it is not connected, unless it was told to close. */
  error = null;
  /** The reply to the latest `hello`. */
  server = /** @type {Replies["hello"]} */ ({});
  /** @type {Account | null} */
  account = null;
  /** @type {Mirror | null} */
  run = null;
  /** @type {Mirror | undefined} `run`, or the one before if there is none. */
  lastRun;
  /** @type {string | null} The player whose runs are watched as they come. */
  following = null;
  /** @type {Room | null} */
  room = null;
  /** @protected The requests that are sent again if they were not answered. */
  repeatable = REPEATABLE;
  /** @protected */
  outbox = new Outbox();

  #settings;
  /** @type {Connection | undefined} */
  #connection;
  #failures = 0;
  /** @type {number | undefined} */
  #lostAt;
  /** @type {number | undefined} */
  #retryTimer;

  /** @param {Settings} settings */
  constructor({
    features = ["rooms"],
    timeout = TIMEOUT_SECONDS,
    reconnectSeconds = Infinity,
    delay = backOff,
    ...rest
  }) {
    super();
    this.#settings = { features, timeout, reconnectSeconds, delay, ...rest };
  }

  /** This account's row of the room's members. */
  get member() {
    return this.room?.members.find(({ player }) => player === this.account?.name);
  }

  /** Connects now, unless there is a connection. */
  connect() {
    if (this.#connection || this.state === "closed") return;
    clearTimeout(this.#retryTimer);
    const connection = new Connection(this.#settings.dial, this.#settings.timeout, {
      push: (push) => this.receive(push),
      lost: (error) => this.#lost(error),
    });
    this.#connection = connection;
    this.#restore(connection).then(
      (acts) => connection === this.#connection && this.#ready(acts),
      (error) => {
        ignoreFailure(error);
        connection.close(error);
      },
    );
  }

  /** @param {Failure | null} [error] */
  close(error = null) {
    if (this.state === "closed") return;
    [this.state, this.error] = ["closed", error];
    clearTimeout(this.#retryTimer);
    this.#connection?.close(closedError());
    this.outbox.failAll(error ?? closedError());
    this.emit("state");
  }

  /**
   * @template {keyof Requests} T
   * @param {T} t
   * @param {Fields<T>} [fields]
   * @returns {Promise<Reply<T>>}
   */
  request(t, fields) {
    return new Promise((resolve, reject) => {
      if (this.state === "closed") throw this.error ?? closedError();
      const message = sendable({ ...fields, t }, this.server.limits?.request_bytes ?? Infinity);
      this.outbox.add({ message, resolve, reject });
      this.#sendCalls();
    });
  }

  #sendCalls() {
    if (this.state !== "connected") return;
    for (const call of this.outbox.release(this.run?.about.run)) {
      this.#connection?.send(call.message, (reply) => this.#answered(call, reply));
    }
  }

  /**
   * @param {Call} call
   * @param {any} reply
   */
  #answered(call, reply) {
    const storeFailed = reply.code === "storage" && !reply.damaged;
    if (isAction(call.message.t) && storeFailed && this.#settings.reconnectSeconds) {
      // As after a lost connection, only resuming can tell whether the action stands.
      return this.#connection?.close(new Refused(reply));
    }
    this.#recovered();
    this.outbox.answered(call, reply);
    if (reply.t === "ok") this.#tookEffect(call.message.t, reply);
    this.#sendCalls();
    this.emit("answered");
  }

  /**
   * @param {string} t
   * @param {Message} reply
   */
  #tookEffect(t, reply) {
    if (REATTACHING.has(t)) this.following = reply.player ?? null;
    if (["register", "login", "logout", "unregister"].includes(t)) {
      this.run = this.room = null;
      this.setAccount(reply.token ? accountIn(reply) : null);
    } else if (t === "rename") {
      this.#takeName(reply.name);
    } else if (t === "password" && this.account) {
      this.setAccount({ ...this.account, has_password: true });
    } else if (t === "join") {
      this.room?.addChat(reply.chat ?? []);
    } else if (t === "part") {
      this.room = null;
    } else if (t === "leave") {
      this.run = null;
    } else if (t === "watch" && this.following) {
      // If they are in no run, no snapshot has replaced that of the run which was left.
      const { role, player } = this.run?.about ?? {};
      if (role !== "spectator" || player !== this.following) this.run = null;
    }
  }

  /**
   * @protected
   * @param {Account | null} account
   * @param {Refused} [refusal] Why the server no longer takes the last one's token.
   */
  setAccount(account, refusal) {
    this.account = account;
    this.emit("account", refusal);
  }

  /** @param {string | undefined} name */
  #takeName(name) {
    if (!name || !this.account || name === this.account.name) return;
    this.setAccount({ ...this.account, name });
  }

  /**
   * @protected
   * @param {Push} push
   */
  receive(push) {
    if (this.#apply(push)) this.emit("push", push);
  }

  /**
   * Brings the run or the room up to date, and returns whether the push is news.
   * @param {Push} push
   */
  #apply(push) {
    const { run, room } = this;
    switch (push.t) {
      case "snapshot":
        this.run = this.lastRun = new Mirror(push);
        this.outbox.counted(push.acts);
        // The player may have been renamed.
        if (push.role === "spectator") this.following &&= push.player ?? this.following;
        if (push.attachment) this.#takeName(push.seats?.[push.seat ?? 0]?.player ?? push.player);
        return true;
      case "patch": {
        const outcome = run?.patch(push);
        if (outcome === "gap") this.#connection?.send({ t: "sync" });
        return outcome === "applied";
      }
      case "audience":
        if (run) run.spectators = push.count;
        return true;
      case "privacy":
        if (run) run.about.private = push.private;
        return true;
      case "seats":
        if (run) run.about.seats = push.seats;
        return true;
      case "detached":
        if (run?.about.run !== push.run) return false;
        this.run = null;
        return true;
      case "room":
        if (room?.code === push.room) this.#updateRoom(room, push);
        else this.room = new Room(push);
        return true;
      case "chat":
        return room?.code === push.room && room.addChat([push]).length > 0;
      case "parted":
        if (room?.code !== push.room) return false;
        this.room = null;
        return true;
      default:
        return true;
    }
  }

  /**
   * @param {Room} room
   * @param {Pushes["room"]} push
   */
  #updateRoom(room, push) {
    const known = room.members.map(({ player }) => player);
    const wasMember = Boolean(this.member);
    room.update(push);
    // The account was renamed elsewhere. Newcomers are listed after it.
    if (wasMember && !this.member) {
      this.#takeName(room.members.find(({ player }) => !known.includes(player))?.player);
    }
  }

  // Losing the connection, and getting back to where we were.

  /** @param {Failure} error */
  #lost(error) {
    this.#connection = undefined;
    if (this.state === "closed") return;
    this.#lostAt ??= performance.now();
    const expired = performance.now() - this.#lostAt >= this.#settings.reconnectSeconds * 1000;
    const lasting = isLasting(error);
    if ((lasting || expired || this.state === "connecting") && this.givesUp()) {
      return this.close(error);
    }
    [this.state, this.error] = ["reconnecting", error];
    // Joining again would undo a `part`.
    const parting = this.outbox.isInFlight("part") && this.room;
    const unknown = new OutcomeUnknown(`${error.message} The request may have taken effect.`);
    if (lasting) this.outbox.failAll(error);
    else this.outbox.interrupted(unknown, this.repeatable);
    this.#retryTimer = setTimeout(() => this.connect(), this.#settings.delay(this.#failures++));
    this.emit("state");
    if (parting) this.receive({ t: "parted", room: parting.code, reason: "lost" });
  }

  /** @protected Whether to close when trying again is unlikely to help. */
  givesUp() {
    return true;
  }

  /**
   * @protected The account's token is no good on this connection.
   * @param {Failure} error
   */
  loseAccount(error) {
    this.close(error);
  }

  #recovered() {
    [this.#failures, this.#lostAt] = [0, undefined];
  }

  /** @param {number | Error} acts */
  #ready(acts) {
    this.outbox.settle(acts);
    // Otherwise the first reply says so: a store that still fails must not reset the pause.
    if (this.outbox.empty) this.#recovered();
    [this.state, this.error] = ["connected", null];
    this.#sendCalls();
    this.emit("state");
  }

  /**
   * @param {Connection} connection
   * @returns {Promise<number | Error>} The run's count of actions, or why there is no run.
   */
  async #restore(connection) {
    const { client, features } = this.#settings;
    const previous = this.server.instance;
    this.server = await connection.request("hello", { protocol: PROTOCOL, client, features });
    connection.keepAlive(this.server.limits.idle_seconds);
    // The token is a secret between us and the store that made it.
    if (this.account && this.server.instance !== previous) {
      this.loseAccount(new ConnectionLost("A different server now answers at this address."));
    }
    if (this.account) {
      const login = await outcomeOf(connection.request("login", { token: this.account.token }));
      if (login instanceof Refused) this.loseAccount(login);
      else this.setAccount(accountIn(login));
    }
    if (this.room) await this.#rejoin(connection, this.room.code);
    const acts = this.run && !this.following ? await this.#reattach(connection, this.run) : null;
    // The page begins to follow a player on hearing that their run is lost.
    if (this.following) await this.#followAgain(connection, this.following);
    return acts ?? notAttached();
  }

  /**
   * @param {Connection} connection
   * @param {string} room
   */
  async #rejoin(connection, room) {
    try {
      const { chat } = await connection.request("join", { room });
      for (const line of chat) this.receive({ t: "chat", ...line });
    } catch (error) {
      // Unlike elsewhere, `full` and `rate_limited` say that the place is no longer ours.
      if (!(error instanceof Refused) || FAULTS.includes(error.code)) throw error;
      this.receive({ t: "parted", room, reason: "lost" });
    }
  }

  /**
   * @param {Connection} connection
   * @param {Mirror} mirror
   */
  async #reattach(connection, { about: { run, role, attachment }, seq }) {
    const ask = () => {
      if (role === "player") return connection.request("resume", { run, attachment });
      if (role === "replay") return connection.request("replay", { run, from: seq });
      return connection.request("watch", { run });
    };
    const outcome = await outcomeOf(/** @type {Promise<Message>} */ (ask()));
    if (!(outcome instanceof Refused)) {
      return this.lastRun?.about.run === run ? this.lastRun.about.acts : notAttached();
    }
    this.loseRun(run, outcome);
    return outcome;
  }

  /**
   * @protected The run could not be attached again.
   * @param {string} run
   * @param {Refused} refusal
   */
  loseRun(run, { code }) {
    this.receive({ t: "detached", run, reason: code === "taken_over" ? code : "lost" });
  }

  /**
   * @param {Connection} connection
   * @param {string} player
   */
  async #followAgain(connection, player) {
    const last = this.run;
    const outcome = await outcomeOf(connection.request("watch", { player }));
    if (outcome instanceof Refused) this.following = null;
    // No snapshot came, so the player is not back yet.
    if (last && this.run === last) {
      this.receive({ t: "detached", run: last.about.run, reason: "left" });
    }
  }

  /**
   * @protected
   * @param {string} type
   * @param {unknown} [detail]
   */
  emit(type, detail) {
    this.dispatchEvent(new CustomEvent(type, { detail }));
  }
}

/**
 * @param {Message} reply
 * @returns {Account}
 */
const accountIn = ({ name, token, has_password }) => ({ name, token, has_password });

/**
 * The reply, or the refusal if trying again would not help.
 * @template Ok
 * @param {Promise<Ok>} request
 */
async function outcomeOf(request) {
  try {
    return await request;
  } catch (error) {
    if (error instanceof Refused && isLasting(error)) return error;
    throw error;
  }
}
