// A page that shows nothing but one canvas, pixel for pixel, on a still background. Reading that
// canvas costs far less than a screenshot.

import { roots } from "./animations.js";
import { plainCanvases } from "./canvas.js";
import { RealWorker } from "./messages.js";

/** The styles that could change how a canvas looks, each with the value that does not. */
const PLAIN_STYLE = Object.entries({
  "-webkit-box-reflect": "none",
  "-webkit-mask-box-image-source": "none",
  "border-radius": "0px",
  clip: "auto",
  "clip-path": "none",
  contain: "none",
  "content-visibility": "visible",
  filter: "none",
  "mask-image": "none",
  "mix-blend-mode": "normal",
  "object-position": "50% 50%",
  "object-view-box": "none",
  "offset-path": "none",
  opacity: "1",
  "outline-style": "none",
  resize: "none",
  rotate: "none",
  scale: "none",
  transform: "none",
  translate: "none",
  visibility: "visible",
});
/** Those that paint around it. */
const SURROUNDINGS = ["background", "border-color", "border-image", "border-style", "border-width", "box-shadow"];

const RealVideoFrame = globalThis.VideoFrame;
/** @type {Worker | undefined} */
let writer;
/** Whether the page's policy forbids that, or the browser lacks what it needs. */
let hasWriterFailed = false;

/** @param {Node} node */
function isBlank(node) {
  if (node instanceof Element) return !node.checkVisibility() && getComputedStyle(node).display !== "contents";
  return !(node instanceof Text) || /^[ \t\r\n]*$/.test(node.data);
}

/**
 * What an element paints around the canvas, or nothing if it may cover, cut or change that.
 * @param {Element} element The canvas, or one that it is in.
 * @param {Element | undefined} child The one that leads to the canvas.
 * @param {DOMRect} box That of the canvas.
 */
function surroundings(element, child, box) {
  const [style, own] = [getComputedStyle(element), element.getBoundingClientRect()];
  const isPlain = PLAIN_STYLE.every(([name, plain]) => style.getPropertyValue(name) === plain);
  if (!isPlain || Number(style.zIndex) < 0 || style.display.includes("list-item")) return undefined;
  if (child) {
    const [left, top] = [own.left + element.clientLeft, own.top + element.clientTop];
    const fits =
      box.left >= left &&
      box.top >= top &&
      box.right <= left + element.clientWidth &&
      box.bottom <= top + element.clientHeight;
    // The overflow of the root, or else of the body, is that of the window.
    const root = document.documentElement;
    const isWindow = element === root || (element === document.body && getComputedStyle(root).overflow === "visible");
    if (style.overflow !== "visible" && !isWindow && !fits) return undefined;
    if (![...element.childNodes].every((node) => node === child || isBlank(node))) return undefined;
    if (["::before", "::after"].some((it) => getComputedStyle(element, it).content !== "none")) return undefined;
  } else if (style.padding !== "0px" || style.borderWidth !== "0px") {
    return undefined;
  }
  return [own, style.colorScheme, ...SURROUNDINGS.map((name) => style.getPropertyValue(name))];
}

/** The canvas, the part of it that shows, and a text that is the same for as long as all around that is. */
function findSoleCanvas() {
  const canvas = [...document.getElementsByTagName("canvas")].find((it) => it.checkVisibility());
  if (!canvas || !plainCanvases.has(canvas) || roots.size > 1) return undefined;
  const box = canvas.getBoundingClientRect();
  const [x, y, width, height] = [box.x, box.y, box.width, box.height].map((it) => it * devicePixelRatio);
  if (![x, y].every(Number.isInteger) || width !== canvas.width || height !== canvas.height) return undefined;
  const scene = [];
  for (let /** @type {Element | null} */ it = canvas, child; it; [child, it] = [it, it.parentElement]) {
    scene.push(surroundings(it, child, box));
    if (!scene.at(-1)) return undefined;
  }
  return { canvas, x, y, width, height, scene: JSON.stringify([scene, innerWidth, innerHeight]) };
}

/** @param {VideoFrame} frame */
function writeFrame(frame) {
  return new Promise((resolve) => {
    writer ??= new RealWorker(URL.createObjectURL(new Blob([SETTINGS.pixelWriter])));
    writer.onmessage = ({ data }) => resolve(data);
    writer.onerror = (event) => resolve(event.preventDefault());
    writer.postMessage(frame, [frame]);
  });
}

/** Writes the pixels of the page's sole canvas to a file, if it has one, and says where they go. */
export async function writeCanvas() {
  const { canvas, ...place } = findSoleCanvas() ?? {};
  if (!canvas || hasWriterFailed) return null;
  let frame;
  try {
    frame = new RealVideoFrame(canvas, { timestamp: 0 });
    const { format, colorSpace } = frame;
    if (colorSpace.primaries !== "bt709" || colorSpace.transfer !== "iec61966-2-1") return null;
    hasWriterFailed = !(await writeFrame(frame));
    return hasWriterFailed ? null : { ...place, format };
  } catch {
    // It holds another site's image.
    return null;
  } finally {
    frame?.close();
  }
}
