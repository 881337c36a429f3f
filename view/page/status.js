// What the page says of the take and of its preview.

import { element, make, whenChanged } from "./dom.js";
import { seek } from "./player.js";
import { isConnected, state, take, watch } from "./server.js";
import { timeOf } from "./time.js";
import { faults } from "./tracks.js";

/** @returns {[string, string]} The words, and their class. */
function status() {
  const { frames, isDone, error, desync } = state.preview;
  if (!isConnected) return ["retake view has ended", "bad"];
  if (!("VideoDecoder" in window)) return ["This browser has no WebCodecs, so it shows no pictures", "bad"];
  if (error) return ["The preview failed", "bad"];
  if (desync) return [`Desync at frame ${desync.frame}`, "bad"];
  if (isDone) return ["Preview ready", "good"];
  return [frames ? `Rendering the preview: ${Math.floor((100 * frames) / take.frames)}%` : "Starting the game", ""];
}

const showNotes = whenChanged(() => {
  const { notes, error } = state.preview;
  const errors = [state.list.error, error].filter((text) => typeof text === "string");
  const isNew = (/** @type {string} */ text) => !take.faults.some((fault) => text.startsWith(fault.text));
  element("notes").replaceChildren(
    ...errors.map((text) => make("li", { className: "bad" }, text)),
    ...faults().map(({ frame, text }) => make("li", { className: "bad place", onclick: () => seek(frame) }, text)),
    ...notes.filter(isNew).map((text) => make("li", {}, text)),
  );
});

document.title = `${take.name} – Retake`;
element("name").textContent = take.name;
const facts = [take.game, timeOf(take.frames, 1), `${take.frames} frames at ${Number(take.fps.toFixed(3))} fps`];
element("facts").textContent = facts.filter(Boolean).join("  ·  ");

watch(() => {
  const [textContent, className] = status();
  if (element("status").textContent !== textContent) Object.assign(element("status"), { textContent, className });
  showNotes([state.list.error, state.preview.isDone]);
});
