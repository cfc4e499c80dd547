import { h } from "../ui/dom.js";

/**
 * @template Row
 * @typedef {{element: HTMLElement, update: (row: Row) => void}} Control
 */

// Longer than a hand takes to finish a click on what was there.
const VACANT_MILLISECONDS = 1500;

/**
 * A list of controls in which none ever moves. One that goes leaves a gap, which another fills only
 * when no click can be on its way there.
 * @template Row
 */
export class Places {
  /** @type {{key: string, element: HTMLElement, update?: (row: Row) => void, left?: number}[]} */
  #places = [];
  #parent;
  #build;
  #room;

  /**
   * @param {HTMLElement} parent
   * @param {() => Control<Row>} build
   * @param {number} [room] Up to this many places, a gap is kept for its control's return.
   */
  constructor(parent, build, room = 0) {
    this.#parent = parent;
    this.#build = build;
    this.#room = room;
  }

  /** @param {Map<string, Row>} rows A row with the same key as before keeps its control. */
  show(rows) {
    const places = this.#places;
    for (const [index, { key, element, update }] of places.entries()) {
      if (!update || rows.has(key)) continue;
      const gap = h(`${element.localName === "li" ? "li" : "span"}.gap`, { tabindex: -1 });
      gap.style.setProperty("--width", `${element.offsetWidth}px`);
      gap.style.setProperty("--height", `${element.offsetHeight}px`);
      this.#put(index, { key, element: gap, left: performance.now() });
    }
    for (const [key, row] of rows) {
      const index = this.#placeFor(key, rows);
      if (!places[index]?.update) this.#put(index, { key, ...this.#build() });
      places[index].update?.(row);
    }
    while (places.length > this.#room && this.#isFree(places.length - 1)) {
      places.pop()?.element.remove();
    }
  }

  /**
   * @param {string} key
   * @param {Map<string, Row>} rows
   */
  #placeFor(key, rows) {
    const places = this.#places;
    const own = places.findIndex((place) => place.key === key);
    if (own >= 0) return own;
    const free = places.findIndex((place, index) => !rows.has(place.key) && this.#isFree(index));
    return free >= 0 && places.length >= this.#room ? free : places.length;
  }

  /** @param {number} index */
  #isFree(index) {
    const { element, left = Infinity } = this.#places[index];
    return performance.now() - left > VACANT_MILLISECONDS && !element.matches(":hover, :focus");
  }

  /**
   * @param {number} index
   * @param {{key: string, element: HTMLElement, left?: number}} place
   */
  #put(index, place) {
    const old = this.#places[index]?.element;
    const focused = old?.contains(document.activeElement);
    this.#places[index] = place;
    if (old) old.replaceWith(place.element);
    else this.#parent.append(place.element);
    if (focused) place.element.focus({ preventScroll: true });
  }
}
