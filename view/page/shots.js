// Marking shots, and the list of them.

import { contextOf, element, find, make, say, toast, whenChanged } from "./dom.js";
import { isRendered, loadThumbnail, thumbnailOf } from "./pictures.js";
import { followPlayhead, frame, play, seek } from "./player.js";
import { post, state, take, update, watch } from "./server.js";
import { timeOf } from "./time.js";

/** @type {number | undefined} */
export let markedIn;
/** @type {{ version: string, shot: number } | undefined} */
let dragged;
/** @type {{ frames: Span | null, row: HTMLElement, poster?: HTMLCanvasElement }[]} */
let rows = [];

/** @param {ShotChange} change */
export const changeList = (change) => update(() => post("shots", change));

/** @param {number | undefined} at */
export function markIn(at) {
  markedIn = at;
  element("in").classList.toggle("on", at !== undefined);
}

/** As in an editor, the frame at the playhead is part of the shot. */
export async function markOut() {
  if (markedIn === undefined) return toast("Press I first, where the shot begins.");
  const [from, to] = [Math.min(markedIn, frame), Math.max(markedIn, frame) + 1];
  markIn(undefined);
  await changeList({ action: "add", from, to }).catch((error) => {
    markIn(markedIn ?? from);
    throw error;
  });
  element("shots").lastElementChild?.scrollIntoView({ block: "nearest" });
}

/** @param {Shot} shot */
function wordsFor({ frames, source, from, to, length, speed, text }) {
  const remarks = [speed && `speed ${speed}`, text && `“${text}”`];
  if (!frames) return [source, [(from || to) && `${from || "start"} – ${to || "end"}`, length, ...remarks]];
  const seconds = `${((frames[1] - frames[0]) / take.fps).toFixed(2)} s`;
  return [frames.map((it) => timeOf(it, 2)).join(" – "), [seconds, ...remarks]];
}

/**
 * @param {string} sign
 * @param {string} title
 * @param {ShotChange} change
 */
function button(sign, title, change, disabled = false) {
  const onclick = (/** @type {Event} */ event) => {
    event.stopPropagation();
    return changeList(change).then(() => change.action === "remove" && toast("Removed. Ctrl+Z brings it back."));
  };
  return make("button", { title, ariaLabel: title, disabled, onclick }, sign);
}

/**
 * @param {Shot} shot
 * @param {number} index
 */
function rowFor(shot, index) {
  const [place, { frames }] = [{ version: state.list.version, shot: index }, shot];
  const [title, details] = wordsFor(shot).map((words) => [words].flat().filter(Boolean).join(" · "));
  const poster = make("canvas", {});
  const row = make(
    "li",
    { className: "shot", draggable: true, title: `${title}\n${details}` },
    make("div", { className: "poster" }, poster, make("b", {}, String(index + 1))),
    make("div", { className: "words" }, make("span", {}, title), make("span", {}, details)),
    make(
      "div",
      { className: "group" },
      button("↑", "Move up", { action: "move", ...place, to: index - 1 }, index === 0),
      button("↓", "Move down", { action: "move", ...place, to: index + 1 }, index + 1 === state.list.shots.length),
      button("✕", "Remove", { action: "remove", ...place }),
    ),
  );
  row.onclick = () => {
    if (!frames) return;
    seek(frames[0]);
    if (frames[1] - frames[0] > 1) play(1, frames[1] - 1);
  };
  row.ondragstart = () => (dragged = place);
  row.ondragend = () => (dragged = undefined);
  row.ondragleave = () => row.classList.remove("target");
  row.ondragover = (event) => row.classList.toggle("target", Boolean(dragged)) && event.preventDefault();
  row.ondrop = () => {
    row.classList.remove("target");
    return dragged && changeList({ action: "move", ...dragged, to: index });
  };
  return { frames, row, poster };
}

function showCurrent() {
  for (const { frames, row } of rows)
    row.classList.toggle("current", frames !== null && frames[0] <= frame && frame < frames[1]);
}

/** @param {(typeof rows)[number]} row */
async function paintPoster(row) {
  const { frames, poster } = row;
  if (!poster || !frames || !isRendered(frames[0])) return;
  row.poster = undefined;
  await loadThumbnail(frames[0]);
  const thumbnail = thumbnailOf(frames[0]);
  if (!thumbnail) return;
  Object.assign(poster, { width: thumbnail.width, height: thumbnail.height });
  contextOf(poster).drawImage(thumbnail, 0, 0);
}

const showList = whenChanged((/** @type {ShotList} */ { name, shots, error }) => {
  rows = shots.map(rowFor);
  element("shots").replaceChildren(...rows.map(({ row }) => row));
  element("list-name").textContent = name;
  element("no-shots").hidden = shots.length > 0 || Boolean(error);
  showCurrent();
});

function showRender() {
  const { render, list } = state;
  const [isRunning, start] = [render?.isDone === false, find("render", HTMLButtonElement)];
  const value = render?.progress ?? 0;
  Object.assign(find("progress", HTMLProgressElement), { hidden: !isRunning, value });
  start.textContent = isRunning ? `Stop at ${Math.floor(100 * value)}%` : "Render the list";
  start.disabled = !isRunning && !list.shots.length;
  say("rendered", render?.isDone ? (render.error ?? `Saved ${render.video}`) : "", Boolean(render?.error));
}

export const toggleRender = () => update(() => post(state.render?.isDone === false ? "cancel" : "render"));

followPlayhead(showCurrent);
watch(() => {
  showList(state.list);
  rows.forEach(paintPoster);
  showRender();
});
