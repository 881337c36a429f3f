// `<audio>` and `<video>`. The real element never plays. Its sound is decoded and played through Web
// Audio, and a video is sought to each frame's time.

import { SteppedContext, decodeSound } from "./audio.js";
import { clock } from "./clock.js";
import { drawn } from "./hash.js";
import { notice } from "./notices.js";
import { afterMaking, afterSetting, define, scope, swallow, wrap } from "./patch.js";
import { readBody, realFetch } from "./requests.js";
import { activity, hold, soon, within } from "./tasks.js";

const MEDIA_EVENTS =
  "abort canplay canplaythrough durationchange emptied ended loadeddata loadedmetadata loadstart pause play " +
  "playing progress ratechange seeked seeking stalled suspend timeupdate volumechange waiting";
const READY_EVENTS = "loadstart durationchange loadedmetadata loadeddata progress canplay canplaythrough suspend";
/** How often a playing element tells its time, and how long a video may take to seek, in milliseconds. */
const TIME_UPDATES = 250;
const SEEK_PATIENCE = 2000;

const { pause: reallyPause, load: reallyLoad } = HTMLMediaElement.prototype;
const { requestVideoFrameCallback: awaitVideoFrame } = HTMLVideoElement.prototype;
/** @type {Native} */
const realMedia = Object.getOwnPropertyDescriptors(HTMLMediaElement.prototype);

/** @type {WeakMap<HTMLMediaElement, Playback>} */
const playbacks = new WeakMap();
/** @type {Set<Playback>} Those that are playing, or have a picture to show. */
const moving = new Set();
/** @type {Map<string, Promise<AudioBuffer | undefined>>} */
const decodedFiles = new Map();
/** @type {SteppedContext | undefined} */
let mediaContext;

/**
 * That of the first file that has one.
 * @param {string[]} addresses
 * @returns {Promise<AudioBuffer | undefined>}
 */
async function soundOf([address, ...others]) {
  if (!address) return undefined;
  const decode = async () => {
    const bytes = await readBody.call(await realFetch(address));
    return decodeSound.call(new OfflineAudioContext(1, 1, 48000), bytes);
  };
  if (!decodedFiles.has(address))
    decodedFiles.set(
      address,
      decode().catch(() => undefined),
    );
  return (await decodedFiles.get(address)) ?? soundOf(others);
}

class Playback {
  paused = true;
  /** In seconds. It is not a number until the file has loaded. */
  duration = NaN;
  /** @type {GainNode | undefined} */
  output;
  /** @type {VideoFrameRequestCallback[]} */
  frameCallbacks = [];
  #element;
  #address = "";
  /** Where it was, in seconds, at a time of the game's clock, and its speed since. */
  #mark = { position: 0, at: 0, speed: 1, loop: false };
  #loads = 0;
  #shownPosition = NaN;
  #toldAt = 0;
  /** @type {AudioBuffer | undefined} */
  #sound;
  /** @type {AudioBufferSourceNode | undefined} */
  #voice;

  /** @param {HTMLMediaElement} element */
  constructor(element) {
    this.#element = element;
    swallow(element, `${MEDIA_EVENTS} error`, () => reallyPause.call(element));
  }

  get position() {
    const { position, at, speed, loop } = this.#mark;
    if (this.paused || !this.duration) return position;
    const reached = position + ((clock.now - at) / 1000) * speed;
    return loop ? reached % this.duration : Math.min(reached, this.duration);
  }

  /** @param {string} types */
  tell(types) {
    for (const type of types.split(" ")) soon(() => this.#element.dispatchEvent(new Event(type)));
  }

  load(isForced = false) {
    const element = this.#element;
    const isPlayable = (/** @type {HTMLSourceElement} */ source) => !source.type || element.canPlayType(source.type);
    const sources = element.src ? [element] : [...element.querySelectorAll("source")].filter(isPlayable);
    const address = sources.map((source) => source.src).join(" ");
    if (address === this.#address && !isForced) return;
    const load = ++this.#loads;
    this.#address = address;
    this.#shownPosition = NaN;
    this.#sound = undefined;
    this.duration = NaN;
    this.go(0, this.paused || isForced);
    if (!address) return;
    /** @type {[AudioBuffer | undefined, number]} */
    let found = [undefined, NaN];
    const arrival = Promise.all([soundOf(sources.map((source) => source.src)), this.#videoLength()]).then(
      (both) => (found = both),
    );
    hold(arrival, () => {
      if (load !== this.#loads) return;
      this.#sound = found[0];
      this.duration = found[1] || (found[0]?.duration ?? NaN);
      if (!this.duration) return this.tell("error");
      this.tell(READY_EVENTS);
      this.go(this.#mark.position, this.paused);
      if (!this.paused) this.tell("playing");
      else if (element.autoplay) this.play();
    });
  }

  async #videoLength() {
    const video = this.#element;
    if (!(video instanceof HTMLVideoElement)) return NaN;
    video.preload = "auto";
    reallyLoad.call(video);
    const hasPicture = () => realMedia.readyState.get.call(video) >= video.HAVE_CURRENT_DATA;
    const hasFailed = () => video.error || video.networkState === video.NETWORK_NO_SOURCE;
    do await within(new Promise(() => {}), 5);
    while (!hasPicture() && !hasFailed());
    return /** @type {number} */ (realMedia.duration.get.call(video));
  }

  play() {
    this.load();
    if (!this.paused) return;
    this.go(this.position >= this.duration ? 0 : this.position, false);
    this.tell(this.duration ? "play playing" : "play");
  }

  /**
   * @param {number} position
   * @param {boolean} paused
   */
  go(position, paused) {
    const { loop, playbackRate } = this.#element;
    this.#mark = { position, at: clock.now, speed: playbackRate, loop };
    this.paused = paused;
    moving.add(this);
    this.#voice?.stop();
    this.#voice = undefined;
    if (paused || !this.#sound) return;
    if (!this.output) {
      mediaContext ??= new SteppedContext();
      this.output = new GainNode(mediaContext);
      this.output.connect(mediaContext.destination);
    }
    this.setVolume();
    this.#voice = new AudioBufferSourceNode(this.output.context, { buffer: this.#sound, loop, playbackRate });
    this.#voice.connect(this.output);
    this.#voice.start(0, position);
  }

  setVolume() {
    const { muted, volume } = this.#element;
    this.output?.gain.setValueAtTime(muted ? 0 : volume, this.output.context.currentTime);
  }

  async step() {
    const [element, position] = [this.#element, this.position];
    if (!this.paused && position >= this.duration) {
      this.go(position, true);
      this.tell("timeupdate pause ended");
    } else if (!this.paused && this.duration && clock.now >= this.#toldAt + TIME_UPDATES) {
      this.#toldAt = clock.now;
      this.tell("timeupdate");
    }
    if (this.paused) moving.delete(this);
    if (element instanceof HTMLVideoElement && this.duration) await this.#show(element, position);
  }

  /**
   * @param {HTMLVideoElement} video
   * @param {number} position
   */
  async #show(video, position) {
    if (this.#shownPosition === position) return;
    this.#shownPosition = position;
    activity.hasRun = true;
    drawn.value(position);
    const shown = new Promise((resolve) => awaitVideoFrame.call(video, resolve));
    // A time on the edge between two of its frames could round to either.
    realMedia.currentTime.set.call(video, position + 1e-3);
    await within(shown, SEEK_PATIENCE);
    const [now, width, height] = [performance.now(), video.videoWidth, video.videoHeight];
    const details = {
      mediaTime: position,
      presentationTime: now,
      expectedDisplayTime: now,
      presentedFrames: 0,
      width,
      height,
    };
    this.frameCallbacks.splice(0).forEach((callback) => soon(() => callback(now, details)));
  }
}

/** @param {HTMLMediaElement} element */
function playbackOf(element) {
  const playback = playbacks.get(element) ?? new Playback(element);
  playbacks.set(element, playback);
  return playback;
}

/** @param {Element} element One that has come into the page. */
export function noteMedia(element) {
  const media = element instanceof HTMLSourceElement ? element.parentElement : element;
  if (media instanceof HTMLMediaElement) playbackOf(media).load();
}

export async function stepMedia() {
  for (const playback of [...moving]) await playback.step();
}

const mediaPrototype = HTMLMediaElement.prototype;
swallow(window, MEDIA_EVENTS, (event) => event.target instanceof HTMLMediaElement && reallyPause.call(event.target));
afterMaking("Audio", (element) => playbackOf(element).load());
afterSetting(mediaPrototype, "src", (element) => playbackOf(element).load(true));
afterSetting(mediaPrototype, "volume muted", (element) => playbackOf(element).setVolume());
afterSetting(mediaPrototype, "loop playbackRate", (element) => {
  const playback = playbackOf(element);
  playback.go(playback.position, playback.paused);
});
wrap(mediaPrototype, "setAttribute", (real, [name], element) => {
  real();
  if (name === "src") playbackOf(element).load(true);
});
wrap(mediaPrototype, "load", (_, __, element) => playbackOf(element).load(true));
wrap(mediaPrototype, "play", (_, __, element) => {
  const playback = playbackOf(element);
  playback.play();
  if (element.srcObject) notice("other", "an element plays a MediaStream, which the video will lack");
  return new Promise((resolve, reject) => {
    const refuse = () => reject(new DOMException("The element has no supported sources.", "NotSupportedError"));
    soon(() => (playback.duration || element.srcObject ? resolve(undefined) : refuse()));
  });
});
wrap(mediaPrototype, "pause", (_, __, element) => {
  const playback = playbackOf(element);
  if (!playback.paused) playback.tell("timeupdate pause");
  playback.go(playback.position, true);
});
define(
  mediaPrototype,
  "currentTime",
  (element) => playbackOf(element).position,
  (element, position) => {
    const playback = playbackOf(element);
    playback.go(Math.max(0, Math.min(position, playback.duration || Infinity)), playback.paused);
    playback.tell("seeking timeupdate seeked");
  },
);
define(mediaPrototype, "paused", (element) => playbackOf(element).paused);
define(mediaPrototype, "duration", (element) => playbackOf(element).duration);
define(mediaPrototype, "ended", (element) => playbackOf(element).position >= playbackOf(element).duration);
define(mediaPrototype, "readyState", (element) => (playbackOf(element).duration ? element.HAVE_ENOUGH_DATA : 0));
define(mediaPrototype, "seeking", () => false);
wrap(HTMLVideoElement.prototype, "requestVideoFrameCallback", (_, [callback], video) =>
  playbackOf(video).frameCallbacks.push(callback),
);
wrap(
  HTMLVideoElement.prototype,
  "cancelVideoFrameCallback",
  (_, [id], video) => void playbackOf(video).frameCallbacks.splice(id - 1, 1),
);

/**
 * @param {BaseAudioContext} context
 * @param {{mediaElement: HTMLMediaElement}} options
 */
scope.MediaElementAudioSourceNode = function (context, { mediaElement }) {
  const playback = playbackOf(mediaElement);
  playback.output = new GainNode(context);
  playback.go(playback.position, playback.paused);
  return Object.assign(playback.output, { mediaElement });
};
define(SteppedContext.prototype, "createMediaElementSource", (context) => {
  return (/** @type {HTMLMediaElement} */ mediaElement) => new MediaElementAudioSourceNode(context, { mediaElement });
});
