// `window.retake`: how a page reports its own values, and finds its tweaks.

import { scope } from "./patch.js";

/** A little over what the host takes from a frame, so that it sees a flood for what it is. */
const MOST_LETTERS = 2 ** 20 + 1;

let reportLines = "";
/** @type {Set<string>} */
const declaredTweaks = new Set();
/** @type {Record<string, unknown>} */
const givenTweaks = JSON.parse(SETTINGS.tweaks);

/** @param {unknown} value */
function spelled(value) {
  if (["number", "bigint", "boolean"].includes(typeof value)) return String(value);
  return JSON.stringify(typeof value === "string" ? value : String(JSON.stringify(value)));
}

/**
 * @param {string} verb
 * @param {unknown} name
 * @param {string} rest
 */
function writeLine(verb, name, rest = "") {
  if (reportLines.length < MOST_LETTERS) reportLines += `${verb} ${spelled(String(name))} ${rest}\n`;
}

/** Those since the last call. */
export function takeLines() {
  const lines = reportLines.slice(0, MOST_LETTERS).toWellFormed();
  reportLines = "";
  return lines;
}

/** @param {string | null} json */
export function changeTweaks(json) {
  if (json !== null) Object.assign(givenTweaks, JSON.parse(json));
}

/** @type {Retake} */
const forThePage = {
  tweaks: givenTweaks,
  state: (name, value) => writeLine("state", name, spelled(value)),
  statistic: (name, value) => writeLine("statistic", name, spelled(value)),
  marker: (name) => writeLine("marker", name),
  position: (track, distance) => writeLine("position", track, spelled(distance)),
  tweak(name, usual) {
    // A number of JavaScript's is a float, even if it happens to be whole.
    if (!declaredTweaks.has(name)) writeLine("tweak", name, spelled(usual).replace(/^-?\d+$/, "$&.0"));
    declaredTweaks.add(name);
    return Object.hasOwn(givenTweaks, name) ? /** @type {typeof usual} */ (givenTweaks[name]) : usual;
  },
};
scope.retake = forThePage;
