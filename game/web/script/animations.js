// CSS animations, transitions and `animate()`. The program stops the page's timeline, and this moves
// each of them by the game's clock.

import { clock } from "./clock.js";
import { dispatchByEitherName } from "./old-names.js";
import { afterMaking, swallow, wrap } from "./patch.js";
import { activity, soon } from "./tasks.js";

/** @type {Map<Animation, {at: number, iteration: number}>} When each was last moved, and how far it has come. */
const animations = new Map();
/** @type {Set<Document | ShadowRoot>} */
export const roots = new Set([document]);

/** Begins what the page's styles now call for. */
export function findAnimations() {
  for (const root of roots) {
    if (root instanceof ShadowRoot && !root.host.isConnected) continue;
    for (const animation of root.getAnimations()) {
      if (animations.has(animation) || animation.playState !== "running") continue;
      animations.set(animation, { at: clock.now, iteration: -1 });
      tellOf(animation, "run");
    }
  }
}

/**
 * @param {Animation} animation
 * @param {"run" | "start" | "iteration" | "end" | "cancel"} what
 */
function tellOf(animation, what) {
  const { effect } = animation;
  if (!(effect instanceof KeyframeEffect)) return;
  const elapsedTime = what === "end" ? Number(effect.getComputedTiming().activeDuration) / 1000 : 0;
  const details = { bubbles: true, elapsedTime, pseudoElement: effect.pseudoElement ?? "" };
  /**
   * @param {string} type
   * @param {(type: string) => Event} make
   */
  const send = (type, make) => soon(() => effect.target && dispatchByEitherName(effect.target, type, make));
  if (animation instanceof CSSTransition && what !== "iteration") {
    const propertyName = animation.transitionProperty;
    send(`transition${what}`, (type) => new TransitionEvent(type, { ...details, propertyName }));
  } else if (animation instanceof CSSAnimation && what !== "run") {
    const { animationName } = animation;
    send(`animation${what}`, (type) => new AnimationEvent(type, { ...details, animationName }));
  } else if (what === "end" || what === "cancel") {
    soon(() => animation.dispatchEvent(new AnimationPlaybackEvent(what === "end" ? "finish" : what)));
  }
}

export function stepAnimations() {
  for (const [animation, state] of animations) {
    if (animation.playState === "running" && animation.timeline instanceof DocumentTimeline) {
      animation.currentTime = Number(animation.currentTime) + (clock.now - state.at) * animation.playbackRate + 1e-6;
      activity.hasRun = true;
    }
    state.at = clock.now;
    const { currentIteration, delay = 0 } = animation.effect?.getComputedTiming() ?? {};
    const hasBegun = Number(animation.currentTime) >= delay && animation.playState !== "idle";
    if (hasBegun && state.iteration < 0) tellOf(animation, "start");
    if (animation.playState === "finished" || animation.playState === "idle") {
      animations.delete(animation);
      tellOf(animation, animation.playState === "idle" ? "cancel" : "end");
    } else if (hasBegun) {
      if (state.iteration >= 0 && currentIteration !== state.iteration) tellOf(animation, "iteration");
      state.iteration = currentIteration ?? 0;
    }
  }
}

// What is animated would get a layer of its own, whose pixels depend on when it was painted before.
const flatStyle = new CSSStyleSheet();
flatStyle.replaceSync(":root { will-change: contents }");
if (!SETTINGS.live) document.adoptedStyleSheets.push(flatStyle);

swallow(window, "animationstart animationiteration animationend animationcancel");
swallow(window, "transitionrun transitionstart transitionend transitioncancel");
afterMaking("Animation", (animation) => swallow(animation, "finish cancel"));
wrap(Element.prototype, "animate", (real) => {
  const animation = real();
  swallow(animation, "finish cancel");
  animations.set(animation, { at: clock.now, iteration: -1 });
  return animation;
});
wrap(Element.prototype, "attachShadow", (real) => {
  const root = real();
  roots.add(root);
  return root;
});
