/** The read-only panels: stats, goals and the log. */
/** @import {Child} from "../ui/dom.js" */
/** @import {Look, Message} from "../types.js" */
/** @import {Part, Play} from "./play.js" */
import { h, reconcile } from "../ui/dom.js";
import { shown } from "../ui/text.js";

const LOG_LINES = 200;
const LOW_SHARE = 0.3;

/**
 * @param {string} name
 * @param {string} title
 * @param {Child[]} content
 * @returns {HTMLElement}
 */
export const panel = (name, title, ...content) =>
  h(`section.panel.${name}`, { "aria-label": title }, h("h2", {}, title), ...content);

/** @type {(selector: string, parts: Part[]) => Part} */
export function group(selector, parts) {
  const elements = parts.map((part) => part.element);
  return { element: h(selector, {}, elements), draw: () => parts.forEach((part) => part.draw()) };
}

/** @param {Pick<Look, "glyph" | "colour">} look */
export const glyph = ({ glyph, colour }) =>
  h("span.glyph", { "data-colour": colour, "aria-hidden": "true" }, glyph);

/** @type {(value: number, max: number) => boolean} */
export const isLow = (value, max) => value <= max * LOW_SHARE;

/**
 * @param {string} label
 * @param {number} value
 * @param {number} max
 */
export const bar = (label, value, max) =>
  h("progress", { value, max, "aria-label": label, "data-low": isLow(value, max) });

/** @type {(play: Play) => Part} */
export function statsPanel(play) {
  const list = h("dl");
  /** @param {Message} stat */
  const build = ({ label, value, max }) =>
    max === undefined
      ? h("div", {}, h("dt", {}, label), h("dd", {}, shown(value)))
      : h(
          "div.bar",
          {},
          h("dt", {}, label),
          h("dd", {}, `${shown(value)} / ${shown(max)}`),
          h("dd", {}, bar(label, value, max)),
        );
  const draw = () => {
    const stats = play.view.stats ?? {};
    const present = play.legend.stats.filter(({ key }) => key in stats);
    const rows = present.map(({ key, label, max }) => ({
      label: play.named(label),
      value: typeof stats[key] === "string" ? play.named(stats[key]) : stats[key],
      max: max === undefined ? undefined : stats[max],
    }));
    const tick = play.addon.showsTick ? [{ label: "Tick", value: play.view.tick }] : [];
    reconcile(list, [...rows, ...tick], build);
  };
  return { element: h("section.panel.stats", { "aria-label": "Stats" }, list), draw };
}

/** @type {(play: Play) => Part} */
export function goalsPanel(play) {
  const list = h("ul", { "data-empty": !play.seats && "No goal: play for as long as you like." });
  /** @param {[string, Message]} goal */
  const build = ([path, { text, met, op, have, need }]) => {
    const row = h(
      met ? "li.met" : "li",
      { "data-op": op },
      h("span.tick", { role: "img", "aria-label": met ? "met" : "not met" }, met ? "✓" : "○"),
      h("span", {}, play.named(text)),
      need !== undefined && h("small", {}, `${shown(have ?? 0)} / ${shown(need)}`),
    );
    row.style.setProperty("--depth", path.split(".").length - 1);
    return row;
  };
  const draw = () => {
    const goals = Object.entries(play.view.goal ?? {});
    goals.sort(([one], [other]) => one.localeCompare(other, "en", { numeric: true }));
    reconcile(list, goals, build);
  };
  const { game, map, map_about } = play.run.about;
  /** @type {Message[]} */
  const maps = play.catalogue.find(game)?.maps ?? [];
  const listed = maps.find(({ id }) => id === map);
  const advice = play.view.hint ?? play.addon.advice?.(play) ?? map_about ?? listed?.about;
  return { element: panel("goals", "Goal", list, advice && h("p", {}, play.named(advice))), draw };
}

/** @type {(play: Play) => Part} */
export function logPanel(play) {
  // A screen reader could never keep up with a running clock.
  const lines = h("div", { role: "log", "aria-live": play.view.clock && "off" });
  /** @type {Message[]} */
  let waiting = [];
  /** @param {Message[]} events */
  const add = (events = []) => {
    waiting = [...waiting, ...events.filter(({ text }) => text)].slice(-LOG_LINES);
  };
  add(play.client.log);
  play.on("patch", ({ events }) => add(events));
  play.on("snapshot", () => {
    if (!play.range) return;
    waiting = [];
    lines.replaceChildren();
  });
  const draw = () => {
    if (!waiting.length) return;
    for (const line of lines.querySelectorAll(".latest")) line.classList.remove("latest");
    lines.append(
      ...waiting
        .splice(0)
        .map(({ kind, text }) => h("p.latest", { "data-kind": kind }, play.named(text))),
    );
    while (lines.childElementCount > LOG_LINES) lines.firstElementChild.remove();
  };
  return { element: panel("log", "Log", h("div.lines", { tabindex: 0 }, lines)), draw };
}
