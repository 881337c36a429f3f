// Web Audio. Each of the game's contexts is an offline one, which is rendered a frame at a time.
//
// It renders in blocks. The block in which a frame ends may yet get a sound from the next frame, so a
// frame's samples are complete only after that one.

import { clock } from "./clock.js";
import { heard } from "./hash.js";
import { notice } from "./notices.js";
import { scope, wrap } from "./patch.js";
import { held, soon } from "./tasks.js";
import { hearWorklets } from "./worklets.js";

const BLOCK = 128;
/** The most that is rendered at once, which is what an analyser remembers. */
const STRETCH = 16384;
const USUAL_RATE = 48000;
/** How long an echo may outlast its source, in milliseconds. */
const LONGEST_TAIL = 10_000;

export const RealAudioContext = AudioContext;
export const decodeSound = BaseAudioContext.prototype.decodeAudioData;
const { startRendering, suspend: suspendAt, resume: renderOn } = OfflineAudioContext.prototype;

/** @type {Set<SteppedContext>} */
const contexts = new Set();
let contextsMade = 0;

/**
 * An offline context has a fixed length in samples, for which it keeps addresses until the page ends.
 * The browser fills those with 4 bytes a sample as it renders, and nothing can give them back.
 */
function nextLength() {
  return ++contextsMade <= 3 ? 520e6 : contextsMade <= 20 ? 58e6 : 1.5e6;
}

export class SteppedContext extends OfflineAudioContext {
  /** The sample at which this frame begins. The first block is unreliable, so it is left unused. */
  #position = BLOCK;
  #rendered = 0;
  /** @type {Float32Array[]} Left and right, from the sample `#kept` up to `#rendered`. */
  #channels = [new Float32Array(), new Float32Array()];
  #kept = 0;
  /** How many samples the last frame had, if this was running in it. */
  #owed = 0;
  /** @type {AudioContextState} */
  #state = "running";
  #output = new GainNode(this, { channelCount: 2, channelCountMode: "explicit" });
  #taps = [0, 1].map(() => new AnalyserNode(this, { fftSize: STRETCH }));

  /** @param {AudioContextOptions} [options] */
  constructor(options) {
    super(1, nextLength(), options?.sampleRate ?? USUAL_RATE);
    const splitter = new ChannelSplitterNode(this, { numberOfOutputs: 2 });
    this.#output.connect(splitter);
    this.#taps.forEach((tap, side) => splitter.connect(tap, side));
    Object.assign(this.#output, { maxChannelCount: 2 });
    Object.assign(this, { baseLatency: 0, outputLatency: 0 });
    this.addEventListener("statechange", (event) => event.isTrusted && event.stopImmediatePropagation());
    contexts.add(this);
    soon(() => this.dispatchEvent(new Event("statechange")));
  }

  /** @returns {Native} */
  get destination() {
    return this.#output;
  }

  get currentTime() {
    return this.#position / this.sampleRate;
  }

  get state() {
    return this.#state;
  }

  getOutputTimestamp() {
    return { contextTime: this.currentTime, performanceTime: performance.now() };
  }

  createMediaStreamDestination() {
    return Object.assign(new GainNode(this), { stream: new MediaStream() });
  }

  resume() {
    return this.#become("running");
  }

  suspend() {
    return this.#become("suspended");
  }

  close() {
    return this.#become("closed");
  }

  /** @param {AudioContextState} state */
  #become(state) {
    if (this.#state !== state && this.#state !== "closed") {
      this.#state = state;
      soon(() => this.dispatchEvent(new Event("statechange")));
    }
    return held(Promise.resolve());
  }

  /**
   * Renders a frame of so many samples, and gives the sound of the frame before it.
   * @param {number} count
   */
  async retakeFrame(count) {
    const [start, owed] = [this.#position, this.#owed];
    if (start + count + STRETCH > this.length) {
      notice("other", `an AudioContext falls silent after ${Math.round(this.currentTime)} s, which is its limit`);
      this.#state = "closed";
    }
    this.#owed = this.#state === "running" ? count : 0;
    this.#position += this.#owed;
    const end = Math.max(Math.floor(this.#position / BLOCK), Math.ceil(start / BLOCK)) * BLOCK;
    while (this.#rendered < end) await this.#render(Math.min(end - this.#rendered, STRETCH));
    await hearWorklets(this);
    const cut = start - this.#kept;
    const sound = this.#channels.map((samples) => samples.subarray(cut - owed, cut));
    [this.#channels, this.#kept] = [this.#channels.map((samples) => samples.subarray(cut)), start];
    if (this.#state === "closed") contexts.delete(this);
    return sound;
  }

  /** @param {number} count */
  async #render(count) {
    // The time is rounded up to a block.
    const suspension = suspendAt.call(this, (this.#rendered + count - BLOCK / 2) / this.sampleRate);
    // It fails to start if there is no room for it.
    const failure = this.#rendered ? renderOn.call(this) : startRendering.call(this);
    await Promise.race([suspension, failure.then(() => suspension)]);
    this.#rendered += count;
    this.#channels = this.#channels.map((before, side) => {
      const samples = new Float32Array(before.length + count);
      this.#taps[side].getFloatTimeDomainData(lastStretch);
      samples.set(before);
      samples.set(lastStretch.subarray(STRETCH - count), before.length);
      return samples;
    });
  }
}

const lastStretch = new Float32Array(STRETCH);

/** @type {{rate: number, count: number} | undefined} Of the last frame, if it had sound. */
let owedSound;

/**
 * The sample on which a frame starts: the nearest, with halves going up.
 * @param {number} frame
 * @param {Step} step
 * @param {number} sampleRate
 */
function sampleOf(frame, { rate }, sampleRate) {
  const [frames, seconds = 1n] = rate.split("/").map(BigInt);
  return Number((2n * BigInt(frame) * BigInt(sampleRate) * seconds + frames) / (2n * frames));
}

export function owesSound() {
  return owedSound !== undefined;
}

/**
 * Renders a frame, and gives the one before it, left and right in turn. With no step it gives only that.
 * @param {Step} [step]
 */
export async function renderSound(step) {
  /** @param {number} rate */
  const countAt = (rate) => (step ? sampleOf(step.frame + 1, step, rate) - sampleOf(step.frame, step, rate) : 0);
  const owed = owedSound;
  const rate = step && [...contexts].findLast((context) => context.state !== "closed")?.sampleRate;
  owedSound = rate ? { rate, count: countAt(rate) } : undefined;
  const samples = new Float32Array(2 * (owed?.count ?? 0));
  for (const context of [...contexts]) {
    const channels = await context.retakeFrame(countAt(context.sampleRate));
    channels.forEach((channel, side) => mixInto(samples, channel, side));
  }
  return owed && { rate: owed.rate, samples };
}

/**
 * A context at another rate than the newest is stretched to fit.
 * @param {Float32Array} samples
 * @param {Float32Array} channel
 * @param {number} side
 */
function mixInto(samples, channel, side) {
  const count = channel.length && samples.length / 2;
  for (let at = 0; at < count; at++) {
    const place = (at * channel.length) / count;
    const before = channel[Math.floor(place)];
    samples[2 * at + side] += before + ((channel[Math.ceil(place)] ?? before) - before) * (place % 1);
  }
}

/** @type {{source: EventTarget | null, endedAt: number}[]} */
const ringing = [];

/**
 * A source may be all that holds the effects behind it, and collecting those would cut off their echo.
 * @param {Event} ending
 */
function keepForTail({ target }) {
  while (ringing.length > 0 && ringing[0].endedAt + LONGEST_TAIL < clock.now) ringing.shift();
  ringing.push({ source: target, endedAt: clock.now });
}

scope.AudioContext = SteppedContext;
for (const { prototype } of [AudioScheduledSourceNode, AudioBufferSourceNode]) {
  for (const name of ["start", "stop"].filter((name) => Object.hasOwn(prototype, name))) {
    wrap(prototype, name, (real, args, node) => {
      if (node.context instanceof SteppedContext) {
        args[0] = Math.max(args[0] || 0, node.context.currentTime);
        [name, ...args, node.buffer?.length].forEach((value) => heard.value(value));
        node.addEventListener("ended", keepForTail);
      }
      real();
    });
  }
}
wrap(OfflineAudioContext.prototype, "startRendering", (real) => held(real()));
wrap(BaseAudioContext.prototype, "decodeAudioData", (real, args) => {
  const [onDecoded, onError] = args.splice(1);
  const decoded = held(real());
  if (onDecoded || onError) decoded.then(onDecoded, onError ?? (() => {}));
  return decoded;
});
