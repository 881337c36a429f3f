// The timeline: what part of the take it shows, and what the mouse does on it.

import { element, make, whenChanged } from "./dom.js";
import { loadThumbnail } from "./pictures.js";
import { followPlayhead, frame, isPlaying, pause, seek } from "./player.js";
import { getBytes, state, take, watch } from "./server.js";
import { markedIn } from "./shots.js";
import { clamp, firstThat } from "./time.js";
import { HEIGHTS, LANE_HEIGHT, MARKERS_TOP, drawLanes, drawTracks, faults } from "./tracks.js";

const FEWEST_FRAMES = 12;
/** How many pixels from a marker a click still means that marker. */
const SNAP = 8;
const ZOOM_FOR_A_PIXEL = 1.003;

const all = Math.max(1, take.frames);
const tracks = element("tracks");
/** @type {import("./tracks.js").View} */
const view = { from: 0, frames: all, levels: [], marking: undefined };
const stale = { tracks: false, lanes: false };
const isLoading = { levels: false, thumbnail: false };

/** @param {number} part */
const percent = (part) => `${100 * part}%`;

/** @param {...("tracks" | "lanes")} parts */
function redraw(...parts) {
  if (!stale.tracks && !stale.lanes) requestAnimationFrame(draw);
  parts.forEach((part) => (stale[part] = true));
}

async function draw() {
  if (stale.lanes) drawLanes(view);
  const missing = drawTracks(view);
  stale.tracks = stale.lanes = false;
  if (missing === undefined || isLoading.thumbnail) return;
  isLoading.thumbnail = true;
  await loadThumbnail(missing).finally(() => (isLoading.thumbnail = false));
  redraw("tracks");
}

function placePlayhead() {
  const [left, width] = [frame - view.from, 1].map((frames) => percent(frames / view.frames));
  Object.assign(element("playhead").style, { left, width });
}

/** @param {number} from */
function scrollTo(from, frames = view.frames) {
  Object.assign(view, { from: clamp(from, 0, all - frames), frames });
  Object.assign(element("visible").style, { left: percent(view.from / all), width: percent(frames / all) });
  placePlayhead();
  redraw("tracks", "lanes");
}

/**
 * @param {number} times
 * @param {number} around The frame that stays where it is.
 */
export function zoom(times, around = frame) {
  const frames = Math.min(all, Math.max(FEWEST_FRAMES, view.frames / times));
  scrollTo(around - frames * clamp((around - view.from) / view.frames, 0, 1), frames);
}

export const showAll = () => scrollTo(0, all);

/**
 * How far across an element the mouse is, from 0 to 1.
 * @param {MouseEvent} event
 * @param {HTMLElement} target
 */
function across(event, target) {
  const { left, width } = target.getBoundingClientRect();
  return (event.clientX - left) / width;
}

/** @param {MouseEvent} event */
const placeOf = (event) => view.from + view.frames * across(event, tracks);

/**
 * The marker or fault that the mouse is on.
 * @param {MouseEvent} event
 */
function flagAt(event) {
  if (event.target !== tracks || event.offsetY < MARKERS_TOP || event.offsetY > HEIGHTS.ruler) return undefined;
  const [place, reach] = [placeOf(event), (SNAP * view.frames) / tracks.clientWidth];
  const distance = (/** @type {Flag} */ flag) => Math.abs(flag.frame - place);
  const near = [...faults(), ...take.markers].filter((flag) => distance(flag) < reach);
  return near.sort((a, b) => distance(a) - distance(b)).at(0);
}

/**
 * @param {HTMLElement} target
 * @param {(event: PointerEvent) => void} dragTo
 */
function onDrag(target, dragTo) {
  target.addEventListener("pointerdown", (event) => {
    if (event.button !== 0) return;
    target.setPointerCapture(event.pointerId);
    dragTo(event);
  });
  target.addEventListener("pointermove", (event) => target.hasPointerCapture(event.pointerId) && dragTo(event));
}

for (const target of [tracks, element("lanes")]) {
  onDrag(target, (event) => {
    if (event.type === "pointermove") pause();
    seek(flagAt(event)?.frame ?? Math.floor(clamp(placeOf(event), view.from, view.from + view.frames)));
  });
  target.addEventListener("wheel", (event) => {
    const isSideways = event.shiftKey || Math.abs(event.deltaX) > Math.abs(event.deltaY);
    // Over the lanes, the wheel alone scrolls through those.
    if (!isSideways && !event.ctrlKey && target !== tracks) return;
    event.preventDefault();
    if (isSideways) scrollTo(view.from + (view.frames * (event.deltaX || event.deltaY)) / tracks.clientWidth);
    else zoom(ZOOM_FOR_A_PIXEL ** -event.deltaY, placeOf(event));
  });
}
tracks.addEventListener("mousemove", (event) => (tracks.title = flagAt(event)?.text ?? ""));
onDrag(element("overview"), (event) => scrollTo(all * across(event, element("overview")) - view.frames / 2));

const labels = take.lanes.map(({ name }) => make("div", { title: name }, name));
element("lane-labels").append(...labels);
for (const label of labels) label.style.height = `${LANE_HEIGHT}px`;
element("lanes").parentElement?.style.setProperty("height", `${LANE_HEIGHT * labels.length}px`);
for (const [index, height] of Object.values(HEIGHTS).entries())
  /** @type {HTMLElement} */ (element("track-labels").children[index]).style.height = `${height}px`;

/** Shows the shot that is being marked, which reaches as far as the playhead. */
export function showMarking() {
  if (!view.marking && markedIn === undefined) return;
  view.marking = markedIn === undefined ? undefined : [Math.min(markedIn, frame), Math.max(markedIn, frame) + 1];
  redraw("tracks");
}

followPlayhead(() => {
  const isOutside = frame + 1 <= view.from || frame >= view.from + view.frames;
  if (isOutside) scrollTo(frame - view.frames * (isPlaying && frame > view.from ? 0.05 : 0.5));
  placePlayhead();
  showMarking();
  for (const [index, { spans }] of take.lanes.entries())
    labels[index].classList.toggle("held", spans[firstThat(spans, (span) => span[1] > frame)]?.[0] <= frame);
});

async function loadLevels() {
  if (isLoading.levels) return;
  isLoading.levels = true;
  const { isDone } = state.preview;
  const bytes = await getBytes(`levels/${view.levels.length}`).finally(() => (isLoading.levels = false));
  for (const level of new Uint8Array(bytes)) view.levels.push(level);
  redraw("tracks");
  if (state.preview.isDone && (bytes.byteLength || !isDone)) loadLevels();
}

const refresh = whenChanged(() => {
  redraw("tracks");
  loadLevels();
});
watch(() => refresh([state.preview, state.list.version]));
addEventListener("resize", () => redraw("tracks", "lanes"));
showAll();
