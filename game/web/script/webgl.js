// Hashing what WebGL draws, and showing the game one graphics card everywhere.

import { GL_PROTOTYPES, noteRead } from "./drawing-buffer.js";
import { admits } from "./framebuffers.js";
import { drawn } from "./hash.js";
import { scope, wrap } from "./patch.js";

const GL_DRAWS = /^(blitFramebuffer|clear(Buffer.*)?|draw(Arrays|Elements|RangeElements)(Instanced)?)$/;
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

/**
 * @param {string} name
 * @param {() => unknown} real
 * @param {number[]} args
 * @param {Native} gl
 */
function draw(name, real, args, gl) {
  for (const value of args) drawn.value(value);
  if (admits(gl, name, args)) real();
}

/** @type {WeakSet<object>} */
const wrappedExtensions = new WeakSet();

for (const prototype of GL_PROTOTYPES) {
  for (const name of Object.keys(prototype)) {
    if (GL_DRAWS.test(name)) wrap(prototype, name, (real, args, gl) => draw(name, real, args, gl));
    if (GL_VALUES.test(name)) wrap(prototype, name, (real, args) => [hashValues(name, args), real()][1]);
  }
  wrap(prototype, "readPixels beginQuery beginTransformFeedback", (real, _, gl) => [noteRead(gl.canvas), real()][1]);
  wrap(prototype, "texImage2D texImage3D texSubImage2D texSubImage3D", (real, args) => {
    noteRead(args.at(-1));
    return real();
  });
  const limits = new Map(/** @type {[number, number][]} */ (GL_LIMITS));
  wrap(prototype, "getParameter", (real, [name]) =>
    limits.has(name) ? Math.min(real(), limits.get(name) ?? 0) : real(),
  );
  wrap(prototype, "getExtension", (real, [name], gl) => {
    const extension = HIDDEN_EXTENSIONS.test(name) ? null : real();
    if (extension && !wrappedExtensions.has(extension)) {
      wrappedExtensions.add(extension);
      wrap(extension, "drawArraysInstancedANGLE drawElementsInstancedANGLE", (real, args) =>
        draw("drawInstanced", real, args, gl),
      );
    }
    return extension;
  });
  wrap(prototype, "getSupportedExtensions", (real) => {
    return real()?.filter((/** @type {string} */ name) => !HIDDEN_EXTENSIONS.test(name));
  });
}

// Whether the card has finished depends on real time, and reading from it waits anyway.
wrap(WebGL2RenderingContext.prototype, "clientWaitSync", (_, __, gl) => gl.ALREADY_SIGNALED);
wrap(WebGL2RenderingContext.prototype, "getSyncParameter", (real, [, name], gl) =>
  name === gl.SYNC_STATUS ? gl.SIGNALED : real(),
);
