// A worker that writes a canvas's pixels to a file in the browser's profile, where the program reads
// them. That takes a tenth of the time of a WebSocket, and only a worker can write in place.

import { scope } from "./patch.js";

/** The program finds the file by these first bytes. */
const MARK = new TextEncoder().encode("Retake's canvas\n");

/** @type {Native} */
let file;
let pixels = new Uint8Array();

/** @param {VideoFrame} frame */
async function write(frame) {
  if (!file) {
    // A bucket keeps it apart from the game's own files.
    const folder = await (await scope.navigator.storageBuckets.open("retake")).getDirectory();
    file = await (await folder.getFileHandle("canvas", { create: true })).createSyncAccessHandle();
    file.write(MARK, { at: 0 });
  }
  if (pixels.length !== frame.allocationSize()) pixels = new Uint8Array(frame.allocationSize());
  await frame.copyTo(pixels);
  return file.write(pixels, { at: MARK.length }) === pixels.length;
}

addEventListener("message", async ({ data: frame }) => {
  const isWritten = await write(frame).catch(() => false);
  frame.close();
  postMessage(isWritten);
});
