// Generated from the JSON Schemas by `python -m tests.protocol.generate`. Do not edit.

/** Each push, by its `t`. */
export interface Pushes {
  /** Replaces all that the client holds of a run. */
  snapshot: {
    acts: number;
    attachment?: string;
    daily?: string;
    game: string;
    legend: Legend;
    map: string;
    map_about?: string;
    map_name: string;
    mode: string;
    player?: string;
    private: boolean;
    ranked: boolean;
    role: string;
    run: string;
    seat?: number;
    seats?: Seat[];
    seq: number;
    spectators: number;
    t: "snapshot";
    view: View;
  };
  /** `diff` is a JSON Merge Patch (RFC 7396) of the view. */
  patch: {
    diff: Record<string, any>;
    events?: GameEvent[];
    seq: number;
    t: "patch";
  };
  /** The number of spectators has changed. */
  audience: {
    count: number;
    t: "audience";
  };
  /** The run that this connection plays has been hidden or shown. */
  privacy: {
    private: boolean;
    t: "privacy";
  };
  /** The connection has lost its run, and stays open. */
  detached: {
    reason: string;
    run: string;
    t: "detached";
  };
  /** A player of the attached shared run has come, gone or changed their name. */
  seats: {
    seats: Seat[];
    t: "seats";
  };
  /** The whole of the room that this connection hears. */
  room: {
    ends_in?: number;
    game: string;
    host: string;
    kind: string;
    map: string;
    map_name: string;
    match: number;
    members: Member[];
    minutes?: number;
    mode: string;
    public: boolean;
    room: string;
    size: number;
    starts_in?: number;
    status: string;
    t: "room";
    turn_seconds?: number;
  };
  /** A member of the room has spoken. */
  chat: {
    at: string;
    player: string;
    room: string;
    t: "chat";
    text: string;
  };
  /** The account has lost its place in the room. */
  parted: {
    reason: string;
    room: string;
    t: "parted";
  };
  /** The server is about to close the connection. */
  bye: {
    code: string;
    message: string;
    t: "bye";
  };
}

/** Each `ok`, by the `t` of its request, and `error`. */
export interface Replies {
  hello: {
    chat: boolean;
    features: string[];
    id: number;
    instance: string;
    limits: Limits;
    protocol: number;
    registration: boolean;
    server: string;
    t: "ok";
    web?: string;
    web_any_host?: boolean;
  };
  /** The request took effect. */
  ping: {
    id: number;
    t: "ok";
  };
  register: {
    has_password: boolean;
    id: number;
    name: string;
    t: "ok";
    token: string;
  };
  login: {
    has_password: boolean;
    id: number;
    name: string;
    t: "ok";
    token: string;
  };
  /** The request took effect. */
  password: {
    id: number;
    t: "ok";
  };
  rename: {
    id: number;
    name: string;
    t: "ok";
  };
  /** The request took effect. */
  logout: {
    id: number;
    t: "ok";
  };
  /** The request took effect. */
  unregister: {
    id: number;
    t: "ok";
  };
  games: {
    games: GameInfo[];
    id: number;
    t: "ok";
  };
  levels: {
    id: number;
    level?: number;
    levels: LevelInfo[];
    t: "ok";
  };
  new: {
    id: number;
    run: string;
    t: "ok";
    warnings: string[];
  };
  /** The request took effect. */
  act: {
    id: number;
    t: "ok";
  };
  /** The request took effect. */
  undo: {
    id: number;
    t: "ok";
  };
  actions: {
    actions: Offer[];
    id: number;
    t: "ok";
  };
  /** The request took effect. */
  clock: {
    id: number;
    t: "ok";
  };
  step: {
    id: number;
    t: "ok";
    ticks: number;
  };
  /** The request took effect. */
  sync: {
    id: number;
    t: "ok";
  };
  /** The request took effect. */
  save: {
    id: number;
    t: "ok";
  };
  /** The request took effect. */
  leave: {
    id: number;
    t: "ok";
  };
  runs: {
    id: number;
    next?: string;
    runs: OwnRun[];
    t: "ok";
  };
  resume: {
    id: number;
    log?: GameEvent[];
    t: "ok";
    warnings: string[];
  };
  /** The request took effect. */
  abandon: {
    id: number;
    t: "ok";
  };
  /** The request took effect. */
  delete: {
    id: number;
    t: "ok";
  };
  /** The request took effect. */
  privacy: {
    id: number;
    t: "ok";
  };
  live: {
    id: number;
    next?: string;
    runs: LiveRun[];
    t: "ok";
  };
  watch: {
    id: number;
    player?: string;
    t: "ok";
  };
  replay: {
    first: number;
    id: number;
    last: number;
    t: "ok";
  };
  scores: {
    board: string;
    boards: Board[];
    id: number;
    next?: string;
    scores: Score[];
    t: "ok";
    you?: Score;
  };
  host: {
    id: number;
    room: string;
    t: "ok";
    warnings: string[];
  };
  join: {
    chat: ChatLine[];
    id: number;
    room: string;
    t: "ok";
  };
  rooms: {
    id: number;
    next?: string;
    rooms: RoomInfo[];
    t: "ok";
  };
  /** The request took effect. */
  ready: {
    id: number;
    t: "ok";
  };
  /** The request took effect. */
  say: {
    id: number;
    t: "ok";
  };
  /** The request took effect. */
  kick: {
    id: number;
    t: "ok";
  };
  /** The request took effect. */
  part: {
    id: number;
    t: "ok";
  };
  /** The request was refused. */
  error: {
    acts?: number;
    banned?: boolean;
    code: string;
    damaged?: boolean;
    id: number;
    message: string;
    retry_after?: number;
    t: "error";
  };
}

/** Each request, by its `t`. */
export interface Requests {
  /** Opens the conversation. */
  hello: {
    t: "hello";
    protocol: number;
    client?: string | null;
    features?: string[];
    id: number;
  };
  /** A sign of life. */
  ping: {
    t: "ping";
    id: number;
  };
  /** Makes an account and logs in. */
  register: {
    t: "register";
    name: string;
    password?: string | null;
    id: number;
  };
  /** Logs in by token, or by name and password. */
  login: {
    t: "login";
    token?: string | null;
    name?: string | null;
    password?: string | null;
    id: number;
  };
  /** Sets or changes the account's password. */
  password: {
    t: "password";
    password: string;
    old?: string | null;
    id: number;
  };
  /** Changes the account's name. */
  rename: {
    t: "rename";
    name: string;
    id: number;
  };
  /** Revokes this connection's token. */
  logout: {
    t: "logout";
    id: number;
  };
  /** Deletes the account. */
  unregister: {
    t: "unregister";
    password?: string | null;
    id: number;
  };
  /** Lists the games with their modes, maps and options. */
  games: {
    t: "games";
    id: number;
  };
  /** Lists the levels of a listed map, a map file or a run's map. */
  levels: {
    t: "levels";
    game?: string | null;
    map?: string | null;
    map_text?: string | null;
    run?: string | null;
    id: number;
  };
  /** Starts a run and attaches to it as its player. */
  new: {
    t: "new";
    game?: string | null;
    mode?: string | null;
    map?: string | null;
    map_text?: string | null;
    map_name?: string | null;
    seed?: string | null;
    options?: Record<string, any> | null;
    paused?: boolean;
    practice?: boolean;
    private?: boolean;
    daily?: boolean;
    again?: string | null;
    same_seed?: boolean;
    level?: number | null;
    id: number;
  };
  /** Makes a move in the attached run. */
  act: {
    t: "act";
    action: Record<string, any>;
    n?: number | null;
    run?: string | null;
    id: number;
  };
  /** Takes back the last action in the attached run, which is unranked from then on. */
  undo: {
    t: "undo";
    n?: number | null;
    run?: string | null;
    id: number;
  };
  /** Lists the actions that are legal now. */
  actions: {
    t: "actions";
    id: number;
  };
  /** Pauses, continues or changes the speed of a real-time run or a replay. */
  clock: {
    t: "clock";
    paused?: boolean | null;
    speed?: 1 | 2 | 4 | 8 | null;
    id: number;
  };
  /** Advances a paused real-time run or a replay. */
  step: {
    t: "step";
    ticks: number;
    id: number;
  };
  /** Asks for a fresh snapshot. */
  sync: {
    t: "sync";
    id: number;
  };
  /** Stores the attached run now. */
  save: {
    t: "save";
    id: number;
  };
  /** Saves and detaches. */
  leave: {
    t: "leave";
    id: number;
  };
  /** Lists the account's runs, last played first. */
  runs: {
    t: "runs";
    before?: string | null;
    limit?: number;
    id: number;
  };
  /** Attaches to one of the account's runs as its player. */
  resume: {
    t: "resume";
    run: string;
    attachment?: string | null;
    log?: boolean;
    id: number;
  };
  /** Ends the attached run as lost. */
  abandon: {
    t: "abandon";
    run?: string | null;
    id: number;
  };
  /** Removes one of the account's runs for good. */
  delete: {
    t: "delete";
    run: string;
    id: number;
  };
  /** Hides one of the account's runs from other people, or shows it. */
  privacy: {
    t: "privacy";
    run: string;
    private: boolean;
    id: number;
  };
  /** Lists the runs being played. */
  live: {
    t: "live";
    before?: string | null;
    limit?: number;
    id: number;
  };
  /** Attaches as a spectator to a run being played, or to each run of a player. */
  watch: {
    t: "watch";
    run?: string | null;
    player?: string | null;
    id: number;
  };
  /** Attaches to a run's recording. */
  replay: {
    t: "replay";
    run: string;
    from?: number | null;
    id: number;
  };
  /** Lists each player's best score on one board. */
  scores: {
    t: "scores";
    game: string;
    mode?: string | null;
    map?: string | null;
    daily?: string | null;
    board?: string | null;
    before?: string | null;
    limit?: number;
    id: number;
  };
  /** Opens a room and joins it. */
  host: {
    t: "host";
    game: string;
    kind: "race" | "shared";
    mode?: string | null;
    map?: string | null;
    map_text?: string | null;
    map_name?: string | null;
    options?: Record<string, any> | null;
    size?: number | null;
    public?: boolean;
    minutes?: number | null;
    turn_seconds?: number | null;
    id: number;
  };
  /** Takes a place in a room, or comes back to one's own. */
  join: {
    t: "join";
    room?: string | null;
    game?: string | null;
    kind?: "race" | "shared" | null;
    id: number;
  };
  /** Lists the public rooms that are waiting, or one's own. */
  rooms: {
    t: "rooms";
    game?: string | null;
    mine?: boolean;
    before?: string | null;
    limit?: number;
    id: number;
  };
  /** Says whether this member wants the match to start. */
  ready: {
    t: "ready";
    ready: boolean;
    id: number;
  };
  /** Sends a line to the room's chat. */
  say: {
    t: "say";
    text: string;
    id: number;
  };
  /** Removes a member from one's room for good. */
  kick: {
    t: "kick";
    player: string;
    id: number;
  };
  /** Gives up one's place in the room. */
  part: {
    t: "part";
    id: number;
  };
}

export type DungeonAction =
  | { do: "move"; dir: "down" | "left" | "right" | "up" }
  | { do: "wait" }
  | { do: "use"; item: string }
  | { do: "build"; kind: string }
  | { do: "interact"; entity: string; sceptre?: boolean }
  | { do: "rewind"; ticks: number };

export type LoopAction =
  | { do: "place"; item: string; x: number; y: number }
  | { do: "equip"; item: string }
  | { do: "unequip"; item: string }
  | { do: "drink" }
  | { do: "buy"; kind: string }
  | { do: "sell"; item: string }
  | { do: "sell_coin" }
  | { do: "depart" }
  | { do: "stay" };

export type SweeperAction =
  | { do: "move"; dir: "down" | "left" | "right" | "up" }
  | { do: "flag"; x: number; y: number }
  | { do: "bomb" }
  | { do: "pact" }
  | { do: "rope" }
  | { do: "buy"; item: string }
  | { do: "climb" }
  | { do: "stand_in" }
  | { do: "obvious" }
  | { do: "hint" };

export interface Board {
  board: string;
  current: boolean;
}

export interface ChatLine {
  at: string;
  player: string;
  room: string;
  text: string;
}

/** A mode or a map. */
export interface Choice {
  about: string;
  id: string;
  locked?: boolean;
  name: string;
  needs_win?: string;
  seats?: [number, number];
  unlock?: string;
}

export interface Daily {
  attempted: boolean;
  date: string;
  map: string;
  mode: string;
}

export interface Entity {
  kind: string;
  x: number;
  y: number;
  [ofTheGame: string]: any;
}

export interface GameEvent {
  kind: string;
  text: string;
  [ofTheGame: string]: any;
}

export interface GameInfo {
  about: string;
  daily: Daily;
  id: string;
  levels?: boolean;
  map_files: boolean;
  maps: MapInfo[];
  modes: Choice[];
  name: string;
  options: Record<string, any>;
  ranked_options: string[];
  realtime: boolean;
  ticks_per_second?: number;
  undo?: boolean;
}

export interface Goal {
  have?: number;
  kind?: string;
  met: boolean;
  need?: number;
  op?: "and" | "or";
  text: string;
}

/** `rows` maps each y, in decimal, to `width` characters that start at x = `left`. */
export interface Grid {
  height: number;
  left: number;
  rows: Record<string, string>;
  top: number;
  width: number;
}

export interface Item {
  kind: string;
  order: number;
  slot: string;
  [ofTheGame: string]: any;
}

export interface Legend {
  help?: string[];
  kinds: Record<string, Look>;
  slots: Slot[];
  stats: Stat[];
  tiles: Record<string, Look>;
}

export interface LevelInfo {
  author?: string;
  best?: Record<string, number>;
  fault?: string;
  fewest?: Record<string, number>;
  name?: string;
  won?: string[];
}

export interface Limits {
  idle_seconds: number;
  push_bytes: number;
  request_bytes: number;
}

export interface LiveRun {
  game: string;
  map: string;
  map_name: string;
  mode: string;
  player: string;
  players?: string[];
  run: string;
  spectators: number;
  summary: string;
  tick: number;
}

export interface Look {
  about: string;
  colour: string;
  glyph: string;
  layer: number;
  name: string;
  [ofTheGame: string]: any;
}

export interface MapInfo {
  about: string;
  best?: Record<string, number>;
  fewest?: Record<string, number>;
  id: string;
  levels?: number;
  locked?: boolean;
  name: string;
  needs_win?: string;
  par?: number;
  seats?: [number, number];
  unlock?: string;
  won?: string[];
}

export interface Member {
  online: boolean;
  place?: number;
  player: string;
  ready: boolean;
  run?: string;
  score?: number;
  seat?: number;
  status?: "lost" | "playing" | "won";
  summary?: string;
}

/** A legal action. With `targets`, add the `x` and `y` of one of them. */
export interface Offer {
  action: Record<string, any>;
  confirm?: string;
  key?: string;
  label: string;
  targets?: [number, number][];
  warning?: string;
}

export interface OwnRun {
  daily?: string;
  game: string;
  map: string;
  map_name: string;
  mode: string;
  private: boolean;
  ranked: boolean;
  run: string;
  saved_at: string;
  score?: number;
  seat?: number;
  status: "lost" | "playing" | "won";
  summary: string;
  tick: number;
}

export interface Pace {
  paused: boolean;
  speed: number;
}

export interface Result {
  draw?: boolean;
  score: number;
  seed?: string;
  summary: string;
}

export interface RoomInfo {
  ends_in?: number;
  game: string;
  host: string;
  kind: string;
  map: string;
  map_name: string;
  match: number;
  members: Member[];
  minutes?: number;
  mode: string;
  public: boolean;
  room: string;
  size: number;
  starts_in?: number;
  status: string;
  turn_seconds?: number;
}

export interface Score {
  ended_at: string;
  hidden?: boolean;
  player: string;
  rank: number;
  run: string;
  score: number;
  status: "lost" | "playing" | "won";
}

export interface Seat {
  player: string;
  present: boolean;
}

export interface Slot {
  key: string;
  label: string;
  size?: number;
}

export interface Stat {
  key: string;
  label: string;
  max?: string;
}

export interface View {
  clock?: Pace;
  entities: Record<string, Entity>;
  goal: Record<string, Goal>;
  items: Record<string, Item>;
  map: Grid;
  result?: Result;
  stats: Record<string, number | string | boolean>;
  status: "lost" | "playing" | "won";
  tick: number;
  waiting_for?: number[];
  [ofTheGame: string]: any;
}
