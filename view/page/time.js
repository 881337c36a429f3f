// Frames as times.

import { take } from "./server.js";

/**
 * @param {number} value
 * @param {number} least
 * @param {number} most
 */
export const clamp = (value, least, most) => Math.max(least, Math.min(most, value));

/**
 * As in 1:05.250, or 1:00:05.250.
 * @param {number} frame
 */
export function timeOf(frame, decimals = 3) {
  const parts = 10 ** decimals;
  const seconds = Math.round((frame / take.fps) * parts) / parts;
  const [hours, minutes] = [Math.floor(seconds / 3600), Math.floor(seconds / 60) % 60];
  const start = hours ? `${hours}:${String(minutes).padStart(2, "0")}` : minutes;
  return `${start}:${(seconds % 60).toFixed(decimals).padStart(decimals ? decimals + 3 : 2, "0")}`;
}

/**
 * The place of the first item that passes a test, which all later ones pass too.
 * @template T
 * @param {T[]} items
 * @param {(item: T) => boolean} passes
 */
export function firstThat(items, passes) {
  let [low, high] = [0, items.length];
  while (low < high) {
    const middle = (low + high) >> 1;
    if (passes(items[middle])) high = middle;
    else low = middle + 1;
  }
  return low;
}
