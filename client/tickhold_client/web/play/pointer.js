/** @import {MapView} from "./map-view.js" */
/** @import {Play} from "./play.js" */
import { same } from "./scene.js";

const LONG_PRESS_MILLISECONDS = 450;

/**
 * A mouse inspects by hovering and chooses by a click. A finger is less exact and cannot hover, so
 * its first tap inspects and its second chooses. A right click or a long press uses the action
 * that targets the tile.
 * @param {Play} play
 * @param {MapView} mapView
 */
export function listenToPointer(play, mapView) {
  const { cursor, input } = play;
  let touched = false;
  let pressedLong = false;
  /** @type {ReturnType<typeof setTimeout> | undefined} */
  let timer;

  /** @param {MouseEvent} event */
  const use = (event) => {
    const tile = mapView.tileAt(event);
    if (cursor.aimed) cursor.dismiss();
    else if (tile) input.enqueue(() => cursor.useOn(tile));
  };

  /** @type {Record<string, (event: PointerEvent) => void>} */
  const listeners = {
    pointermove(event) {
      const tile = mapView.tileAt(event);
      if (event.pointerType !== "touch" && !same(tile, cursor.tile)) cursor.point(tile, true);
    },
    pointerleave(event) {
      if (event.pointerType !== "touch" && !cursor.steered) cursor.point(null);
    },
    pointerdown(event) {
      touched = event.pointerType === "touch";
      pressedLong = false;
      clearTimeout(timer);
      if (!touched) return;
      // Not every phone's browser sends `contextmenu` for a long press.
      timer = setTimeout(() => {
        pressedLong = true;
        use(event);
      }, LONG_PRESS_MILLISECONDS);
    },
    pointerup: () => clearTimeout(timer),
    pointercancel: () => clearTimeout(timer),
    contextmenu(event) {
      event.preventDefault();
      if (!touched) use(event);
    },
    click(event) {
      const tile = mapView.tileAt(event);
      if (pressedLong || !tile) return;
      play.say("");
      if (touched && !same(tile, cursor.tile)) return cursor.point(tile, true);
      // A finger has no way to stop pointing.
      if (touched && !cursor.steered) cursor.point(null);
      input.enqueue(() => cursor.choose(tile));
    },
  };
  for (const [type, listener] of Object.entries(listeners)) {
    mapView.element.addEventListener(type, listener);
  }
}
