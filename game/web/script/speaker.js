// The sound of live play.

import { RealAudioContext } from "./audio.js";

/** How far ahead it is queued, in seconds, and the most that it may get ahead. */
const LEAD = 0.06;
const MOST_LEAD = 0.25;

/** @type {AudioContext | undefined} */
let speaker;
let queuedUntil = 0;

/**
 * @param {number} rate
 * @param {Float32Array} samples Left and right in turn.
 */
export function speak(rate, samples) {
  if (speaker?.sampleRate !== rate) {
    speaker?.close();
    [speaker, queuedUntil] = [new RealAudioContext({ sampleRate: rate }), 0];
  }
  const now = speaker.currentTime;
  if (!samples.length || queuedUntil > now + MOST_LEAD) return;
  const buffer = new AudioBuffer({ length: samples.length / 2, numberOfChannels: 2, sampleRate: rate });
  for (const side of [0, 1])
    buffer.copyToChannel(
      samples.filter((_, at) => at % 2 === side),
      side,
    );
  const source = new AudioBufferSourceNode(speaker, { buffer });
  source.connect(speaker.destination);
  if (queuedUntil < now) queuedUntil = Math.round((now + LEAD) * rate) / rate;
  source.start(queuedUntil);
  queuedUntil += buffer.duration;
}
