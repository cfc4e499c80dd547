/** @import {Entity, Tile} from "../types.js" */
/** @import {Play} from "./play.js" */
import { fill, h } from "../ui/dom.js";
import { companionsOf, showNames } from "./companions.js";
import { groundLook, kindLook, playerTile, same, tileOf } from "./scene.js";

const LARGEST_CELL_PIXELS = 56;
// How much of the window's edge, as a share of it, the followed tile is kept out of.
const SCROLL_MARGIN = 0.4;
// A map with more tiles has cells only for those in sight, and this many more on each side.
const MOST_CELLS = 140 * 140;
const SPARE_CELLS = 12;

/** The map, as a grid of characters in which only the cells that change are touched. */
export class MapView {
  #play;
  #grid = h("div.grid", { role: "img" });
  #names = h("p.names");
  element = h("div.map-view", { "data-repeats": "touch" }, this.#grid);
  /** @type {HTMLElement[]} */
  #cells = [];
  /** @type {string[]} What each cell shows. */
  #painted = [];
  /** The part of the map that has cells, counted from its top left corner. */
  #part = { column: 0, row: 0, columns: -1, rows: -1 };
  #size = 0;
  #touched = false;
  /** @type {Tile | null} */
  #followed = null;

  /** @param {Play} play */
  constructor(play) {
    this.#play = play;
    const observer = new ResizeObserver(() => {
      this.#followed = null;
      play.redraw();
    });
    observer.observe(this.element);
    const feel = (/** @type {TouchEvent} */ { touches }) => (this.#touched = touches.length > 0);
    for (const type of ["touchstart", "touchend", "touchcancel"]) {
      this.element.addEventListener(type, feel, { passive: true });
    }
    this.element.addEventListener("scroll", () => {
      const { width, height } = play.view.map;
      if (width * height > MOST_CELLS) this.#drawCells();
    });
    play.signal.addEventListener("abort", () => observer.disconnect());
  }

  /**
   * The tile under a pointer.
   * @param {MouseEvent} event
   * @returns {Tile | null}
   */
  tileAt({ clientX, clientY }) {
    const { left, top, width, height } = this.#play.view.map;
    const box = this.#grid.getBoundingClientRect();
    const column = Math.floor((clientX - box.left) / this.#size);
    const row = Math.floor((clientY - box.top) / this.#size);
    const inside = column >= 0 && column < width && row >= 0 && row < height;
    return inside ? [left + column, top + row] : null;
  }

  draw() {
    const { view, cursor } = this.#play;
    this.#layOut();
    this.#drawCells();
    const companions = companionsOf(this.#play);
    showNames(this.#names, companions, view.map);
    const here = playerTile(view);
    const places = [
      ...(view.entities.player ? [`The player is at ${here.join(", ")}.`] : []),
      ...companions.map(({ player, tile }) => `${player} is at ${tile.join(", ")}.`),
    ];
    this.#grid.setAttribute("aria-label", ["Map.", ...places].join(" "));
    // The map stays still under a finger, and under a pointer that is choosing a tile.
    if (this.#touched || (cursor.steered && cursor.hovering)) return;
    this.#follow((cursor.steered && cursor.tile) || here);
  }

  #layOut() {
    const { width, height } = this.#play.view.map;
    const { offsetWidth, offsetHeight } = this.element;
    const fitting = Math.floor(Math.min(offsetWidth / width, offsetHeight / height));
    const least = parseFloat(getComputedStyle(this.element).getPropertyValue("--least-cell")) || 0;
    const size = Math.max(least, Math.min(LARGEST_CELL_PIXELS, fitting));
    if (size !== this.#size) this.#grid.style.setProperty("--cell", `${size}px`);
    this.#size = size;
    const [across, down] = [width, height].map((cells) => (cells ? `${cells * size}px` : ""));
    Object.assign(this.#grid.style, { width: across, height: down });
  }

  #drawCells() {
    const part = this.#partToDraw();
    const { column, row, columns, rows } = part;
    if (columns !== this.#part.columns || rows !== this.#part.rows) {
      const cells = Array.from({ length: rows }, () =>
        Array.from({ length: columns }, () => h("span")),
      );
      this.#cells = cells.flat();
      this.#painted = [];
      fill(
        this.#grid,
        cells.map((line) => h("div", {}, line)),
        columns ? this.#names : "Only its players can see this world.",
      );
      this.element.style.setProperty("--columns", `${columns}`);
    }
    this.#part = part;
    this.#grid.style.padding = `${row * this.#size}px 0 0 ${column * this.#size}px`;
    this.#paint();
  }

  #partToDraw() {
    const { width, height } = this.#play.view.map;
    if (width * height <= MOST_CELLS) return { column: 0, row: 0, columns: width, rows: height };
    /** @type {(scrolled: number, span: number, all: number) => [number, number]} */
    const inSight = (scrolled, span, all) => {
      const size = this.#size || LARGEST_CELL_PIXELS;
      const count = Math.min(all, Math.ceil(span / size) + 3 * SPARE_CELLS);
      // It moves in jumps, so that most steps touch few cells.
      const first = (Math.floor(scrolled / size / SPARE_CELLS) - 1) * SPARE_CELLS;
      return [Math.max(0, Math.min(all - count, first)), count];
    };
    const box = this.element;
    const [column, columns] = inSight(box.scrollLeft, box.clientWidth, width);
    const [row, rows] = inSight(box.scrollTop, box.clientHeight, height);
    return { column, row, columns, rows };
  }

  #paint() {
    const { view, legend } = this.#play;
    const { top, rows } = view.map;
    const { column, row, columns } = this.#part;
    const entities = this.#topEntities();
    const marks = this.#marks();
    this.#cells.forEach((cell, index) => {
      const line = rows[top + row + Math.floor(index / columns)];
      const ground = line?.[column + (index % columns)] ?? " ";
      const entity = entities.get(index);
      const { glyph, colour } = entity ? this.#play.lookOf(entity) : groundLook(legend, ground);
      const player = entity && entity === view.entities.player ? " player" : "";
      const seated = entity?.seat === undefined ? "" : " seated";
      const className = `${entity ? "entity" : ""}${player}${seated}${marks.get(index) ?? ""}`;
      const shown = `${glyph}${ground}${colour} ${className}`;
      if (shown === this.#painted[index]) return;
      this.#painted[index] = shown;
      Object.assign(cell, { textContent: glyph, className });
      Object.assign(cell.dataset, { colour, ground });
    });
  }

  /** @param {Tile} tile */
  #index([x, y]) {
    const { left, top } = this.#play.view.map;
    const { column, row, columns } = this.#part;
    const across = x - left - column;
    return across < 0 || across >= columns ? -1 : (y - top - row) * columns + across;
  }

  #topEntities() {
    const { view, legend } = this.#play;
    /** @type {Map<number, Entity>} */
    const top = new Map();
    const layer = (/** @type {Entity} */ { kind }) => kindLook(legend, kind).layer;
    for (const entity of Object.values(view.entities ?? {})) {
      const index = this.#index(tileOf(entity));
      const below = top.get(index);
      if (!below || layer(entity) >= layer(below)) top.set(index, entity);
    }
    return top;
  }

  /** Class names by cell. */
  #marks() {
    const { cursor, addon } = this.#play;
    const marked = {
      ...addon.marks?.(this.#play),
      target: cursor.aimed?.targets ?? [],
      cursor: cursor.tile ? [cursor.tile] : [],
    };
    /** @type {Map<number, string>} */
    const marks = new Map();
    for (const [name, tiles] of Object.entries(marked)) {
      for (const index of new Set(tiles.map((tile) => this.#index(tile)))) {
        marks.set(index, `${marks.get(index) ?? ""} ${name}`);
      }
    }
    return marks;
  }

  /**
   * Scrolls only when the tile has moved, so that a map can also be scrolled by hand.
   * @param {Tile} tile
   */
  #follow(tile) {
    if (same(tile, this.#followed) || !this.element.isConnected) return;
    this.#followed = tile;
    const { left, top } = this.#play.view.map;
    /** @type {(scrolled: number, cells: number, span: number) => number} */
    const keepInView = (scrolled, cells, span) => {
      const at = (cells + 0.5) * this.#size;
      const margin = span * SCROLL_MARGIN;
      return Math.max(at + margin - span, Math.min(at - margin, scrolled));
    };
    const box = this.element;
    box.scrollLeft = keepInView(box.scrollLeft, tile[0] - left, box.clientWidth);
    box.scrollTop = keepInView(box.scrollTop, tile[1] - top, box.clientHeight);
  }
}
