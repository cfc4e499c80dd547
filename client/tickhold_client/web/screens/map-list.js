/** A game's maps to choose from, with what the account has achieved on each. */
/** @import {Message} from "../types.js" */
import { firstNotWon, isWon, progressText } from "../progress.js";
import { fill, h } from "../ui/dom.js";
import { radios } from "../ui/form.js";

/**
 * Until a map is chosen, the first that is not won in the mode is on.
 * @param {Message[]} maps
 * @param {string} [wanted]
 */
export function mapList(maps, wanted) {
  const element = radios("Map", maps, wanted);
  const inputs = [...element.querySelectorAll("input")];
  const notes = inputs.map((input) => input.parentElement.appendChild(h("small.progress")));
  let isChosen = maps.some(({ id }) => id === wanted);
  element.addEventListener("input", () => (isChosen = true));

  const showMode = (/** @type {string} */ mode) => {
    maps.forEach((map, index) => {
      fill(notes[index], progressText(map, mode)).classList.toggle("won", isWon(map, mode));
    });
    if (!isChosen) inputs[firstNotWon(maps, mode)].checked = true;
  };
  const checked = () => element.querySelector(":checked");
  requestAnimationFrame(() => {
    if (checked() !== inputs[0]) checked().parentElement.scrollIntoView({ block: "nearest" });
  });
  return { element, showMode, chosen: () => checked().value };
}
