// Marking out the game's own work for a profile. At each `console.timeStamp`, DevTools tells the
// program how much CPU time the page's thread has had.

import { scope, wrap } from "./patch.js";

const stamp = console.timeStamp.bind(console);
const readPlain = scope.CanvasRenderingContext2D?.prototype.getImageData;
const GL_CLASSES = [WebGLRenderingContext, WebGL2RenderingContext].map((type) => {
  const { bindBuffer, bindFramebuffer, getParameter, readPixels } = /** @type {Native} */ (type.prototype);
  return { type, bindBuffer, bindFramebuffer, getParameter, readPixels };
});

/** @type {Set<WeakRef<Native>>} */
const timedContexts = new Set();
/** @type {WeakSet<object>} */
const knownContexts = new WeakSet();
let isTiming = false;

if (SETTINGS.profile) {
  for (const type of [scope.HTMLCanvasElement, OffscreenCanvas]) {
    wrap(type?.prototype, "getContext", (real) => {
      const context = real();
      if (context && !knownContexts.has(context)) {
        knownContexts.add(context);
        timedContexts.add(new WeakRef(context));
      }
      return context;
    });
  }
}

export function startTiming() {
  if (!SETTINGS.profile) return;
  isTiming = true;
  // Between these two lies only what a stamp itself costs.
  stamp("retake ready");
  stamp("retake start");
}

export function stopTiming() {
  if (isTiming) stamp("retake stop");
  isTiming = false;
}

/**
 * In a browser `finish` does not wait, and reading one pixel does.
 * @param {Native} gl
 * @param {Native} real The browser's own functions.
 */
function finishGl(gl, real) {
  const target = gl.READ_FRAMEBUFFER ?? gl.FRAMEBUFFER;
  const framebuffer = real.getParameter.call(gl, gl.READ_FRAMEBUFFER_BINDING ?? gl.FRAMEBUFFER_BINDING);
  const buffer = gl.PIXEL_PACK_BUFFER && real.getParameter.call(gl, gl.PIXEL_PACK_BUFFER_BINDING);
  real.bindFramebuffer.call(gl, target, null);
  if (buffer) real.bindBuffer.call(gl, gl.PIXEL_PACK_BUFFER, null);
  real.readPixels.call(gl, 0, 0, 1, 1, gl.RGBA, gl.UNSIGNED_BYTE, new Uint8Array(4));
  if (buffer) real.bindBuffer.call(gl, gl.PIXEL_PACK_BUFFER, buffer);
  real.bindFramebuffer.call(gl, target, framebuffer);
  stamp("retake gpu");
}

/** Has the browser do the layout and the drawing that it puts off, so that they count in this frame. */
export function finishDrawing() {
  if (!SETTINGS.profile) return;
  const contexts = [...timedContexts].flatMap((it) => it.deref() ?? (timedContexts.delete(it), []));
  const shown = contexts.filter((it) => it instanceof CanvasRenderingContext2D && it.canvas.isConnected);
  startTiming();
  document.documentElement.getBoundingClientRect();
  for (const context of shown) {
    try {
      readPlain.call(context, 0, 0, 1, 1);
    } catch {
      // A canvas with another site's picture on it cannot be read.
    }
  }
  stopTiming();
  for (const real of GL_CLASSES) contexts.filter((it) => it instanceof real.type).forEach((gl) => finishGl(gl, real));
}
