/** What the account has achieved on a map or a level, and what comes next. */
/** @import {Message} from "./types.js" */

/** @type {(row: Message, mode: string) => boolean} */
export const isWon = (row, mode) => row.won?.includes(mode) ?? false;

/**
 * Its index, or that of the first playable one if all are won.
 * @param {Message[]} rows
 * @param {string} mode
 */
export function firstNotWon(rows, mode) {
  const index = rows.findIndex((row) => !row.fault && !isWon(row, mode));
  return index >= 0 ? index : rows.findIndex((row) => !row.fault);
}

/**
 * Such as "won in 34, par 30", or empty.
 * @param {Message} row
 * @param {string} mode
 */
export function progressText(row, mode) {
  const [fewest, best, par] = [row.fewest?.[mode], row.best?.[mode], row.par].map((number) =>
    number?.toLocaleString("en"),
  );
  const won = fewest ? `won in ${fewest}` : best ? `won, best ${best}` : isWon(row, mode) && "won";
  return [won, par && `par ${par}`].filter(Boolean).join(", ");
}

/** @type {(level: Message, number: number) => string} */
export const levelName = ({ name }, number) => (name ? `${number}. ${name}` : `Level ${number}`);

/**
 * Whether a run or a setup is on anything but one of the game's plain maps.
 * @param {Message | undefined} game
 * @param {string | undefined} map
 */
export const mayHaveLevels = (game, map) =>
  Boolean(game?.levels) &&
  !game?.maps.some((/** @type {Message} */ row) => row.id === map && !row.levels);
