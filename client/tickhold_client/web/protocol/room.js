/** @import {ChatLine, Member, Message} from "./types.js" */

const CHAT_LINES = 200;

/** @type {(one: ChatLine, other: ChatLine) => boolean} A rename may change who said it. */
const sameLine = (one, other) => one.at === other.at && one.text === other.text;

/** The client's copy of the room that it hears. */
export class Room {
  /** @type {Message} The latest `room` push. */
  about = {};
  /** @type {ChatLine[]} Oldest first. */
  chat = [];
  /** @type {Member[]} Those of the latest match, even if they have left the room since. */
  players = [];
  #heardAt = 0;

  /** @param {string} code */
  constructor(code) {
    this.code = code;
  }

  /** @returns {Member[]} */
  get members() {
    return this.about.members;
  }

  get playing() {
    return this.about.status === "playing";
  }

  /** @param {Message} push */
  update(push) {
    const now = push.members.filter((/** @type {Member} */ { run }) => run);
    const stays = (/** @type {Member} */ { run, seat }) =>
      now.some((/** @type {Member} */ member) => member.run === run && member.seat === seat);
    const earlier = push.match === this.about.match ? this.players : [];
    const gone = earlier.filter((player) => !stays(player));
    this.players = [...now, ...gone.map((player) => ({ ...player, left: true }))];
    this.about = push;
    this.#heardAt = performance.now();
  }

  /**
   * Adds the lines that are new. Those of a `join` overlap with what was heard before it.
   * @param {ChatLine[]} lines
   */
  addChat(lines) {
    const fresh = lines.filter((line) => !this.chat.some((known) => sameLine(known, line)));
    this.chat = [...this.chat, ...fresh]
      .sort((one, other) => Date.parse(one.at) - Date.parse(other.at))
      .slice(-CHAT_LINES);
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
