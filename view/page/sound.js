// The preview's sound, which follows the playhead a second at a time.

import { getBytes, state, take } from "./server.js";

const SAMPLE_RATE = 24000;
/** Faster than this, sound tells nothing. */
const FASTEST = 4;
/** In seconds: how far ahead it is queued, and how far it may stray from the picture. */
const LEAD = 0.4;
const MOST_DRIFT = 0.08;

/** @type {AudioContext | undefined} */
let context;
/**
 * One stretch of playing. `origin` is when the take's start would have been heard.
 * @type {{ output: GainNode, speed: number, origin: number, next: number, isLoading: boolean } | undefined}
 */
let run;

export function stopSound() {
  run?.output.disconnect();
  run = undefined;
}

/**
 * Call it for each picture while playing.
 * @param {number} frame
 * @param {number} speed
 */
export function followWithSound(frame, speed) {
  if (speed <= 0 || speed > FASTEST) return stopSound();
  context ??= new AudioContext({ sampleRate: SAMPLE_RATE });
  if (context.state !== "running") return void context.resume();
  const seconds = frame / take.fps;
  // On a whole sample, so that one second joins the next with no click.
  const origin = Math.round((context.currentTime - seconds / speed) * SAMPLE_RATE) / SAMPLE_RATE;
  if (run?.speed !== speed || Math.abs(run.origin - origin) > MOST_DRIFT) {
    stopSound();
    run = { output: new GainNode(context), speed, origin, next: Math.floor(seconds), isLoading: false };
    run.output.connect(context.destination);
  }
  if (!run.isLoading && run.next < seconds + LEAD * speed) queueNext(context, run);
}

/**
 * @param {AudioContext} context
 * @param {NonNullable<typeof run>} run
 */
async function queueNext(context, run) {
  // The mixer is a little behind the pictures.
  if (!state.preview.isDone && (run.next + 1 + LEAD) * take.fps > state.preview.frames) return;
  run.isLoading = true;
  const second = run.next++;
  const bytes = await getBytes(`sound/${second}`);
  run.isLoading = false;
  const length = Math.floor(bytes.byteLength / 4);
  if (!length) return;
  const [samples, buffer] = [new Int16Array(bytes, 0, 2 * length), context.createBuffer(2, length, SAMPLE_RATE)];
  for (const side of [0, 1])
    buffer.getChannelData(side).set(Float32Array.from({ length }, (_, at) => samples[2 * at + side] / 0x8000));
  const source = new AudioBufferSourceNode(context, { buffer, playbackRate: run.speed });
  const due = run.origin + second / run.speed;
  const start = Math.max(due, context.currentTime);
  source.connect(run.output);
  source.start(start, (start - due) * run.speed);
}
