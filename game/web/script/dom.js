// Following the page's changes: they are hashed, and may begin loads and animations.

import { findAnimations } from "./animations.js";
import { noteElement } from "./elements.js";
import { drawn } from "./hash.js";
import { noteMedia } from "./media.js";
import { notice } from "./notices.js";
import { wrap } from "./patch.js";
import { activity, lookouts } from "./tasks.js";

const LOADERS = "audio, iframe[src], img, link, script, source, video";
const ALL_CHANGES = { attributes: true, characterData: true, childList: true, subtree: true };

let hasChanged = false;
let isHashed = false;

/** @param {MutationRecord} record */
function noteChange({ target, attributeName, addedNodes, removedNodes }) {
  hasChanged = activity.hasRun = true;
  for (const node of addedNodes) {
    if (!(node instanceof Element)) continue;
    for (const element of [node, ...node.querySelectorAll(LOADERS)]) {
      noteElement(element);
      noteMedia(element);
      if (element instanceof HTMLIFrameElement && element.src.startsWith("http")) {
        notice(
          "other",
          "an iframe gets no input and keeps real time: if the game is in it, give its page to `retake web`",
        );
      }
    }
  }
  if (!isHashed) return;
  drawn.value(attributeName && target instanceof Element ? target.getAttribute(attributeName) : target.nodeValue);
  drawn.value(removedNodes.length);
  addedNodes.forEach((node) => drawn.value(node instanceof Element ? node.outerHTML : node.nodeValue));
}

/** Called once the page has been parsed, which happens in pieces that differ from run to run. */
export function beginHashing() {
  isHashed = true;
  drawn.value(document.body?.textContent);
}

const mutations = new MutationObserver((records) => records.forEach(noteChange));
mutations.observe(document, ALL_CHANGES);
wrap(Element.prototype, "attachShadow", (real) => {
  const root = real();
  mutations.observe(root, ALL_CHANGES);
  return root;
});

// Whether a transition begins depends on when styles are worked out, so that must not be left to real time.
lookouts.push(() => {
  if (hasChanged) findAnimations();
  hasChanged = false;
});
