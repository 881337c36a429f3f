// What a WebGL canvas shows. The browser would wipe it after each time that it paints, which is in real
// time and may be in the middle of a frame. So it is told to keep it, and this wipes it between frames.

import { notice } from "./notices.js";
import { wrap } from "./patch.js";
import { Surface, WHOLE, drawing, lacking } from "./surfaces.js";

/** The settings that bear on `clear`, each with the arguments that it starts with. */
const CLEAR_SETTINGS = Object.entries({
  clearColor: [0, 0, 0, 0],
  clearDepth: [1],
  clearStencil: [0],
  colorMask: [true, true, true, true],
  depthMask: [true],
  stencilMask: [-1],
});

export const GL_PROTOTYPES = [WebGLRenderingContext.prototype, WebGL2RenderingContext.prototype];

export const { COLOR_BUFFER_BIT: COLOUR, DEPTH_BUFFER_BIT: DEPTH, STENCIL_BUFFER_BIT: STENCIL } = WebGLRenderingContext;
export const BITS = [COLOUR, DEPTH, STENCIL];

/** @type {WeakMap<object, DrawingBuffer>} That of each canvas. */
export const buffers = new WeakMap();
/** @type {Set<DrawingBuffer>} Those that this frame has drawn on. */
const drawnOn = new Set();
/** The browser's own functions, for each kind of context. */
const realCalls = new Map(GL_PROTOTYPES.map((it) => [it, Object.getOwnPropertyDescriptors(it)]));

export class DrawingBuffer {
  /** @type {Map<string, unknown[]>} The game's last arguments for each call that is followed. */
  settings = new Map();
  /** @type {Map<number, WebGLTexture>} Those that are bound, by their target and unit. */
  textures = new Map();
  surfaces = BITS.map((bit) => new Surface(bit, bit === COLOUR));
  /** Whether it holds the picture of an earlier frame, which the next drawing replaces. */
  #isSpent = false;
  #gl;
  #real;

  /**
   * @param {Native} gl
   * @param {boolean} isPreserved Whether the game has asked for that.
   */
  constructor(gl, isPreserved) {
    this.#gl = gl;
    this.#real = realCalls.get(Object.getPrototypeOf(gl));
    this.isPreserved = isPreserved;
  }

  /** Notes that this frame draws on it, or would. */
  beginFrame() {
    if (this.#isSpent && !drawnOn.has(this)) this.surfaces.forEach((it) => it.wipe(WHOLE));
    drawnOn.add(this);
  }

  endFrame() {
    this.#isSpent = !this.isPreserved && Boolean(this.#gl.canvas.isConnected);
  }

  /** @param {number} bit Of a kind of surface. Says whether the game keeps drawing from a part of each pixel. */
  masks(bit) {
    if (bit === STENCIL) return (Number(this.settings.get("stencilMask") ?? -1) & 255) !== 255;
    return this.settings.get(bit === DEPTH ? "depthMask" : "colorMask")?.some((writes) => !writes);
  }

  wipeIfSpent() {
    if (!this.#isSpent) return;
    const gl = this.#gl;
    const hindrances = [gl.SCISSOR_TEST, gl.RASTERIZER_DISCARD].filter((it) => it && gl.isEnabled(it));
    const changed = CLEAR_SETTINGS.filter(([name]) => this.settings.has(name));
    hindrances.forEach((it) => gl.disable(it));
    changed.forEach(([name, plain]) => this.#set(name, plain));
    this.#call("clear", COLOUR | DEPTH | STENCIL);
    changed.forEach(([name]) => this.#set(name, this.settings.get(name) ?? []));
    hindrances.forEach((it) => gl.enable(it));
    this.#isSpent = false;
  }

  /**
   * @param {string} name
   * @param {unknown[]} args
   */
  #set(name, args) {
    // Only the front's mask counts in clearing, and the back may have another.
    if (name === "stencilMask") this.#call("stencilMaskSeparate", this.#gl.FRONT, ...args);
    else this.#call(name, ...args);
  }

  /**
   * @param {string} name
   * @param {unknown[]} args
   */
  #call(name, ...args) {
    return this.#real?.[name].value.apply(this.#gl, args);
  }
}

/** @param {Native} source Anything that has pixels. */
export function noteRead(source) {
  if (!buffers.has(source) || drawing.isLoading) return;
  drawing.readsBack = true;
  if (lacking.size > 0) notice("undrawn", "undrawn");
}

export function endDrawing() {
  drawnOn.forEach((buffer) => buffer.endFrame());
  drawnOn.clear();
}

for (const prototype of GL_PROTOTYPES) {
  for (const name of ["activeTexture", "scissor", "viewport", ...CLEAR_SETTINGS.map(([name]) => name)]) {
    wrap(prototype, name, (real, args, gl) => [real(), buffers.get(gl.canvas)?.settings.set(name, args)][0]);
  }
  wrap(prototype, "stencilMaskSeparate", (real, [face, mask], gl) => {
    if (face !== gl.BACK) buffers.get(gl.canvas)?.settings.set("stencilMask", [mask]);
    return real();
  });
  wrap(prototype, "getContextAttributes", (real, _, gl) => {
    const attributes = real();
    return attributes && { ...attributes, preserveDrawingBuffer: buffers.get(gl.canvas)?.isPreserved };
  });
}
