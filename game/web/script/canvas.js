// Making a canvas's context, hashing what is drawn in 2D, and noting what reads a canvas.

import { DrawingBuffer, buffers, noteRead } from "./drawing-buffer.js";
import { drawn } from "./hash.js";
import { afterSetting, scope, wrap } from "./patch.js";

const PLAIN_CALLS =
  "arc arcTo bezierCurveTo clearRect clip drawImage ellipse fill fillRect fillText lineTo moveTo putImageData " +
  "quadraticCurveTo rect restore rotate roundRect scale setTransform stroke strokeRect strokeText transform translate";
const PLAIN_STYLES = "fillStyle filter font globalAlpha globalCompositeOperation lineWidth strokeStyle textAlign";

/** @type {WeakSet<object>} Those that the page itself draws on, in 2D or with WebGL. */
export const plainCanvases = new WeakSet();
/** @type {WeakMap<object, number>} */
const imageNumbers = new WeakMap();
let images = 0;

for (const { prototype } of [CanvasRenderingContext2D, OffscreenCanvasRenderingContext2D]) {
  PLAIN_CALLS.split(" ").forEach((name, number) => {
    wrap(prototype, name, (real, args) => {
      drawn.word(number);
      for (const value of args) drawn.value(value);
      if (name === "putImageData") drawn.items(args[0].data);
      if (name === "drawImage" && args[0]) {
        noteRead(args[0]);
        if (!imageNumbers.has(args[0])) imageNumbers.set(args[0], images++);
        drawn.value(imageNumbers.get(args[0]));
      }
      return real();
    });
  });
  wrap(prototype, "createPattern", (real, [source]) => [noteRead(source), real()][1]);
  afterSetting(prototype, PLAIN_STYLES, (_, value) => drawn.value(value));
}

wrap(scope, "createImageBitmap", (real, [source]) => [noteRead(source), real()][1]);
for (const { prototype } of [HTMLCanvasElement, OffscreenCanvas]) {
  wrap(prototype, "convertToBlob toBlob toDataURL transferToImageBitmap", (real, _, canvas) => {
    noteRead(canvas);
    return real();
  });
  wrap(prototype, "getContext", (real, args, canvas) => {
    const [kind, options] = args;
    const isGl = /webgl/.test(kind);
    const preserveDrawingBuffer = canvas instanceof HTMLCanvasElement || options?.preserveDrawingBuffer;
    // A game may refuse a software renderer, or take another way with one.
    if (isGl) args[1] = { ...options, failIfMajorPerformanceCaveat: false, preserveDrawingBuffer };
    const context = real();
    if (context && (isGl || kind === "2d")) plainCanvases.add(canvas);
    if (context && isGl && !buffers.has(canvas))
      buffers.set(canvas, new DrawingBuffer(context, Boolean(options?.preserveDrawingBuffer)));
    return context;
  });
}
