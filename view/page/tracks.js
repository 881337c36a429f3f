// Drawing the timeline's tracks and lanes.

import { contextOf, find } from "./dom.js";
import { isRendered, thumbnailOf } from "./pictures.js";
import { state, take } from "./server.js";
import { clamp, firstThat, timeOf } from "./time.js";

/**
 * What is to be shown.
 * @typedef {object} View
 * @property {number} from The frame at the left edge.
 * @property {number} frames How many there are from edge to edge.
 * @property {number[]} levels The sound's, for each frame, up to 255.
 * @property {Span | undefined} marking The shot that has its In, and not yet its Out.
 */

/** The heights of the tracks, from the top. */
export const HEIGHTS = { ruler: 40, shots: 22, pictures: 54, sound: 34 };
export const LANE_HEIGHT = 18;
/** The ruler's upper half has the times, and its lower one the markers. */
export const MARKERS_TOP = 20;
const LABELS_APART = 84;
const SECONDS_APART = [1, 2, 5, 10, 15, 30, 60, 120, 300, 600, 900, 1800, 3600];
const NARROWEST_THUMBNAIL = 64;

const style = getComputedStyle(document.documentElement);
/** @param {string} name */
const colour = (name) => style.getPropertyValue(`--${name}`);

/** A canvas that is cleared and sharp, and on which x is found from a frame. */
class Strip {
  /**
   * @param {string} id
   * @param {View} view
   */
  constructor(id, view) {
    const canvas = find(id, HTMLCanvasElement);
    this.view = view;
    this.width = canvas.clientWidth;
    this.pen = contextOf(canvas);
    [canvas.width, canvas.height] = [this.width * devicePixelRatio, canvas.clientHeight * devicePixelRatio];
    this.pen.scale(devicePixelRatio, devicePixelRatio);
    Object.assign(this.pen, { font: `11px ${style.fontFamily}`, textBaseline: "middle" });
    /** Pixels for a frame. */
    this.scale = this.width / view.frames;
    this.end = Math.min(take.frames, view.from + view.frames);
  }

  /** @param {number} frame */
  x(frame) {
    return Math.round(clamp((frame - this.view.from) * this.scale, -this.width, 2 * this.width));
  }

  /**
   * @param {Span} span
   * @param {number} top
   * @param {number} height
   * @param {string} ink
   */
  bar([from, to], top, height, ink) {
    this.pen.fillStyle = ink;
    this.pen.fillRect(this.x(from), top, Math.max(1, this.x(to) - this.x(from)), height);
  }

  /**
   * Writes as much as there is room for.
   * @param {string} text
   * @param {number} x
   * @param {number} y
   * @param {string} ink
   */
  write(text, x, y, ink, room = this.width) {
    if (room < 8) return;
    this.pen.save();
    this.pen.beginPath();
    this.pen.rect(x, y - 10, room, 20);
    this.pen.clip();
    this.pen.fillStyle = ink;
    this.pen.fillText(text, x, y);
    this.pen.restore();
  }
}

/** @param {Strip} strip */
function drawRuler(strip) {
  const least = LABELS_APART / strip.scale;
  const inFrames = [1, 2, 5, 10, 20].find((it) => it >= least && it < take.fps / 2);
  const seconds = SECONDS_APART.find((it) => it * take.fps >= least) ?? 3600 * Math.ceil(least / take.fps / 3600);
  const apart = inFrames ?? seconds * take.fps;
  for (let tick = Math.floor(strip.view.from / apart); tick * apart < strip.end; tick++) {
    const frame = tick * apart;
    strip.bar([frame, frame], 4, 13, colour("line"));
    strip.write(inFrames ? String(frame) : timeOf(frame, 0), strip.x(frame) + 5, 11, colour("faint"));
  }
}

/**
 * @param {Strip} strip
 * @param {Flag[]} flags In order.
 * @param {string} ink
 * @param {number} height
 */
function drawFlags(strip, flags, ink, height) {
  for (const [index, { frame, text }] of flags.entries()) {
    const [x, next] = [strip.x(frame), flags[index + 1] ? strip.x(flags[index + 1].frame) : Infinity];
    if (x <= -strip.width || x > strip.width || x === next) continue;
    const width = Math.min(strip.pen.measureText(text).width + 10, next - x - 2);
    // At the right edge it points the other way.
    const left = x + width > strip.width && next === Infinity ? Math.min(x, strip.width - 2) - width : x;
    strip.pen.fillStyle = ink;
    strip.pen.fillRect(Math.min(x, strip.width - 2), MARKERS_TOP, 1.5, height - MARKERS_TOP);
    strip.pen.fillRect(left, MARKERS_TOP, Math.max(width, 0), 16);
    strip.write(text, left + 5, MARKERS_TOP + 8.5, colour("ground"), width - 7);
  }
}

/**
 * @param {Strip} strip
 * @param {number} top
 */
function drawShots(strip, top) {
  for (const [index, { frames, text }] of state.list.shots.entries()) {
    if (!frames) continue;
    const [left, right] = [Math.max(0, strip.x(frames[0])), strip.x(frames[1])];
    strip.bar(frames, top + 2, HEIGHTS.shots - 5, colour("accent"));
    strip.bar([frames[0], frames[0]], top + 2, HEIGHTS.shots - 5, colour("ground"));
    strip.write(`${index + 1}  ${text}`, left + 5, top + HEIGHTS.shots / 2, colour("ground"), right - left - 7);
  }
  if (strip.view.marking) strip.bar(strip.view.marking, top + 2, HEIGHTS.shots - 5, `${colour("accent")}80`);
}

/**
 * Each shows the first frame of its place. They are a power of two apart, so that most begin a clip.
 * @param {Strip} strip
 * @param {number} top
 * @returns {number | undefined} A frame whose thumbnail is still to be loaded.
 */
function drawThumbnails(strip, top) {
  const apart = 2 ** Math.max(0, Math.ceil(Math.log2(NARROWEST_THUMBNAIL / strip.scale)));
  const height = HEIGHTS.pictures;
  let missing;
  for (let frame = Math.floor(strip.view.from / apart) * apart; frame < strip.end; frame += apart) {
    if (!isRendered(frame)) break;
    const [thumbnail, left] = [thumbnailOf(frame), strip.x(frame)];
    const width = strip.x(Math.min(frame + apart, state.preview.frames)) - left - 1;
    if (!thumbnail) {
      missing ??= frame;
      strip.bar([frame, Math.min(frame + apart, state.preview.frames)], top, height, colour("raised"));
    } else if (width > 0) {
      const scale = Math.min(thumbnail.width / width, thumbnail.height / height);
      const [x, y] = [(thumbnail.width - width * scale) / 2, (thumbnail.height - height * scale) / 2];
      strip.pen.drawImage(thumbnail, x, y, width * scale, height * scale, left, top, width, height);
    }
  }
  return missing;
}

/**
 * @param {Strip} strip
 * @param {number} top
 */
function drawLevels(strip, top) {
  const { from, levels } = strip.view;
  strip.pen.fillStyle = colour("sound");
  for (let x = 0; x < strip.width; x++) {
    const first = Math.floor(from + x / strip.scale);
    if (first >= levels.length) break;
    let peak = levels[first];
    const end = Math.min(levels.length, Math.floor(from + (x + 1) / strip.scale));
    for (let frame = first; frame < end; frame++) peak = Math.max(peak, levels[frame]);
    const height = Math.max(1, (peak / 255) * (HEIGHTS.sound - 4));
    strip.pen.fillRect(x, top + (HEIGHTS.sound - height) / 2, 1, height);
  }
}

/** Where the game crashed or went astray, in order. */
export const faults = () =>
  [...take.faults, ...(state.preview.desync ? [state.preview.desync] : [])].sort((a, b) => a.frame - b.frame);

/**
 * @param {View} view
 * @returns {number | undefined} A frame whose thumbnail is still to be loaded.
 */
export function drawTracks(view) {
  const strip = new Strip("tracks", view);
  const { ruler, shots, pictures, sound } = HEIGHTS;
  drawRuler(strip);
  const missing = drawThumbnails(strip, ruler + shots);
  drawLevels(strip, ruler + shots + pictures);
  drawFlags(strip, take.markers, colour("marker"), ruler + shots);
  drawShots(strip, ruler);
  const briefly = faults().map(({ frame, text }) => ({ frame, text: text.split(":")[0] }));
  drawFlags(strip, briefly, colour("fault"), ruler + shots + pictures + sound);
  return missing;
}

/** @param {View} view */
export function drawLanes(view) {
  const strip = new Strip("lanes", view);
  const [stripe, ink] = [colour("panel"), colour("input")];
  for (const [index, { spans }] of take.lanes.entries()) {
    const top = index * LANE_HEIGHT;
    strip.bar([view.from, view.from + view.frames], top, 1, stripe);
    let drawnTo = -Infinity;
    for (let at = firstThat(spans, (span) => span[1] > view.from); spans[at]?.[0] < strip.end; at++) {
      const right = strip.x(spans[at][1]);
      if (right > drawnTo) strip.bar(spans[at], top + 5, LANE_HEIGHT - 9, ink);
      drawnTo = right;
    }
  }
}
