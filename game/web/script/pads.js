// Gamepads, which a take numbers as SDL does.

import { wrap } from "./patch.js";

/** The place of each of a take's buttons in the standard mapping. Its two triggers are axes. */
const PAD_BUTTONS = [0, 1, 2, 3, 8, 16, 9, 10, 11, 4, 5, 12, 13, 14, 15];
const PAD_TRIGGERS = [6, 7];
const STICK_AXES = 4;
const FULL_AXIS = 32767;

const realPads = navigator.getGamepads?.bind(navigator);

/** @typedef {{axes: number[], levels: number[], timestamp: number}} PadState */

/** @type {(PadState | null)[]} */
const pads = [null, null, null, null];

/** @param {number} index */
function gamepad(index) {
  const pad = pads[index];
  if (!pad) return null;
  const buttons = pad.levels.map((value) => ({ value, pressed: value > 0.12, touched: value > 0 }));
  const [id, mapping] = ["Gamepad (STANDARD GAMEPAD)", "standard"];
  return { id, index, mapping, connected: true, timestamp: pad.timestamp, axes: [...pad.axes], buttons };
}

/** @param {PadInput} input */
export function movePad(input) {
  const [pad, timestamp] = [pads[input.pad], performance.now()];
  if (input.type === "pad") {
    if (input.connected === Boolean(pad)) return;
    const gone = { ...gamepad(input.pad), connected: false };
    pads[input.pad] = input.connected
      ? { axes: Array(STICK_AXES).fill(0), levels: Array(17).fill(0), timestamp }
      : null;
    const event = new Event(input.connected ? "gamepadconnected" : "gamepaddisconnected");
    dispatchEvent(Object.assign(event, { gamepad: gamepad(input.pad) ?? gone }));
  } else if (!pad) {
    movePad({ type: "pad", pad: input.pad, connected: true });
    movePad(input);
  } else {
    pad.timestamp = timestamp;
    if (input.type === "padButton") {
      if (input.button in PAD_BUTTONS) pad.levels[PAD_BUTTONS[input.button]] = Number(input.down);
    } else if (input.axis < STICK_AXES) {
      pad.axes[input.axis] = Math.max(-1, input.value / FULL_AXIS);
    } else if (input.axis - STICK_AXES in PAD_TRIGGERS) {
      pad.levels[PAD_TRIGGERS[input.axis - STICK_AXES]] = Math.max(0, input.value / FULL_AXIS);
    }
  }
}

/** @type {Map<number, {buttons: boolean[], axes: number[]}>} As they were last seen. */
const playersPads = new Map();

/** What has changed on the player's own pads. */
export function pollPads() {
  /** @type {PadInput[]} */
  const inputs = [];
  realPads?.().forEach((real, pad) => {
    const before = playersPads.get(pad);
    if (!real !== !before) inputs.push({ type: "pad", pad, connected: !before });
    if (!real) return void playersPads.delete(pad);
    const buttons = PAD_BUTTONS.map((place) => Boolean(real.buttons[place]?.pressed));
    const sticks = Array.from({ length: STICK_AXES }, (_, axis) => real.axes[axis] ?? 0);
    const axes = [...sticks, ...PAD_TRIGGERS.map((place) => real.buttons[place]?.value ?? 0)].map((level) =>
      Math.round(level * FULL_AXIS),
    );
    buttons.forEach(
      (down, button) =>
        down !== Boolean(before?.buttons[button]) && inputs.push({ type: "padButton", pad, button, down }),
    );
    axes.forEach(
      (value, axis) => value !== (before?.axes[axis] ?? 0) && inputs.push({ type: "padAxis", pad, axis, value }),
    );
    playersPads.set(pad, { buttons, axes });
  });
  return inputs;
}

wrap(Navigator.prototype, "getGamepads", () => Array.from(pads, (_, index) => gamepad(index)));
