// The page's elements. Words go in only as text, since a take may come from a stranger.

const TOAST_MILLISECONDS = 6000;

/**
 * @template {HTMLElement} T
 * @param {string} id
 * @param {new () => T} kind
 */
export function find(id, kind) {
  const found = document.getElementById(id);
  if (found instanceof kind) return found;
  throw new Error(`the page has no ${kind.name} ${id}`);
}

/** @param {string} id */
export const element = (id) => find(id, HTMLElement);

/**
 * @template {keyof HTMLElementTagNameMap} Tag
 * @param {Tag} tag
 * @param {Partial<HTMLElementTagNameMap[Tag]>} properties
 * @param {(Node | string)[]} children
 */
export function make(tag, properties, ...children) {
  const made = Object.assign(document.createElement(tag), properties);
  made.append(...children);
  return made;
}

/** @param {HTMLCanvasElement} canvas */
export const contextOf = (canvas) => /** @type {CanvasRenderingContext2D} */ (canvas.getContext("2d"));

/**
 * Shows a paragraph with these words, or hides it if there are none.
 * @param {string} id
 * @param {string} text
 */
export function say(id, text, isBad = false) {
  const paragraph = element(id);
  if (paragraph.textContent !== text) paragraph.textContent = text;
  paragraph.hidden = !text;
  paragraph.classList.toggle("bad", isBad);
}

let toastTimer = 0;

/** @param {string} text */
export function toast(text, isBad = false) {
  say("toast", text, isBad);
  clearTimeout(toastTimer);
  toastTimer = setTimeout(() => say("toast", ""), TOAST_MILLISECONDS);
}

/**
 * Calls a function with a value only if that differs from the last.
 * @template T
 * @param {(value: T) => void} show
 */
export function whenChanged(show) {
  let last = "";
  return (/** @type {T} */ value) => {
    const text = JSON.stringify(value);
    if (text !== last) show(value);
    last = text;
  };
}
