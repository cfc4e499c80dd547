/** The field that picks a level of a map file, from the server's list of them. */
/** @import {Message} from "../types.js" */
import { firstNotWon, levelName, progressText } from "../progress.js";
import { field, fill, h } from "../ui/dom.js";

/** Until a level is chosen, it shows the first that is not won in the mode. */
export function levelField() {
  const select = h("select");
  const credit = h("small");
  const element = h("div.level", {}, field("Level", select), credit);
  /** @type {Message[]} */
  let levels = [];
  let mode = "";
  /** @type {number | undefined} */
  let wanted;

  const chosen = () => wanted ?? Math.max(0, firstNotWon(levels, mode)) + 1;
  const showCredit = () => {
    const author = levels[chosen() - 1]?.author;
    fill(credit, author && `By ${author}`);
  };
  /** @type {(level: Message, index: number) => Element} */
  const option = (level, index) => {
    const words = [levelName(level, index + 1), level.fault ?? progressText(level, mode)];
    return h("option", { disabled: Boolean(level.fault) }, words.filter(Boolean).join(" · "));
  };
  const draw = () => {
    fill(select, levels.map(option));
    select.selectedIndex = chosen() - 1;
    element.hidden = !levels.length;
    showCredit();
  };
  select.addEventListener("input", () => {
    wanted = select.selectedIndex + 1;
    showCredit();
  });

  /** @type {(rows: Message[], number?: number) => void} */
  const showLevels = (rows, number) => {
    [levels, wanted] = [rows, number];
    draw();
  };
  const showMode = (/** @type {string} */ id) => {
    mode = id;
    draw();
  };
  return { element, showLevels, showMode, chosen };
}
