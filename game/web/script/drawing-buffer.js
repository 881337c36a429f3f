// What a WebGL canvas shows. The browser would wipe it after each time that it paints, which is in real
// time and may be in the middle of a frame. So it is told to keep it, and this wipes it between frames.

import { notice } from "./notices.js";
import { wrap } from "./patch.js";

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

export const drawing = {
  /** @type {Step["leavesOut"]} */
  leavesOut: "nothing",
  readsBack: false,
  /** Whether the game has read a canvas that lacked some drawing. */
  hasMisread: false,
};

/** @type {WeakMap<object, DrawingBuffer>} That of each canvas. */
export const buffers = new WeakMap();
/** @type {Set<DrawingBuffer>} Those that this frame has drawn on. */
const drawnOn = new Set();
/** @type {Set<DrawingBuffer>} Those that lack some drawing. */
const lacking = new Set();
/** The browser's own functions, for each kind of context. */
const realCalls = new Map(GL_PROTOTYPES.map((it) => [it, Object.getOwnPropertyDescriptors(it)]));

export class DrawingBuffer {
  /** @type {Map<string, unknown[]>} The game's arguments for each of the settings. */
  settings = new Map();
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

  /** Gets ready for a call that draws, and says whether to make it. */
  admits() {
    const isAim = !this.#call("getParameter", this.#gl.FRAMEBUFFER_BINDING);
    if (isAim) drawnOn.add(this);
    const isSpared = drawing.leavesOut === "all" || (drawing.leavesOut === "screen" && isAim && this.#isSpent);
    if (isSpared && !drawing.readsBack) lacking.add(this);
    else if (isAim && this.#isSpent) this.#wipe();
    return !isSpared || drawing.readsBack;
  }

  endFrame() {
    this.#isSpent = !this.isPreserved && Boolean(this.#gl.canvas.isConnected);
  }

  #wipe() {
    const gl = this.#gl;
    const hindrances = [gl.SCISSOR_TEST, gl.RASTERIZER_DISCARD].filter((it) => it && gl.isEnabled(it));
    const changed = CLEAR_SETTINGS.filter(([name]) => this.settings.has(name));
    hindrances.forEach((it) => gl.disable(it));
    changed.forEach(([name, plain]) => this.#set(name, plain));
    this.#call("clear", gl.COLOR_BUFFER_BIT | gl.DEPTH_BUFFER_BIT | gl.STENCIL_BUFFER_BIT);
    changed.forEach(([name]) => this.#set(name, this.settings.get(name) ?? []));
    hindrances.forEach((it) => gl.enable(it));
    this.#isSpent = false;
    lacking.delete(this);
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
  const buffer = buffers.get(source);
  if (!buffer) return;
  drawing.readsBack = true;
  drawing.hasMisread ||= lacking.has(buffer);
  if (drawing.hasMisread && drawing.leavesOut === "all") notice("undrawn", "undrawn");
}

/** Ends a frame, and says whether a picture of it would lack some drawing. */
export function endDrawing() {
  drawnOn.forEach((buffer) => buffer.endFrame());
  drawnOn.clear();
  return lacking.size > 0;
}

for (const prototype of GL_PROTOTYPES) {
  for (const [name] of CLEAR_SETTINGS) {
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
