/** How the players of a shared run are told apart. */

// In the terminal's order, so that players can call each other by colour.
const HUES = ["cyan", "magenta", "green", "yellow", "blue", "red"];
const COLOURS = [...HUES.map((hue) => `bright_${hue}`), "cyan", "magenta"];

/** @param {number} seat */
export const seatColour = (seat) => COLOURS[seat % COLOURS.length];

/**
 * A game's text with names in place of `Player 1`, who has seat 0, and so on.
 * @param {string} text
 * @param {(seat: number) => string | undefined} nameOf
 */
export const withNames = (text, nameOf) =>
  text.replace(/\bPlayer (\d+)\b/g, (whole, number) => nameOf(number - 1) ?? whole);
