/** @import {Legend, Message, View} from "./types.js" */
import { merge } from "./merge.js";

/** The client's copy of the attached run, from one snapshot until the next. */
export class Mirror {
  #inSync = true;

  /** @param {Message} snapshot */
  constructor({ view, legend, seq, acts, spectators, ...about }) {
    /** The snapshot's other fields: `run`, `game`, `mode`, `role`, `ranked` and so on. */
    this.about = about;
    /** @type {View} Each patch makes a new one, so an older view may be kept. */
    this.view = view;
    /** @type {Legend} */
    this.legend = legend;
    /** @type {number} */
    this.seq = seq;
    /** @type {number} */
    this.acts = acts;
    /** @type {number} */
    this.spectators = spectators ?? 0;
  }

  /**
   * Applies a patch. After a gap, which is reported once, only a new snapshot helps.
   * @param {Message} patch
   * @returns {"applied" | "gap" | "ignored"}
   */
  patch({ seq, diff }) {
    if (!this.#inSync) return "ignored";
    if (seq !== this.seq + 1) {
      this.#inSync = false;
      return "gap";
    }
    this.view = merge(this.view, diff);
    this.seq = seq;
    return "applied";
  }
}
