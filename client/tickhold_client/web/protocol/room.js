/** @import {ChatLine, Member, Pushes} from "./api.js" */

const CHAT_LINES = 200;

/** @type {(one: ChatLine, other: ChatLine) => boolean} A rename may change who said it. */
const sameLine = (one, other) => one.at === other.at && one.text === other.text;

/** The client's copy of the room that it hears. */
export class Room {
  /** @type {ChatLine[]} Oldest first. */
  chat = [];
  /** @type {(Member & {left?: boolean})[]} Those of the latest match, even if they have left the room since. */
  players = [];
  #heardAt = 0;

  /** @param {Pushes["room"]} push */
  constructor(push) {
    this.code = push.room;
    /** The latest `room` push. */
    this.about = push;
    this.update(push);
  }

  get members() {
    return this.about.members;
  }

  get playing() {
    return this.about.status === "playing";
  }

  /** @param {Pushes["room"]} push */
  update(push) {
    const now = push.members.filter(({ run }) => run);
    const stays = (/** @type {Member} */ { run, seat }) =>
      now.some((member) => member.run === run && member.seat === seat);
    const earlier = push.match === this.about.match ? this.players : [];
    const gone = earlier.filter((player) => !stays(player));
    this.players = [...now, ...gone.map((player) => ({ ...player, left: true }))];
    this.about = push;
    this.#heardAt = performance.now();
  }

  /**
   * Adds the lines that are new, and returns them. Those of a `join` overlap with what was heard.
   * @param {ChatLine[]} lines
   */
  addChat(lines) {
    const fresh = lines.filter((line) => !this.chat.some((known) => sameLine(known, line)));
    this.chat = [...this.chat, ...fresh]
      .sort((one, other) => Date.parse(one.at) - Date.parse(other.at))
      .slice(-CHAT_LINES);
    return fresh;
  }

  /**
   * How many seconds are left now, of a time that the last push gave.
   * @param {"starts_in" | "ends_in"} field
   */
  secondsLeft(field) {
    const given = this.about[field];
    if (given === undefined) return undefined;
    return Math.max(0, given - (performance.now() - this.#heardAt) / 1000);
  }
}
