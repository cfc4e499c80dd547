/** @import {Pushes} from "./api.js" */
import { merge } from "./merge.js";

/** @param {Record<string, any>} event */
export const unranks = (event) => event.kind === "undo" && Boolean(event.unranked);

/** The client's copy of the attached run, from one snapshot until the next. */
export class Mirror {
  #inSync = true;

  /** @param {Pushes["snapshot"]} snapshot */
  constructor(snapshot) {
    /** The snapshot, whose `ranked`, `private` and `seats` are kept current. */
    this.about = { ...snapshot };
    /** Each patch makes a new one, so an older view may be kept. */
    this.view = snapshot.view;
    this.legend = snapshot.legend;
    this.seq = snapshot.seq;
    this.spectators = snapshot.spectators ?? 0;
  }

  /**
   * Applies a patch. After a gap, which is reported once, only a new snapshot helps.
   * @param {Pushes["patch"]} patch
   * @returns {"applied" | "gap" | "ignored"}
   */
  patch({ seq, diff, events }) {
    if (events?.some(unranks)) this.about.ranked = false;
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
