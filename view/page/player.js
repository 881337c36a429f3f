// The playhead, and the picture that goes with it.

import { contextOf, element, find, make, say } from "./dom.js";
import { CLIP_FRAMES, isRendered, loadPicture, pictureOf } from "./pictures.js";
import { state, take, watch } from "./server.js";
import { followWithSound, stopSound } from "./sound.js";
import { clamp, timeOf } from "./time.js";

const SPEEDS = [-8, -4, -2, -1, 0.1, 0.25, 0.5, 1, 2, 4, 8];
/** In milliseconds. After a longer stall, playing goes on from where it was. */
const LONGEST_STALL = 250;

const canvas = find("picture", HTMLCanvasElement);
const speeds = find("speed", HTMLSelectElement);
export const lastFrame = Math.max(0, take.frames - 1);

/** The frame at the playhead. */
export let frame = 0;
export let isPlaying = false;
/** The same with its fraction, and where playing stops by itself. */
let position = 0;
let stopAt = lastFrame;
let speed = 1;
let isMuted = false;
let isLoading = false;
let lastTick = 0;
let nextTick = 0;

/** @type {(() => void)[]} */
const followers = [];

/** @param {() => void} follower Is called now, and whenever the playhead moves. */
export function followPlayhead(follower) {
  followers.push(follower);
  follower();
}

/** @param {number} place */
function move(place) {
  position = clamp(place, 0, lastFrame);
  frame = Math.floor(position);
  element("time").textContent = timeOf(frame);
  element("frame").textContent = `frame ${frame}`;
  showPicture();
  followers.forEach((follower) => follower());
}

/** @param {number} shown */
function draw(shown) {
  const picture = pictureOf(shown);
  if (!picture || canvas.dataset.frame === String(shown)) return;
  const [width, height] = [picture.displayWidth, picture.displayHeight];
  if (canvas.width !== width || canvas.height !== height) Object.assign(canvas, { width, height });
  contextOf(canvas).drawImage(picture, 0, 0);
  canvas.dataset.frame = String(shown);
}

/** One clip loads at a time, so a fast drag skips those that it has left behind. */
async function showPicture() {
  const { isDone, error } = state.preview;
  const excuse = isDone ? (error ?? "The replay did not get this far.") : "The preview has not got here yet.";
  say("waiting", isRendered(frame) ? "" : excuse);
  draw(frame);
  const ahead = isPlaying ? [frame + Math.sign(speed) * CLIP_FRAMES] : [];
  const wanted = [frame, ...ahead].find((it) => isRendered(it) && !pictureOf(it));
  if (isLoading || wanted === undefined) return;
  isLoading = true;
  const isForNow = wanted === frame;
  await loadPicture(wanted).finally(() => (isLoading = false));
  if (isForNow && !pictureOf(frame)) draw(wanted);
  if (pictureOf(wanted)) showPicture();
}

/** @param {number} now */
function tick(now) {
  const wanted = position + (clamp(now - lastTick, 0, LONGEST_STALL) / 1000) * take.fps * speed;
  const end = Math.max(frame, Math.min(stopAt, state.preview.frames - 1));
  lastTick = now;
  move(Math.min(wanted, Math.max(end, position)));
  const isWaiting = wanted > end && end < stopAt && !state.preview.isDone;
  if (!isWaiting && (speed > 0 ? wanted > end : wanted < 0)) return pause();
  if (isWaiting || isMuted) stopSound();
  else followWithSound(position, speed);
  nextTick = requestAnimationFrame(tick);
}

/** @param {number} to */
export function seek(to) {
  stopAt = lastFrame;
  stopSound();
  move(to);
}

export function play(newSpeed = speed, until = lastFrame) {
  if (newSpeed > 0 && frame === lastFrame && until === lastFrame) seek(0);
  [speed, stopAt, isPlaying, lastTick] = [newSpeed, until, true, performance.now()];
  speeds.value = String(speed);
  element("play").classList.add("on");
  cancelAnimationFrame(nextTick);
  nextTick = requestAnimationFrame(tick);
}

export function pause() {
  cancelAnimationFrame(nextTick);
  stopSound();
  isPlaying = false;
  element("play").classList.remove("on");
}

/** A speed that was chosen from the list lasts, and one that came from J or L does not. */
let chosenSpeed = 1;

export const togglePlay = () => (isPlaying ? pause() : play(chosenSpeed));

/** @param {number} frames */
export function step(frames) {
  pause();
  seek(frame + frames);
}

/** @param {1 | -1} direction Again in the same one, it goes twice as fast. */
export function shuttle(direction) {
  const isFaster = isPlaying && speed * direction >= 1;
  play(isFaster ? clamp(2 * speed, SPEEDS[0], -SPEEDS[0]) : direction);
}

export function toggleMute() {
  isMuted = !isMuted;
  element("mute").ariaPressed = String(isMuted);
}

speeds.append(...SPEEDS.map((it) => make("option", { value: String(it), selected: it === 1 }, `${it}×`)));
speeds.addEventListener("change", () => {
  speed = chosenSpeed = Number(speeds.value);
  speeds.blur();
});
// A hidden page gets no ticks.
document.addEventListener("visibilitychange", pause);
move(0);
watch(showPicture);
