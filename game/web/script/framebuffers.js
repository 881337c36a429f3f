// Which surfaces each of WebGL's calls reads, wipes and draws on.

import { BITS, COLOUR, DEPTH, GL_PROTOTYPES, STENCIL, buffers } from "./drawing-buffer.js";
import { wrap } from "./patch.js";
import { Surface, WHOLE, drawing, isNeeded } from "./surfaces.js";

const GL = WebGL2RenderingContext;
/** @type {Record<number, number | undefined>} The bits of what `clearBuffer` names. */
const BUFFER_BITS = {
  [GL.COLOR]: COLOUR,
  [GL.DEPTH]: DEPTH,
  [GL.STENCIL]: STENCIL,
  [GL.DEPTH_STENCIL]: DEPTH | STENCIL,
};
/** @type {Record<number, number | undefined>} Any other attachment is a colour. */
const ATTACHMENT_BITS = {
  [GL.DEPTH_ATTACHMENT]: DEPTH,
  [GL.STENCIL_ATTACHMENT]: STENCIL,
  [GL.DEPTH_STENCIL_ATTACHMENT]: DEPTH | STENCIL,
};
/** Two triangles. */
const MOST_COPY_VERTICES = 6;

/** @type {WeakMap<object, Surface[]>} Those of each texture and renderbuffer that has been drawn on. */
const imageSurfaces = new WeakMap();
/** @type {WeakMap<WebGLFramebuffer, Map<number, Surface>>} */
const attachments = new WeakMap();

/** @param {object} image */
function surfacesOf(image) {
  const surfaces = imageSurfaces.get(image) ?? BITS.map((bit) => new Surface(bit));
  imageSurfaces.set(image, surfaces);
  return surfaces;
}

/**
 * @param {Native} gl
 * @param {number} target
 * @returns {WebGLFramebuffer | null}
 */
function boundTo(gl, target) {
  return gl.getParameter((target === GL.READ_FRAMEBUFFER && gl.READ_FRAMEBUFFER_BINDING) || GL.FRAMEBUFFER_BINDING);
}

/**
 * @param {Native} gl
 * @param {number} target
 * @param {number} bits
 */
function surfacesIn(gl, target, bits) {
  const framebuffer = boundTo(gl, target);
  const surfaces = framebuffer ? attachments.get(framebuffer)?.values() : buffers.get(gl.canvas)?.surfaces;
  return [...(surfaces ?? [])].filter((it) => it.bit & bits);
}

/**
 * What a call reads, which of the framebuffer's bits it writes, and the region that it replaces, if any.
 * @param {Native} gl
 * @param {import("./drawing-buffer.js").DrawingBuffer} buffer
 * @param {string} name
 * @param {number[]} args
 * @returns {{sources: Surface[], bits: number, bounds: string[], wipes?: string}}
 */
function effectOf(gl, { settings, textures }, name, args) {
  const scissor = gl.isEnabled(GL.SCISSOR_TEST) ? [`${settings.get("scissor")}`] : [];
  if (name.startsWith("clear")) {
    const bits = name === "clear" ? args[0] : (BUFFER_BITS[args[0]] ?? 0);
    return { sources: [], bits, bounds: scissor, wipes: scissor[0] ?? WHOLE };
  }
  if (name === "blitFramebuffer") {
    const [left, bottom, right, top, bits] = args.slice(4);
    const box = `${[left, bottom, right - left, top - bottom]}`;
    const sources = surfacesIn(gl, GL.READ_FRAMEBUFFER, bits);
    return { sources, bits, bounds: [box, ...scissor], wipes: scissor[0] ? undefined : box };
  }
  const sources = [...textures.values()].flatMap((texture) => imageSurfaces.get(texture) ?? []);
  const bits = COLOUR | (gl.isEnabled(GL.DEPTH_TEST) ? DEPTH : 0) | (gl.isEnabled(GL.STENCIL_TEST) ? STENCIL : 0);
  const viewport = `${settings.get("viewport")}`;
  // An engine's last pass puts what it has drawn on one opaque rectangle, with no clearing first.
  const vertices = { drawArrays: args[2], drawElements: args[1] }[name] ?? Infinity;
  const isCopy = sources.length > 0 && vertices <= MOST_COPY_VERTICES && bits === COLOUR && !gl.isEnabled(GL.BLEND);
  return { sources, bits, bounds: [viewport, ...scissor], wipes: isCopy && !scissor[0] ? viewport : undefined };
}

/**
 * Gets ready for a call that draws, and says whether to make it.
 * @param {Native} gl
 * @param {string} name
 * @param {number[]} args
 */
export function admits(gl, name, args) {
  const buffer = buffers.get(gl.canvas);
  if (!buffer) return true;
  if (drawing.leavesOut === "all" && !drawing.readsBack) {
    buffer.surfaces[0].lack(drawing.frame, []);
    return false;
  }
  const isOnCanvas = !boundTo(gl, GL.FRAMEBUFFER);
  if (isOnCanvas) buffer.beginFrame();
  if (drawing.leavesOut === "unseen") {
    const { sources, bits, bounds, wipes } = effectOf(gl, buffer, name, args);
    const targets = surfacesIn(gl, GL.FRAMEBUFFER, bits);
    if (wipes) targets.filter((it) => !buffer.masks(it.bit)).forEach((it) => it.wipe(wipes));
    // A texture that is drawn on may still be bound, but cannot be read.
    const others = sources.filter((it) => !targets.includes(it));
    if (!isNeeded(others, targets, bounds)) return false;
  }
  if (isOnCanvas) buffer.wipeIfSpent();
  return true;
}

/**
 * @param {Native} gl
 * @param {Native[]} args
 * @param {boolean} isPart
 */
function attach(gl, [target, attachment, image], isPart) {
  const framebuffer = boundTo(gl, target);
  if (!framebuffer) return;
  const slots = attachments.get(framebuffer) ?? new Map();
  attachments.set(framebuffer, slots);
  const bits = ATTACHMENT_BITS[attachment] ?? COLOUR;
  for (const surface of surfacesOf(image ?? {}).filter((it) => it.bit & bits)) {
    const slot = bits === COLOUR ? attachment : surface.bit;
    // With several colours, a call may reach only some of them.
    surface.hasParts ||= isPart || slot > GL.COLOR_ATTACHMENT0;
    if (image) slots.set(slot, surface);
    else slots.delete(slot);
  }
}

for (const prototype of GL_PROTOTYPES) {
  wrap(
    prototype,
    "framebufferRenderbuffer framebufferTexture2D",
    (real, [target, attachment, kind, image, level], gl) => {
      attach(gl, [target, attachment, image], level > 0 || (kind !== GL.TEXTURE_2D && kind !== GL.RENDERBUFFER));
      return real();
    },
  );
  wrap(prototype, "framebufferTextureLayer", (real, args, gl) => [attach(gl, args, true), real()][1]);
  wrap(prototype, "bindTexture", (real, [target, texture], gl) => {
    const buffer = buffers.get(gl.canvas);
    buffer?.textures.set(target * 0x10000 + Number(buffer.settings.get("activeTexture") ?? GL.TEXTURE0), texture);
    return real();
  });
  wrap(prototype, "copyTexImage2D copyTexSubImage2D copyTexSubImage3D", (real, _, gl) => {
    // Any of the textures that are bound may be the one.
    const textures = [...(buffers.get(gl.canvas)?.textures.values() ?? [])].filter(Boolean);
    const sources = surfacesIn(gl, GL.READ_FRAMEBUFFER, COLOUR);
    for (const source of sources) {
      source.keptAt = drawing.frame;
      textures.forEach((texture) => surfacesOf(texture)[0].lack(source.lacksSince, []));
    }
    return real();
  });
}
