// The keys by their USB numbers, which takes use.

/** Runs of keys: the first one's number, then each one's `code`, with its `keyCode` where that jumps. */
const KEY_RUNS = [
  `4 ${[..."ABCDEFGHIJKLMNOPQRSTUVWXYZ"].map((letter) => `Key${letter}:${letter.charCodeAt(0)}`).join(" ")}`,
  "30 Digit1:49 Digit2 Digit3 Digit4 Digit5 Digit6 Digit7 Digit8 Digit9 Digit0:48",
  "40 Enter:13 Escape:27 Backspace:8 Tab Space:32",
  "45 Minus:189 Equal:187 BracketLeft:219 BracketRight:221 Backslash:220 IntlHash:220 Semicolon:186 Quote:222",
  "53 Backquote:192 Comma:188 Period:190 Slash CapsLock:20 F1:112 F2 F3 F4 F5 F6 F7 F8 F9 F10 F11 F12",
  "70 PrintScreen:44 ScrollLock:145 Pause:19 Insert:45 Home:36 PageUp:33 Delete:46 End:35 PageDown:34",
  "79 ArrowRight:39 ArrowLeft:37 ArrowDown:40 ArrowUp:38 NumLock:144 NumpadDivide:111 NumpadMultiply:106",
  "86 NumpadSubtract:109 NumpadAdd:107 NumpadEnter:13 Numpad1:97 Numpad2 Numpad3 Numpad4 Numpad5 Numpad6 Numpad7",
  "96 Numpad8:104 Numpad9 Numpad0:96 NumpadDecimal:110 IntlBackslash:226 ContextMenu:93",
  "224 ControlLeft:17 ShiftLeft:16 AltLeft:18 MetaLeft:91 ControlRight:17 ShiftRight:16 AltRight:18 MetaRight:92",
];

/** @type {Map<number, {code: string, keyCode: number}>} */
export const KEYS = new Map();
/** @type {Map<string, number>} */
export const SCANCODES = new Map();

for (const [first, ...keys] of KEY_RUNS.map((keys) => keys.split(" "))) {
  let keyCode = 0;
  keys.forEach((key, index) => {
    const [code, number] = key.split(":");
    keyCode = Number(number ?? keyCode + 1);
    KEYS.set(Number(first) + index, { code, keyCode });
    SCANCODES.set(code, Number(first) + index);
  });
}
