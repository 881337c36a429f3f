// Giving the page the mouse, and its lock.

import { setState } from "./hover.js";
import { modifiers } from "./keyboard.js";
import { dispatchByEitherName } from "./old-names.js";
import { define, wrap } from "./patch.js";
import { soon } from "./tasks.js";

const PIXELS_IN_A_NOTCH = 120;
/** The bit in `buttons` of each `button`. */
const BUTTON_BITS = [1, 4, 2, 8, 16];
const FOCUSABLE = "a[href], button, input, select, textarea, [tabindex], [contenteditable]";

export const mouse = {
  x: 0,
  y: 0,
  buttons: 0,
  /** @type {Element | null} */
  lockedBy: null,
  /** @type {Element | null} */
  capturedBy: null,
};
/** @type {Element[]} What the mouse is over, from the innermost out. */
let hovered = [];
/** @type {Element[]} The same, as a button last went down. */
let pressed = [];

/** @param {Element | null} element */
function lineage(element) {
  const elements = [];
  for (; element; element = element.parentElement) elements.push(element);
  return elements;
}

function mouseTarget() {
  let element = document.elementFromPoint(mouse.x, mouse.y);
  for (let inner; (inner = element?.shadowRoot?.elementFromPoint(mouse.x, mouse.y)) && inner !== element;)
    element = inner;
  return mouse.lockedBy ?? mouse.capturedBy ?? element ?? document.documentElement;
}

/**
 * @param {EventTarget} target
 * @param {string} type
 * @param {PointerEventInit & WheelEventInit} [details]
 */
function sendMouse(target, type, details) {
  const { x, y, buttons } = mouse;
  const place = { clientX: x, clientY: y, screenX: x, screenY: y, buttons, view: window, ...modifiers };
  const pointer = { pointerId: 1, pointerType: "mouse", isPrimary: true, pressure: buttons ? 0.5 : 0 };
  const Kind = type === "wheel" ? WheelEvent : /^(mouse|dbl)/.test(type) ? MouseEvent : PointerEvent;
  return dispatchByEitherName(target, type, (name) => {
    const event = new Kind(name, { bubbles: true, cancelable: true, composed: true, ...place, ...pointer, ...details });
    return type === "pointermove" ? Object.assign(event, { getCoalescedEvents: () => [event] }) : event;
  });
}

/** @param {Element | null} element */
export function hover(element) {
  const [before, now] = [hovered, lineage(element)];
  if (before[0] === now[0]) return;
  hovered = now;
  const [left, entered] = [before.filter((it) => !now.includes(it)), now.filter((it) => !before.includes(it))];
  setState(left, "hover", false);
  setState(entered, "hover", true);
  for (const device of ["pointer", "mouse"]) {
    if (before[0]) sendMouse(before[0], `${device}out`, { relatedTarget: now[0] });
    left.forEach((it) => sendMouse(it, `${device}leave`, { bubbles: false }));
    if (now[0]) sendMouse(now[0], `${device}over`, { relatedTarget: before[0] });
    entered.toReversed().forEach((it) => sendMouse(it, `${device}enter`, { bubbles: false }));
  }
}

/** @param {{x: number, y: number, dx: number, dy: number}} motion */
export function moveMouse({ x, y, dx, dy }) {
  if (!mouse.lockedBy) Object.assign(mouse, { x, y });
  const target = mouseTarget();
  hover(target);
  sendMouse(target, "pointermove", { movementX: dx, movementY: dy, button: -1 });
  sendMouse(target, "mousemove", { movementX: dx, movementY: dy });
}

/** @param {{button: number, down: boolean, clicks: number}} input */
export function pressButton({ button: number, down, clicks }) {
  const [button, before, target] = [number - 1, mouse.buttons, mouseTarget()];
  const details = { button, detail: clicks };
  hover(target);
  mouse.buttons = down ? before | BUTTON_BITS[button] : before & ~BUTTON_BITS[button];
  // A pointer goes down with its first button, and up with its last.
  sendMouse(target, !before ? "pointerdown" : !mouse.buttons ? "pointerup" : "pointermove", { button });
  const isAllowed = sendMouse(target, down ? "mousedown" : "mouseup", details);
  setState(pressed, "active", false);
  if (down) {
    pressed = lineage(target);
    setState(pressed, "active", true);
    const focusable = target.closest(FOCUSABLE);
    if (isAllowed && focusable instanceof HTMLElement) focusable.focus({ preventScroll: true });
    else if (isAllowed && document.activeElement instanceof HTMLElement) document.activeElement.blur();
    if (button === 2) sendMouse(target, "contextmenu", details);
    return;
  }
  if (!mouse.buttons) mouse.capturedBy = null;
  const clicked = lineage(target).find((element) => pressed.includes(element));
  if (clicked) sendMouse(clicked, button === 0 ? "click" : "auxclick", details);
  if (clicked && button === 0 && clicks === 2) sendMouse(clicked, "dblclick", details);
}

/** @param {{dx: number, dy: number}} turn */
export function turnWheel({ dx, dy }) {
  const [target, left, top] = [mouseTarget(), dx * PIXELS_IN_A_NOTCH, -dy * PIXELS_IN_A_NOTCH];
  const details = { deltaX: left, deltaY: top, wheelDeltaX: -left, wheelDeltaY: -top };
  if (!sendMouse(target, "wheel", details) || mouse.lockedBy) return;
  const scrolls = (/** @type {Element} */ it) =>
    /auto|scroll/.test(getComputedStyle(it).overflow) && it.scrollHeight > it.clientHeight;
  const isFixed = [document.documentElement, document.body].some(
    (it) => it && getComputedStyle(it).overflowY === "hidden",
  );
  (lineage(target).find(scrolls) ?? (isFixed ? undefined : window))?.scrollBy({ left, top, behavior: "instant" });
}

export function hidesCursor() {
  return Boolean(mouse.lockedBy ?? (hovered[0] && getComputedStyle(hovered[0]).cursor === "none"));
}

/** @param {Element | null} element */
export function lockMouse(element) {
  return new Promise((resolve) => {
    soon(() => {
      const changes = mouse.lockedBy !== element;
      mouse.lockedBy = element;
      if (changes) document.dispatchEvent(new Event("pointerlockchange", { bubbles: true }));
      resolve(undefined);
    });
  });
}

export const { requestPointerLock: reallyLock } = Element.prototype;
export const { exitPointerLock: reallyUnlock } = Document.prototype;
export const reallyLockedBy = Object.getOwnPropertyDescriptor(Document.prototype, "pointerLockElement")?.get;

wrap(Element.prototype, "requestPointerLock", (_, __, element) => lockMouse(element));
wrap(Document.prototype, "exitPointerLock", () => void lockMouse(null));
define(Document.prototype, "pointerLockElement", () => mouse.lockedBy);
wrap(
  Element.prototype,
  "setPointerCapture",
  (_, __, element) => void (mouse.capturedBy = mouse.buttons ? element : null),
);
wrap(Element.prototype, "releasePointerCapture", () => void (mouse.capturedBy = null));
wrap(Element.prototype, "hasPointerCapture", (_, __, element) => mouse.capturedBy === element);
