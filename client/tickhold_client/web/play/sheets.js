/** On a small screen, the panels that do not fit open over the map, one at a time. */
/** @import {Part, Play} from "./play.js" */
import { h, setText } from "../ui/dom.js";

/** @type {(play: Play) => Part} */
export function sheetTabs(play) {
  let open = "";
  /** @param {string} name */
  const show = (name) => {
    open = name;
    play.redraw();
  };
  /** @returns {Record<string, string>} */
  const titles = () => ({
    ...(play.legend.slots.length > 0 && { slots: "Items" }),
    ...play.addon.tabs?.(play),
    goals: "Goal",
    log: "Log",
  });
  const tabs = Object.keys(titles()).map((name) =>
    h("button", { "data-sheet": name, onclick: () => show(open === name ? "" : name) }),
  );
  const element = h("div.sheet-tabs", { role: "group", "aria-label": "Panels" }, tabs);
  const closeToSeeTheMap = (/** @type {any} */ { target }) => {
    if (target.closest(".pad, .actions .primary")) show("");
  };
  addEventListener("click", closeToSeeTheMap, { signal: play.signal });
  play.on("patch", ({ diff }) => diff.result && show(""));
  const draw = () => {
    if (play.cursor.steered) open = "";
    element.closest(".run")?.setAttribute("data-open", open);
    for (const [index, [name, title]] of Object.entries(titles()).entries()) {
      setText(tabs[index], title);
      tabs[index].setAttribute("aria-pressed", name === open);
    }
  };
  return { element, draw };
}
