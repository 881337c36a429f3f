// What a page loads through its elements.

import { afterSetting, define, wrap } from "./patch.js";
import { awaitFirst, held, hold, soon } from "./tasks.js";

/** @type {WeakMap<EventTarget, (type?: string) => void>} What ends the load that each is making. */
const loading = new WeakMap();

/** @param {Event} event */
function arrive(event) {
  const end = event.isTrusted && event.target && loading.get(event.target);
  if (!end) return;
  event.stopImmediatePropagation();
  end(event.type);
}

/** @param {EventTarget} target */
function listen(target) {
  for (const type of ["load", "error"]) target.addEventListener(type, arrive, true);
}

/**
 * @param {Element} element
 * @param {(arrival: Promise<unknown>, release: () => void) => void} wait
 */
function awaitElement(element, wait) {
  /** @type {string | undefined} */
  let ending;
  listen(element);
  const arrival = new Promise((resolve) => {
    loading.set(element, (type) => resolve([loading.delete(element), (ending = type)]));
  });
  wait(arrival, () => ending && element.dispatchEvent(new Event(ending)));
}

/** @param {HTMLImageElement} image */
function awaitImage(image) {
  loading.get(image)?.();
  if (image.loading === "lazy") image.loading = "eager";
  // One in a template's document loads nothing.
  const loads = image.ownerDocument === document && (image.hasAttribute("src") || image.srcset);
  if (loads) awaitElement(image, hold);
}

/** @type {WeakSet<Node>} Scripts that the game has made, until they are in the page. */
const madeScripts = new WeakSet();

/** @param {Element} element One that has come into the page. */
export function noteElement(element) {
  if (loading.has(element)) return;
  if (element instanceof HTMLImageElement) {
    if (!element.complete) awaitImage(element);
  } else if (element instanceof HTMLScriptElement) {
    const runs = /^(|module|.*(java|ecma)script)$/i.test(element.type) && !element.noModule;
    if (madeScripts.delete(element) && element.src && runs) awaitElement(element, awaitFirst);
  } else if (element instanceof HTMLLinkElement && document.readyState === "complete") {
    const loads = /^(stylesheet|(module)?preload)$/i.test(element.rel) && element.href && !element.disabled;
    if (loads && !element.sheet) awaitElement(element, awaitFirst);
  }
}

listen(document);
afterSetting(HTMLImageElement.prototype, "src srcset", awaitImage);
wrap(HTMLImageElement.prototype, "setAttribute removeAttribute", (real, [name], image) => {
  real();
  if (/^src(set)?$/i.test(name)) awaitImage(image);
});
// A script that is not async runs in the order in which it was added.
wrap(Document.prototype, "createElement", (real) => {
  const element = real();
  if (element instanceof HTMLScriptElement) {
    element.async = false;
    madeScripts.add(element);
    define(element, "async", () => true);
  }
  return element;
});
wrap(HTMLCanvasElement.prototype, "toBlob", (real, args) => {
  const [callback] = args;
  const blob = new Promise((resolve) => (args[0] = resolve));
  real();
  held(blob).then(callback);
});

const fontsAreReady = Object.getOwnPropertyDescriptor(Object.getPrototypeOf(document.fonts), "ready")?.get;
define(document.fonts, "ready", (fonts) => held(fontsAreReady?.call(fonts)));

/** Settles once the page has loaded. It hears of that after what it had asked for by then. */
export const pageLoad = new Promise((resolve) => {
  /** @param {Event} event */
  const listener = (event) => {
    if (!event.isTrusted) return;
    event.stopImmediatePropagation();
    soon(() => dispatchEvent(new Event(event.type)));
    if (event.type === "pageshow") resolve(undefined);
  };
  for (const type of ["load", "pageshow"]) addEventListener(type, listener, true);
});
