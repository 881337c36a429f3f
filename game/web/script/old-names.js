// Events that have an older name. The browser falls back to it only for events of its own.

import { wrap } from "./patch.js";

/** @type {Record<string, string | undefined>} */
const OLD_NAMES = {
  animationend: "webkitAnimationEnd",
  animationiteration: "webkitAnimationIteration",
  animationstart: "webkitAnimationStart",
  transitionend: "webkitTransitionEnd",
  wheel: "mousewheel",
};

/** @type {Set<string>} The names that the page has listened for. */
const heardNames = new Set();

/**
 * @param {EventTarget} target
 * @param {string} type
 * @param {(type: string) => Event} make
 */
export function dispatchByEitherName(target, type, make) {
  const old = OLD_NAMES[type] ?? "";
  return target.dispatchEvent(make(heardNames.has(old) && !heardNames.has(type) ? old : type));
}

/** Called once Retake's own listeners have been added. */
export function watchListeners() {
  wrap(EventTarget.prototype, "addEventListener", (real, [type]) => [heardNames.add(type), real()][1]);
}
