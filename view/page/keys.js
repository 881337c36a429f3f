// Giving commands their keys and buttons, and listing them.

import { element, find, make } from "./dom.js";

/**
 * @typedef {object} Command
 * @property {string} does
 * @property {Record<string, () => unknown>} keys What each key does, by its name as the list shows it.
 */

/** @type {Record<string, string>} */
const NAMES = { " ": "Space", ArrowLeft: "←", ArrowRight: "→", ArrowUp: "↑", ArrowDown: "↓", "=": "+", Escape: "Esc" };

/** @param {KeyboardEvent} event */
function nameOf({ key, code, ctrlKey, metaKey, shiftKey }) {
  // A layout with no Latin letters has the keys where a US one has them.
  const typed = /^\p{L}$/u.test(key) && !/[a-z]/i.test(key) ? code.replace("Key", "") : key;
  const name = NAMES[typed] ?? (typed.length === 1 ? typed.toUpperCase() : typed);
  return `${ctrlKey || metaKey ? "Ctrl+" : ""}${shiftKey && key.length > 1 ? "Shift+" : ""}${name}`;
}

/**
 * @param {Command[]} commands
 * @param {Record<string, () => unknown>} buttons By their ids.
 */
export function bind(commands, buttons) {
  const actions = new Map(commands.flatMap(({ keys }) => Object.entries(keys)));
  addEventListener("keydown", (event) => {
    const [name, { target }] = [nameOf(event), event];
    const isTaken = target instanceof HTMLInputElement || target instanceof HTMLSelectElement;
    // Space presses a button only if that was reached with the keyboard.
    const presses = name === "Space" && target instanceof HTMLButtonElement;
    if (isTaken || presses || event.altKey || find("keys", HTMLDialogElement).open || !actions.has(name)) return;
    event.preventDefault();
    if (!event.repeat || /[←→↑↓+-]$/.test(name)) actions.get(name)?.();
  });
  addEventListener("mousedown", (event) => {
    if (!(event.target instanceof Element && event.target.closest("button"))) return;
    event.preventDefault();
    element("jump").blur();
  });
  for (const [id, action] of Object.entries(buttons)) element(id).addEventListener("click", () => action());
  for (const { does, keys } of commands) {
    const names = Object.keys(keys).map((name) => make("kbd", {}, name));
    element("key-list").append(make("dt", {}, ...names), make("dd", {}, does));
  }
}
