// What the browser would tell the page as it paints, which it does in real time.

import { afterSetting, scope, swallow, wrap } from "./patch.js";
import { soon } from "./tasks.js";

/** @type {Set<Observer>} */
const observers = new Set();

class Observer {
  /** @type {Map<Element, string>} What was last told of each. */
  #targets = new Map();
  #callback;
  #measure;

  /**
   * @param {(entries: object[], observer: object) => void} callback
   * @param {(target: Element) => [string, object]} measure Gives what may change, and the entry.
   */
  constructor(callback, measure) {
    this.#callback = callback;
    this.#measure = measure;
  }

  /** @param {Element} target */
  observe(target) {
    this.#targets.set(target, "");
    observers.add(this);
  }

  /** @param {Element} target */
  unobserve(target) {
    this.#targets.delete(target);
  }

  disconnect() {
    this.#targets.clear();
    observers.delete(this);
  }

  takeRecords() {
    return [...this.#targets].flatMap(([target, before]) => {
      const [now, entry] = this.#measure(target);
      this.#targets.set(target, now);
      return now === before ? [] : [{ target, ...entry }];
    });
  }

  retakeLook() {
    const entries = this.takeRecords();
    if (entries.length) soon(() => this.#callback(entries, this));
  }
}

/** @type {Set<EventTarget>} */
const scrolled = new Set();

/** @param {Window | Element} target */
function noteScroll(target) {
  scrolled.add(target === window || target === document.scrollingElement ? document : target);
}

swallow(window, "scroll scrollend");
afterSetting(Element.prototype, "scrollLeft scrollTop", noteScroll);
for (const owner of [window, Element.prototype]) {
  wrap(owner, "scroll scrollBy scrollTo", (real, _, target) => [noteScroll(target ?? window), real()][1]);
}

export function stepObservers() {
  scrolled.forEach((it) => soon(() => it.dispatchEvent(new Event("scroll", { bubbles: it === document }))));
  scrolled.clear();
  observers.forEach((observer) => observer.retakeLook());
}

/**
 * @param {Element} target
 * @returns {[string, object]}
 */
function measureSize(target) {
  const style = getComputedStyle(target);
  const [left, right, top, bottom] = [style.paddingLeft, style.paddingRight, style.paddingTop, style.paddingBottom].map(
    (side) => parseFloat(side) || 0,
  );
  const [width, height] = [target.clientWidth - left - right, target.clientHeight - top - bottom];
  const box = (/** @type {number} */ inline, /** @type {number} */ block, scale = 1) => [
    { inlineSize: Math.round(inline * scale), blockSize: Math.round(block * scale) },
  ];
  const outer = target instanceof HTMLElement ? box(target.offsetWidth, target.offsetHeight) : box(width, height);
  const sizes = {
    contentBoxSize: box(width, height),
    borderBoxSize: outer,
    devicePixelContentBoxSize: box(width, height, devicePixelRatio),
  };
  return [`${width} ${height}`, { contentRect: new DOMRect(left, top, width, height), ...sizes }];
}

/**
 * @param {Element} target
 * @param {IntersectionObserverInit} options
 * @returns {[string, object]}
 */
function measureOverlap(target, { root, threshold = 0 }) {
  const box = target.getBoundingClientRect();
  const bounds = root instanceof Element ? root.getBoundingClientRect() : new DOMRect(0, 0, innerWidth, innerHeight);
  const [x, y] = [Math.max(box.left, bounds.left), Math.max(box.top, bounds.top)];
  const part = new DOMRect(x, y, Math.min(box.right, bounds.right) - x, Math.min(box.bottom, bounds.bottom) - y);
  const isIntersecting = target.getClientRects().length > 0 && part.width >= 0 && part.height >= 0;
  const ratio = isIntersecting ? (part.width * part.height) / (box.width * box.height) || 1 : 0;
  const entry = {
    isIntersecting,
    intersectionRatio: ratio,
    boundingClientRect: box,
    intersectionRect: part,
    rootBounds: bounds,
  };
  return [
    `${isIntersecting} ${[threshold].flat().filter((least) => ratio >= least).length}`,
    { ...entry, time: performance.now() },
  ];
}

scope.ResizeObserver = class extends Observer {
  /** @param {() => void} callback */
  constructor(callback) {
    super(callback, measureSize);
  }
};
scope.IntersectionObserver = class extends Observer {
  /** @param {() => void} callback */
  constructor(callback, options = {}) {
    super(callback, (target) => measureOverlap(target, options));
  }
};
