// What the program calls, a frame at a time. Live play and replay make the same calls.

import { findAnimations, stepAnimations } from "./animations.js";
import { owesSound, renderSound } from "./audio.js";
import { advance, runFrameCallbacks } from "./clock.js";
import { beginHashing } from "./dom.js";
import { endDrawing } from "./drawing-buffer.js";
import { pageLoad } from "./elements.js";
import { entropy } from "./entropy.js";
import { drawn, heard } from "./hash.js";
import { rewriteSheets } from "./hover.js";
import { deliver } from "./input.js";
import { stepMedia } from "./media.js";
import { hidesCursor } from "./mouse.js";
import { notices } from "./notices.js";
import { stepObservers } from "./observers.js";
import { watchListeners } from "./old-names.js";
import { scope } from "./patch.js";
import { pollPlayer, refreshRate } from "./player.js";
import { finishDrawing } from "./profile.js";
import { changeTweaks, takeLines } from "./report.js";
import { writeCanvas } from "./sole-canvas.js";
import { speak } from "./speaker.js";
import { drawing, missedSince } from "./surfaces.js";
import { activity, run, settle } from "./tasks.js";
import { leaving } from "./window.js";

const MOST_ARGUMENTS = 8192;

/** @type {string[]} Those of this frame, each with its place. */
const exceptions = [];
let hasLoaded = false;
let isHeard = false;

/** @param {string} address */
const shortened = (address) => address.replace(`${location.origin}/`, "");

addEventListener("error", (event) => {
  if (event.isTrusted)
    exceptions.push(`${event.message} at ${shortened(event.filename)}:${event.lineno}:${event.colno}`);
});
addEventListener("unhandledrejection", ({ reason }) => {
  const place = /(https?:\S+:\d+:\d+)/.exec(reason?.stack)?.[1];
  exceptions.push(`Uncaught (in promise) ${reason}${place ? ` at ${shortened(place)}` : ""}`);
});

watchListeners();

/**
 * @param {Step} [step]
 * @returns {Promise<Sound | undefined>} That of the frame before.
 */
async function sound(step) {
  const { rate, samples } = (await renderSound(step)) ?? {};
  if (!rate || !samples) return undefined;
  if (isHeard) speak(rate, samples);
  const bytes = new Uint8Array(samples.buffer);
  let text = "";
  for (let at = 0; at < bytes.length; at += MOST_ARGUMENTS) {
    text += Reflect.apply(String.fromCharCode, null, bytes.subarray(at, at + MOST_ARGUMENTS));
  }
  return { rate, samples: btoa(text) };
}

scope[Symbol.for("retake")] = {
  pollPlayer,
  writeCanvas,
  lastSound: () => sound(),

  /** @param {Step} step */
  async begin({ frame, time, inputs, isHeard: hasListener, tweaks, leavesOut, nextPicture }) {
    isHeard = hasListener;
    Object.assign(drawing, { frame, nextPicture, isLoading: !hasLoaded, leavesOut: hasLoaded ? leavesOut : "nothing" });
    changeTweaks(tweaks);
    if (!hasLoaded) {
      await pageLoad;
      hasLoaded = true;
      beginHashing();
    }
    await settle();
    await advance(time);
    stepAnimations();
    await stepMedia();
    await settle();
    for (const input of inputs) await run(() => deliver(input));
    await runFrameCallbacks();
    await advance(time);
    finishDrawing();
    stepObservers();
    rewriteSheets();
    // Laying the page out asks for the fonts and backgrounds that it needs.
    if (activity.hasRun) document.documentElement.getBoundingClientRect();
    findAnimations();
    await settle();
  },

  /**
   * Called once those have come.
   * @param {Step} step
   */
  async end(step) {
    await settle();
    const earlierSound = await sound(step);
    if (owesSound()) await settle();
    const drawnHash = drawn.take();
    const hasChanged = activity.hasRun || drawnHash !== null;
    activity.hasRun = false;
    endDrawing();
    return {
      earlierSound,
      owesSound: owesSound(),
      hasChanged,
      drawn: drawnHash,
      heard: heard.take(),
      randomNumbers: entropy.drawn,
      readsBack: drawing.readsBack,
      missedSince: missedSince(),
      refreshRate,
      hidesCursor: hidesCursor(),
      lines: takeLines(),
      exceptions: exceptions.splice(0),
      notices: notices.splice(0),
      nextPage: leaving.next,
    };
  },
};
