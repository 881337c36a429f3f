// The player's real input. The page never hears it: it is logged, and comes back as a replay's would.

import { requestRealFrame } from "./clock.js";
import { SCANCODES } from "./keys.js";
import { mouse, reallyLock, reallyLockedBy, reallyUnlock } from "./mouse.js";
import { pollPads } from "./pads.js";
import { swallow } from "./patch.js";

const UNLOGGED =
  "auxclick click contextmenu dblclick dragstart keypress selectstart touchcancel touchend touchmove touchstart " +
  "mouseenter mouseleave mouseout mouseover pointercancel pointerdown pointerenter pointerleave pointermove " +
  "pointerout pointerover pointerrawupdate pointerup gotpointercapture lostpointercapture " +
  "gamepadconnected gamepaddisconnected resize visibilitychange pointerlockerror";
const ESCAPE = 41;
const MEASURED_FRAMES = 240;
/** The keys up to this one have characters, which depend on the layout. */
const LAST_CHARACTER_KEY = 56;

/** @type {Input[]} */
const playersInputs = [];
/** @type {Map<number, number>} The character of each key on the player's layout, as far as it is known. */
const layout = new Map();
/** @type {Set<number>} A key that went down before the page had the focus shows only by its repeats. */
const playersKeys = new Set();
const notches = { x: 0, y: 0 };
let hasAskedToLock = false;
/** A window that opens under the mouse hears where that is only once it moves or is used. */
let isMouseLogged = false;

/**
 * @param {string} types
 * @param {(event: Native) => void} [log]
 */
function capture(types, log) {
  swallow(window, types, (event) => {
    // Without the default of `pointerdown` there would be no `mousedown`.
    if (!event.type.startsWith("pointer")) event.preventDefault();
    if (SETTINGS.live) log?.(event);
  });
}

/**
 * @param {number} scancode
 * @param {boolean} down
 */
function logKey(scancode, down, repeat = false, text = "") {
  playersInputs.push({ type: "key", scancode, keycode: layout.get(scancode) ?? 0, modifiers: 0, down, repeat, text });
}

/** @param {Native} event */
function logMove({ clientX, clientY, movementX, movementY }) {
  const [x, y, dx, dy] = [clientX, clientY, movementX, movementY].map(Math.round);
  playersInputs.push({ type: "move", x, y, dx, dy });
  isMouseLogged = true;
}

capture(UNLOGGED);
capture("keydown keyup", (/** @type {KeyboardEvent} */ event) => {
  const [scancode, down] = [SCANCODES.get(event.code), event.type === "keydown"];
  const character = [...event.key].length === 1 ? event.key : "";
  const isPlain = !event.getModifierState("AltGraph") && (!event.shiftKey || character.toLowerCase() !== character);
  if (!scancode) return void (down && character && playersInputs.push({ type: "text", text: character }));
  if (down && character && isPlain && scancode <= LAST_CHARACTER_KEY)
    layout.set(scancode, character.toLowerCase().codePointAt(0) ?? 0);
  const repeat = event.repeat && playersKeys.has(scancode);
  playersKeys[down ? "add" : "delete"](scancode);
  logKey(scancode, down, repeat, down && !event.ctrlKey && !event.metaKey ? character : "");
});
capture("mousemove", logMove);
capture("mousedown mouseup", (event) => {
  if (!isMouseLogged) logMove(event);
  playersInputs.push({ type: "button", button: event.button + 1, down: event.type === "mousedown", clicks: 1 });
});
capture("wheel", (event) => {
  if (!isMouseLogged) logMove(event);
  // A touchpad turns by parts of a notch.
  [notches.x, notches.y] = [notches.x - event.wheelDeltaX / 120, notches.y + event.wheelDeltaY / 120];
  playersInputs.push({ type: "wheel", dx: Math.trunc(notches.x), dy: Math.trunc(notches.y) });
  [notches.x, notches.y] = [notches.x % 1, notches.y % 1];
});
// The browser keeps the Escape that unlocks the mouse to itself.
capture("pointerlockchange", () => {
  if (mouse.lockedBy && !reallyLockedBy?.call(document)) [true, false].forEach((down) => logKey(ESCAPE, down));
});
// The browser pretends that the window always has the focus, but tells of that in its own time.
addEventListener("focus", (it) => it.isTrusted && it.target === window && it.stopImmediatePropagation(), true);

/** In hertz, or 0 until it is known. */
export let refreshRate = 0;

/** The shortest time between two of the first real frames is the display's. */
async function measureRefreshRate() {
  for (let count = 0, last = -Infinity; count < MEASURED_FRAMES; count++) {
    const time = await new Promise(requestRealFrame);
    if (time > last) refreshRate = Math.max(refreshRate, Math.round(1000 / (time - last)));
    last = time;
  }
}
if (SETTINGS.live) measureRefreshRate();

/** What the player has done since the last call. */
export function pollPlayer() {
  if (hasAskedToLock !== Boolean(mouse.lockedBy)) {
    hasAskedToLock = !hasAskedToLock;
    if (hasAskedToLock) reallyLock.call(document.documentElement).catch(() => (hasAskedToLock = false));
    else reallyUnlock.call(document);
  }
  return [...playersInputs.splice(0), ...pollPads()];
}
