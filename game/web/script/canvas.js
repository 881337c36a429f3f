// Hashing what is drawn on a canvas, and leaving out what nobody would see.

import { drawn } from "./hash.js";
import { notice } from "./notices.js";
import { afterSetting, scope, wrap } from "./patch.js";

const PLAIN_CALLS =
  "arc arcTo bezierCurveTo clearRect clip drawImage ellipse fill fillRect fillText lineTo moveTo putImageData " +
  "quadraticCurveTo rect restore rotate roundRect scale setTransform stroke strokeRect strokeText transform translate";
const PLAIN_STYLES = "fillStyle filter font globalAlpha globalCompositeOperation lineWidth strokeStyle textAlign";
const GL_DRAWS = /^(blitFramebuffer|clear|draw(Arrays|Elements|RangeElements)(Instanced)?)$/;
/** Whole numbers in uniforms are mostly texture units, which differ from card to card. */
const GL_VALUES = /^(clearColor|viewport|scissor|buffer(Sub)?Data|(uniform|vertexAttrib)(Matrix.*|\dfv?))$/;

/** Engines batch their drawing by these limits, so every card is said to have the same. */
const GL_LIMITS = Object.entries({
  MAX_COMBINED_TEXTURE_IMAGE_UNITS: 32,
  MAX_CUBE_MAP_TEXTURE_SIZE: 8192,
  MAX_FRAGMENT_UNIFORM_VECTORS: 1024,
  MAX_RENDERBUFFER_SIZE: 8192,
  MAX_SAMPLES: 4,
  MAX_TEXTURE_IMAGE_UNITS: 16,
  MAX_TEXTURE_SIZE: 8192,
  MAX_UNIFORM_BLOCK_SIZE: 65536,
  MAX_VERTEX_ATTRIBS: 16,
  MAX_VERTEX_TEXTURE_IMAGE_UNITS: 16,
  MAX_VERTEX_UNIFORM_VECTORS: 1024,
}).map(([name, most]) => [scope.WebGL2RenderingContext[name], most]);
/** These tell of the card, or of real time. */
const HIDDEN_EXTENSIONS = /debug_renderer_info|timer_query|parallel_shader_compile|multi_draw/;

export const drawing = { mayLeaveOut: false, readsBack: false };

/** @type {WeakSet<object>} Contexts that draw into a texture at the moment. */
const offScreen = new WeakSet();
/** @type {WeakSet<object>} Canvases that WebGL draws on. */
const glCanvases = new WeakSet();
/** @type {WeakSet<object>} Those of them that lack some drawing. */
const leftOut = new WeakSet();
/** @type {WeakMap<object, number>} */
const imageNumbers = new WeakMap();
let images = 0;

/** @param {Native} canvas */
function noteRead(canvas) {
  drawing.readsBack ||= glCanvases.has(canvas);
  if (leftOut.has(canvas)) notice("undrawn", "undrawn");
}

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
  afterSetting(prototype, PLAIN_STYLES, (_, value) => drawn.value(value));
}

/**
 * @param {string} name
 * @param {Native[]} args
 */
function hashValues(name, args) {
  const at = args.findIndex((value) => ArrayBuffer.isView(value) || Array.isArray(value) || value?.byteLength);
  (at < 0 ? args : args.slice(0, at)).forEach((value) => drawn.value(value));
  if (at < 0) return;
  // WebGL 2 takes a part of an array, which is often all of a WebAssembly memory.
  const [from, count] = args.slice(at + (name === "bufferData" ? 2 : 1));
  const array = "length" in args[at] ? args[at] : new Uint8Array(args[at].buffer ?? args[at]);
  drawn.items(array, from, count || undefined);
}

for (const { prototype } of [WebGLRenderingContext, WebGL2RenderingContext]) {
  for (const name of Object.keys(prototype).filter((name) => GL_VALUES.test(name))) {
    wrap(prototype, name, (real, args) => {
      hashValues(name, args);
      return real();
    });
  }
  wrap(
    prototype,
    Object.keys(prototype)
      .filter((name) => GL_DRAWS.test(name))
      .join(" "),
    (real, args, gl) => {
      for (const value of args) drawn.value(value);
      glCanvases.add(gl.canvas);
      // A texture may show in any later picture of live play.
      if (!drawing.mayLeaveOut || drawing.readsBack || (SETTINGS.live && offScreen.has(gl))) return real();
      leftOut.add(gl.canvas);
    },
  );
  wrap(prototype, "bindFramebuffer", (real, [target, framebuffer], gl) => {
    if (target !== gl.READ_FRAMEBUFFER) offScreen[framebuffer ? "add" : "delete"](gl);
    return real();
  });
  wrap(prototype, "readPixels beginQuery beginTransformFeedback", (real, _, gl) => {
    noteRead(gl.canvas);
    return real();
  });
  const limits = new Map(/** @type {[number, number][]} */ (GL_LIMITS));
  wrap(prototype, "getParameter", (real, [name]) =>
    limits.has(name) ? Math.min(real(), limits.get(name) ?? 0) : real(),
  );
  wrap(prototype, "getExtension", (real, [name]) => (HIDDEN_EXTENSIONS.test(name) ? null : real()));
  wrap(prototype, "getSupportedExtensions", (real) => {
    return real()?.filter((/** @type {string} */ name) => !HIDDEN_EXTENSIONS.test(name));
  });
}

// Whether the card has finished depends on real time, and reading from it waits anyway.
wrap(WebGL2RenderingContext.prototype, "clientWaitSync", (_, __, gl) => gl.ALREADY_SIGNALED);
wrap(WebGL2RenderingContext.prototype, "getSyncParameter", (real, [, name], gl) =>
  name === gl.SYNC_STATUS ? gl.SIGNALED : real(),
);
wrap(HTMLCanvasElement.prototype, "toDataURL toBlob", (real, _, canvas) => {
  noteRead(canvas);
  return real();
});
wrap(HTMLCanvasElement.prototype, "getContext", (real, args) => {
  // A game may refuse a software renderer, or take another way with one.
  if (args[1]?.failIfMajorPerformanceCaveat) args[1] = { ...args[1], failIfMajorPerformanceCaveat: false };
  return real();
});
