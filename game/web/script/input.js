// Giving the page a take's input.

import { pressKey, type } from "./keyboard.js";
import { KEYS } from "./keys.js";
import { hover, lockMouse, mouse, moveMouse, pressButton, turnWheel } from "./mouse.js";
import { movePad } from "./pads.js";
import { define, wrap } from "./patch.js";

let hasFocus = true;

/** @param {Input} input */
export function deliver(input) {
  switch (input.type) {
    case "key":
      if (mouse.lockedBy && KEYS.get(input.scancode)?.code === "Escape") return void lockMouse(null);
      return pressKey(input);
    case "text":
      return type(input.text);
    case "move":
      return moveMouse(input);
    case "button":
      return pressButton(input);
    case "wheel":
      return turnWheel(input);
    case "focus":
      hasFocus = input.has;
      return void dispatchEvent(new FocusEvent(input.has ? "focus" : "blur"));
    case "hover":
      return void (input.has || hover(null));
    case "resize":
      return void dispatchEvent(new Event("resize"));
    default:
      return movePad(input);
  }
}

wrap(Document.prototype, "hasFocus", () => hasFocus);
define(Navigator.prototype, "maxTouchPoints", () => 0);
define(Document.prototype, "hidden", () => false);
define(Document.prototype, "visibilityState", () => "visible");
define(UserActivation.prototype, "isActive", () => true);
define(UserActivation.prototype, "hasBeenActive", () => true);
