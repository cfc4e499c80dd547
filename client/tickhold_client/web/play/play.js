/** @import {ScreenContext} from "../main.js" */
/** @import {Mirror} from "../protocol/mirror.js" */
/** @import {Message, Seat} from "../types.js" */
import { addonFor } from "../games/addons.js";
import { launched } from "../launch.js";
import { unranks } from "../protocol/mirror.js";
import { seatColour, withNames } from "../rooms/seats.js";
import { Clock } from "./clock.js";
import { Cursor } from "./cursor.js";
import { Offers } from "./offers.js";
import { PlayerInput } from "./input.js";
import { Match } from "./match.js";
import { thingLook } from "./scene.js";
import { TurnTimer } from "./turn-timer.js";
import { Walker } from "./walker.js";

/** @typedef {{element: HTMLElement, draw: () => void}} Part A piece of the run's screen. */

/** What the parts of a run's screen share, whether it is played, watched or replayed. */
export class Play {
  /** @type {Part[]} */
  parts = [];
  /** The answer to the player's last input, if it needed one. */
  remark = "";
  /** @type {string | null} Why the server took the run away. */
  detached = null;
  #drawPending = false;

  /**
   * @param {ScreenContext} context
   * @param {Mirror} run
   * @param {{first: number, last: number}} [range] Of a replay.
   */
  constructor({ client, catalogue, signal }, run, range) {
    this.client = client;
    this.catalogue = catalogue;
    this.signal = signal;
    this.run = run;
    this.range = range;
    this.practice = Boolean(launched(run.about.run)?.setup.practice);
    this.addon = addonFor(run.about.game);
    this.match = new Match(this);
    this.turnTimer = new TurnTimer(this);
    this.offers = new Offers(this);
    this.input = new PlayerInput(this);
    this.walker = new Walker(this);
    this.cursor = new Cursor(this);
    this.clock = new Clock(this);

    this.on("snapshot", () => {
      if (client.run?.about.run === run.about.run) this.run = client.run ?? run;
      this.turnTimer.viewChanged(true);
      this.offers.outdate();
    });
    this.on("patch", ({ events = [] }) => {
      this.turnTimer.viewChanged(false);
      this.offers.outdate();
      for (const event of events) {
        const isNews = unranks(event) || this.addon.announces?.includes(event.kind);
        if (this.acting && isNews) this.say(event.text);
      }
    });
    this.on("audience", () => {});
    this.on("privacy", () => {});
    this.on("seats", () => {});
    this.on("online", () => this.clock.reattached());
    this.on("detached", ({ reason }) => {
      this.detached = reason;
      this.offers.outdate();
    });
  }

  get view() {
    return this.run.view;
  }

  get legend() {
    return this.run.legend;
  }

  /** @returns {Seat[] | undefined} Only a shared run has them. */
  get seats() {
    return this.run.about.seats;
  }

  get attached() {
    return !this.detached && !this.signal.aborted && this.client.run === this.run;
  }

  /** Whether the person is this run's player, even if it has ended. */
  get owned() {
    return this.run.about.role === "player";
  }

  /** Whether the person can make moves. */
  get acting() {
    return this.attached && this.owned && this.view.status === "playing";
  }

  /** Whether the person can take an action back, or a defeat. */
  get mayUndo() {
    const { game, daily } = this.run.about;
    const alone = this.attached && this.owned && !daily && !this.match.room && !this.seats;
    return alone && this.view.status !== "won" && Boolean(this.catalogue.find(game)?.undo);
  }

  /**
   * How an entity or item is shown.
   * @param {Message} thing
   */
  lookOf(thing) {
    const plain = thingLook(this.legend, thing);
    const look = this.addon.look?.(thing, plain) ?? plain;
    const seat = this.seats?.[thing.seat];
    if (!seat) return look;
    return { ...look, name: `${look.name} (${seat.player})`, colour: seatColour(thing.seat) };
  }

  /**
   * A game's text, with the players' names in it.
   * @param {string} text
   */
  named(text) {
    return withNames(text, (seat) => this.seats?.[seat]?.player);
  }

  /**
   * Listens to the client for as long as the screen is shown, and redraws.
   * @param {string} type
   * @param {(detail: any) => void} listener
   */
  on(type, listener) {
    const heard = (/** @type {any} */ event) => {
      listener(event.detail);
      this.redraw();
    };
    this.client.addEventListener(type, heard, { signal: this.signal });
  }

  /** @param {string} remark */
  say(remark) {
    this.remark = this.named(remark);
    this.redraw();
  }

  /** Draws once before the next frame, however often it is asked to. */
  redraw() {
    if (this.#drawPending) return;
    this.#drawPending = true;
    requestAnimationFrame(() => {
      this.#drawPending = false;
      if (!this.signal.aborted) this.draw();
    });
  }

  draw() {
    for (const part of this.parts) part.draw();
  }
}
