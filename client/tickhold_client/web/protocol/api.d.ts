// All that is public. The code is checked against this file, and messages.d.ts is generated.
import type { Legend, Member, GameEvent, Offer, Pushes, Replies, Requests, View } from "./messages.js";

export type {
  ChatLine,
  DungeonAction,
  Entity,
  GameEvent,
  Item,
  Legend,
  Look,
  LoopAction,
  Member,
  Offer,
  Pushes,
  Replies,
  Requests,
  Seat,
  SweeperAction,
  View,
} from "./messages.js";

/** An action of any game. */
export interface Action {
  do: string;
  [field: string]: any;
}

/** Any push. A later server may send others, so ignore a `t` that you do not know. */
export type Push = Pushes[keyof Pushes];

/** The fields of the request `T`, less those that the client adds. */
export type Fields<T extends keyof Requests, A = Action> = T extends "act"
  ? { action: A }
  : T extends "undo"
    ? Record<string, never>
    : keyof Requests[T] extends "t" | "id"
      ? Record<string, never>
      : Omit<Requests[T], "t" | "id">;

/** The `ok` of the request `T`. */
export type Reply<T extends keyof Requests, A = Action> = T extends "actions"
  ? Omit<Replies[T], "actions"> & { actions: (Omit<Offer, "action"> & { action: A })[] }
  : Replies[T];

export type State = "connected" | "reconnecting" | "closed";

export interface Options {
  /** `true`, the default, to try for ever; a number of seconds; or `false`. */
  reconnect?: boolean | number;
  /** Seconds of silence, while a reply is owed, after which the server counts as gone: 15. */
  timeout?: number;
  /** Your program's name, sent in `hello`. */
  client?: string;
  /** The extensions that your program knows: `["rooms"]`. */
  features?: string[];
}

/**
 * Connects and says `hello`. The first connection is never retried.
 * `connect<DungeonAction>(url)` has the compiler check that game's actions.
 * @param url `ws://127.0.0.1:8426/ws` unless given.
 */
export function connect<A extends { do: string } = Action>(
  url?: string | URL,
  options?: Options,
): Promise<Client<A>>;

export interface Client<A extends { do: string } = Action> {
  readonly state: State;
  /** Why the client is reconnecting or closed, unless you closed it. */
  readonly error: TickholdError | null;
  /** What the server said of itself. */
  readonly hello: Replies["hello"];

  /** The account that is logged in. */
  readonly name: string | null;
  /** Keep it for `login`: without a password, nothing else opens the account. */
  readonly token: string | null;
  readonly hasPassword: boolean | null;

  /** The attached run's id. */
  readonly run: string | null;
  /** The attached run's last snapshot, with its `ranked`, `private` and `seats` kept current. */
  readonly snapshot: Pushes["snapshot"] | null;
  /**
   * The latest view, which outlasts its run. Each patch makes a new one: only read it.
   * It is `undefined` until the first snapshot.
   */
  readonly view: View;
  /** How the view's things look. It is `undefined` until the first snapshot. */
  readonly legend: Legend;
  readonly seq: number;
  /** Whether a run is attached and has not ended. */
  readonly playing: boolean;
  readonly spectators: number;
  /** The player who is followed, even between their runs. */
  readonly following: string | null;

  /** The last `room` push of the room that is heard. */
  readonly room: Pushes["room"] | null;
  /** This account's row of the room's `members`. */
  readonly member: Member | null;

  /**
   * Sends a request at once, and gives its `ok` or rejects with `Refused`. Requests take effect in
   * the order of the calls, whether or not you wait for each.
   */
  request<T extends keyof Requests>(
    t: T,
    ...fields: {} extends Fields<T, A> ? [fields?: Fields<T, A>] : [fields: Fields<T, A>]
  ): Promise<Reply<T, A>>;
  /** Makes a move exactly once, however often the connection is lost. */
  act(action: A): Promise<Replies["act"]>;

  /** Calls `listener` with each push, once the client shows it. Call the result to stop. */
  onPush(listener: (push: Push) => unknown): () => void;
  /** Calls `listener` with each of the game's events. Call the result to stop. */
  onEvent(listener: (event: GameEvent) => unknown): () => void;
  /** Calls `listener` at each change of `state`. Call the result to stop. */
  onState(listener: (state: State) => unknown): () => void;
  /**
   * Waits for a push, a reply or a change of state to make `condition()` truthy, and gives that
   * value. It rejects if the client closes or `signal` aborts.
   */
  waitUntil<Value>(
    condition: () => Value,
    options?: { signal?: AbortSignal },
  ): Promise<Exclude<Value, false | 0 | "" | null | undefined>>;

  /** Hangs up. The server saves the attached run, and unanswered requests fail. */
  close(): Promise<void>;
}

/** The base of the package's errors. Each `message` is a sentence to show. */
export class TickholdError extends Error {}

/** The address is unusable, or no conversation could be opened there. */
export class Unreachable extends TickholdError {}

/** An `error` reply. Nothing has changed, unless the code is `storage`. */
export class Refused extends TickholdError {
  readonly code: string;
  readonly reply: Replies["error"];
}

/** The connection has ended. */
export class ConnectionLost extends TickholdError {
  /** That of the server's `bye`, if it sent one. */
  readonly code: string | undefined;
}

/** The client is reconnecting, and cannot tell whether this request took effect. */
export class OutcomeUnknown extends ConnectionLost {}
