// The preview's pictures, by their frame. They come in clips, each of which is decoded on its own.

import { getBytes, state } from "./server.js";

export const CLIP_FRAMES = 16;
const MOST_CLIPS = 12;
const MOST_THUMBNAILS = 600;
const THUMBNAIL_HEIGHT = 108;
const HEADER_BYTES = 12;

/** @type {VideoDecoderConfig} */
const VP8 = {
  codec: "vp8",
  // A hardware decoder stalls while many of its pictures are kept.
  hardwareAcceleration: "prefer-software",
  optimizeForLatency: true,
  colorSpace: { matrix: "smpte170m", primaries: "bt709", transfer: "iec61966-2-1", fullRange: false },
};

/**
 * The pictures from the start of a frame's clip up to that frame, as far as they are rendered.
 * @param {number} last
 */
async function decode(last) {
  const bytes = await getBytes(`pictures/${last}`);
  /** @type {VideoFrame[]} */
  const pictures = [];
  // An error also fails `flush`.
  const decoder = new VideoDecoder({ output: (picture) => pictures.push(picture), error: () => {} });
  decoder.configure(VP8);
  for (let at = 0; at < bytes.byteLength; ) {
    const data = new Uint8Array(bytes, at + HEADER_BYTES, new DataView(bytes).getUint32(at, true));
    decoder.decode(new EncodedVideoChunk({ type: at ? "delta" : "key", timestamp: at, data }));
    at += HEADER_BYTES + data.length;
  }
  await decoder.flush();
  decoder.close();
  return pictures;
}

/**
 * Keeps something in a map whose oldest entry makes room for it.
 * @template T
 * @param {Map<number, T>} map
 * @param {number} key
 * @param {T} value
 * @param {number} most
 * @param {(value: T) => void} close
 */
function keep(map, key, value, most, close) {
  const replaced = map.has(key) ? key : map.size >= most ? map.keys().next().value : undefined;
  if (replaced !== undefined) {
    close(/** @type {T} */ (map.get(replaced)));
    map.delete(replaced);
  }
  map.set(key, value);
}

/** @type {Map<number, VideoFrame[]>} By their first frame. */
const clips = new Map();
/** @type {Map<number, ImageBitmap>} */
const thumbnails = new Map();
let thumbnailQueue = Promise.resolve();

/** @param {number} frame */
const startOf = (frame) => frame - (frame % CLIP_FRAMES);

/** @param {number} frame */
export const isRendered = (frame) => frame >= 0 && frame < state.preview.frames;

/**
 * A frame's picture, if it is loaded. It may be closed after the next `await`.
 * @param {number} frame
 */
export const pictureOf = (frame) => clips.get(startOf(frame))?.[frame % CLIP_FRAMES];

/** @param {number} frame */
export async function loadPicture(frame) {
  const pictures = await decode(startOf(frame) + CLIP_FRAMES - 1);
  keep(clips, startOf(frame), pictures, MOST_CLIPS, (old) => old.forEach((picture) => picture.close()));
}

/** @param {number} frame */
export const thumbnailOf = (frame) => thumbnails.get(frame);

/**
 * They load one at a time, which leaves room for the player's pictures.
 * @param {number} frame
 */
export function loadThumbnail(frame) {
  const loaded = thumbnailQueue.then(async () => {
    if (thumbnails.has(frame)) return;
    const pictures = await decode(frame);
    const picture = pictures[frame % CLIP_FRAMES];
    const resizeWidth = Math.ceil((THUMBNAIL_HEIGHT * picture.displayWidth) / picture.displayHeight);
    const size = { resizeWidth, resizeHeight: THUMBNAIL_HEIGHT };
    const thumbnail = await createImageBitmap(picture, { ...size, resizeQuality: "medium" });
    pictures.forEach((picture) => picture.close());
    keep(thumbnails, frame, thumbnail, MOST_THUMBNAILS, (old) => old.close());
  });
  thumbnailQueue = loaded.catch(() => {});
  return loaded;
}
