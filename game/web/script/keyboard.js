// Giving the page keys and text. The browser does nothing by itself for an event that a script sends.

import { drawn } from "./hash.js";
import { KEYS } from "./keys.js";

/** The modifiers that are held, as events name them. */
export const modifiers = { shiftKey: false, ctrlKey: false, altKey: false, metaKey: false, modifierCapsLock: false };

/** @type {Map<number, string>} What each key was called as it went down. */
const namesAtPress = new Map();

/** @type {Record<string, string | undefined>} */
const EDITS = { Backspace: "delete", Delete: "forwardDelete" };
/** @type {Record<string, [string, string] | undefined>} */
const CARET_MOVES = {
  ArrowLeft: ["left", "character"],
  ArrowRight: ["right", "character"],
  Home: ["backward", "lineboundary"],
  End: ["forward", "lineboundary"],
};

function focused() {
  let element = document.activeElement;
  while (element?.shadowRoot?.activeElement) element = element.shadowRoot.activeElement;
  return element ?? document.documentElement;
}

/**
 * @param {string} type
 * @param {KeyboardEventInit} details
 */
function sendKey(type, details) {
  const common = { bubbles: true, cancelable: true, composed: true, view: window, ...modifiers };
  return focused().dispatchEvent(new KeyboardEvent(type, { ...common, ...details }));
}

/**
 * @param {string} text
 * @param {string} code
 */
export function type(text, code = "") {
  for (const key of text) {
    const charCode = key.codePointAt(0);
    const isAllowed = sendKey("keypress", { key, code, charCode, keyCode: charCode });
    if (isAllowed && focused().matches(":read-write") && document.execCommand("insertText", false, key))
      drawn.value(key);
  }
}

/** @param {KeyInput} input */
export function pressKey(input) {
  const { code, keyCode } = KEYS.get(input.scancode) ?? { code: "Unidentified", keyCode: 0 };
  const has = (/** @type {number} */ bits) => (input.modifiers & bits) !== 0;
  Object.assign(modifiers, {
    shiftKey: has(0x3),
    ctrlKey: has(0xc0),
    altKey: has(0x300),
    metaKey: has(0xc00),
    modifierCapsLock: has(0x2000),
  });

  const side = /^(?:Control|Shift|Alt|Meta)(Left|Right)$/.exec(code)?.[1];
  const character = input.keycode ? String.fromCodePoint(input.keycode) : "";
  const name = input.text || character || code.replace(side ?? /^Numpad/, "");
  if (input.down) namesAtPress.set(input.scancode, name);
  const key = namesAtPress.get(input.scancode) ?? name;
  const location = side ? (side === "Left" ? 1 : 2) : code.startsWith("Numpad") ? 3 : 0;
  const number = /^[a-z]$/.test(character) ? character.toUpperCase().charCodeAt(0) : keyCode;
  if (!sendKey(input.down ? "keydown" : "keyup", { key, code, keyCode: number, location, repeat: input.repeat }))
    return;

  if (input.down && input.text && !modifiers.ctrlKey) type(input.text, code);
  if (input.down && key === "Enter" && !sendKey("keypress", { key, code, charCode: 13, keyCode: 13 })) return;
  act(key, input.down);
}

/**
 * What the browser would do.
 * @param {string} key
 * @param {boolean} isDown
 */
function act(key, isDown) {
  const element = focused();
  if (!(element instanceof HTMLElement)) return;
  if (!element.matches(":read-write")) {
    const clicked = isDown ? key === "Enter" && "a[href], button" : key === " " && "button, input";
    if (clicked && element.matches(clicked)) element.click();
  } else if (isDown && key === "Enter") {
    if (element instanceof HTMLInputElement) element.form?.requestSubmit();
    else document.execCommand("insertLineBreak");
  } else if (isDown) {
    const [edit, move] = [EDITS[key], CARET_MOVES[key]];
    if (edit) document.execCommand(edit);
    if (move) getSelection()?.modify(modifiers.shiftKey ? "extend" : "move", ...move);
  }
}
