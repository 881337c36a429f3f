// What a page asks of its window: other pages, dialogs and the full screen.

import { notice } from "./notices.js";
import { define, scope, wrap } from "./patch.js";
import { soon } from "./tasks.js";

const FULL_SCREEN_STYLE =
  "position: fixed; inset: 0; margin: 0; width: 100%; height: 100%; object-fit: contain; z-index: 2147483647";

/** @type {{next?: string}} The page that the game has asked for. The program opens it between two frames. */
export const leaving = {};

/** @type {{element: HTMLElement, style: string} | undefined} */
let fullScreen;

/** @param {HTMLElement} [element] */
function fillScreen(element) {
  return new Promise((resolve) => {
    soon(() => {
      const target = element ?? fullScreen?.element;
      if (fullScreen) fullScreen.element.style.cssText = fullScreen.style;
      fullScreen = element && { element, style: element.style.cssText };
      if (element && element !== document.documentElement) element.style.cssText += FULL_SCREEN_STYLE;
      target?.dispatchEvent(new Event("fullscreenchange", { bubbles: true }));
      resolve(undefined);
    });
  });
}

wrap(Element.prototype, "requestFullscreen webkitRequestFullscreen webkitRequestFullScreen", (_, __, element) =>
  fillScreen(element),
);
wrap(Document.prototype, "exitFullscreen webkitExitFullscreen webkitCancelFullScreen", () => fillScreen());
define(Document.prototype, "fullscreenElement", () => fullScreen?.element ?? null);
define(Document.prototype, "webkitFullscreenElement", () => fullScreen?.element ?? null);

for (const [name, answer] of Object.entries({ alert: undefined, confirm: true, prompt: "" })) {
  wrap(scope, name, (_, [message, suggestion]) => {
    notice("other", `the page's ${name} is not shown, and is answered with OK: ${message}`);
    return name === "prompt" ? (suggestion ?? answer) : answer;
  });
}
wrap(scope, "open", () => null);
for (const name of ["screenX", "screenY", "screenLeft", "screenTop"]) define(window, name, () => 0);
define(window, "outerWidth", () => innerWidth);
define(window, "outerHeight", () => innerHeight);

scope.navigation.addEventListener("navigate", (/** @type {Native} */ event) => {
  const { url, sameDocument } = event.destination;
  if (sameDocument || !event.cancelable) return;
  event.preventDefault();
  if (new URL(url).origin === location.origin && event.downloadRequest === null) leaving.next = url;
  else notice("other", "the page may not download files, or go to another site");
});
