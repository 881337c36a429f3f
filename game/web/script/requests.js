// What a page or a worker loads by calling a function.

import { afterMaking, define, scope, swallow, wrap } from "./patch.js";
import { awaitFirst, held, hold } from "./tasks.js";

export const realFetch = fetch.bind(globalThis);
export const readBody = Response.prototype.arrayBuffer;

/**
 * The same response with its body in one piece, so that reading its stream never waits.
 * @param {Response} response
 */
async function whole(response) {
  if (!response.body || [204, 205, 304].includes(response.status)) return response;
  const bytes = new Uint8Array(await readBody.call(response));
  /** @param {ReadableStreamDefaultController} controller */
  const start = (controller) => {
    controller.enqueue(bytes);
    controller.close();
  };
  const copy = new Response(new ReadableStream({ start }), response);
  define(copy, "url", () => response.url);
  define(copy, "type", () => response.type);
  define(copy, "redirected", () => response.redirected);
  return copy;
}

wrap(scope, "fetch", (real) => held(real().then(whole)));

/** @type {[Native, string][]} */
const PROMISING = [
  [scope, "createImageBitmap"],
  [WebAssembly, "compile compileStreaming instantiate instantiateStreaming"],
  [Response.prototype, "arrayBuffer blob bytes formData json text"],
  [Blob.prototype, "arrayBuffer bytes text"],
  [FontFace.prototype, "load"],
  [scope.document?.fonts ?? scope.fonts, "load"],
  [scope.HTMLImageElement?.prototype, "decode"],
  [OffscreenCanvas.prototype, "convertToBlob"],
  [scope.SubtleCrypto?.prototype, "decrypt deriveBits deriveKey digest encrypt exportKey importKey sign verify"],
  [scope.CacheStorage?.prototype, "delete has keys match open"],
  [scope.Cache?.prototype, "add addAll delete keys match matchAll put"],
  [scope.StorageManager?.prototype, "estimate getDirectory persist persisted"],
  [scope.Permissions?.prototype, "query"],
  [IDBFactory.prototype, "databases"],
  [scope.FileSystemDirectoryHandle?.prototype, "getDirectoryHandle getFileHandle removeEntry"],
  [scope.FileSystemFileHandle?.prototype, "createSyncAccessHandle createWritable getFile"],
  [scope.FileSystemWritableFileStream?.prototype, "close seek truncate write"],
  [scope.MediaDevices?.prototype, "enumerateDevices"],
  [scope.ServiceWorkerContainer?.prototype, "getRegistration getRegistrations"],
  [scope.GPU?.prototype, "requestAdapter"],
  [scope.XRSystem?.prototype, "isSessionSupported"],
];
for (const [owner, names] of PROMISING) wrap(owner, names, (real) => held(real()));

/** @type {WeakMap<object, (events: Event[]) => void>} What ends the request that each is making. */
const requests = new WeakMap();

// Their listeners run in the order in which they were added, so ours are added as they are made.
afterMaking("XMLHttpRequest FileReader", (/** @type {XMLHttpRequest} */ request) => {
  /** @type {Event[]} */
  const last = [];
  /** @param {Event} event */
  const listener = (event) => {
    if (!event.isTrusted || !requests.has(request)) return;
    event.stopImmediatePropagation();
    if (request.readyState === request.DONE && event.type !== "progress") last.push(event);
    if (event.type === "loadend") requests.get(request)?.(last.splice(0));
  };
  for (const type of ["readystatechange", "progress", "load", "error", "abort", "timeout", "loadend"]) {
    request.addEventListener(type, listener, true);
  }
});

/** @type {WeakSet<XMLHttpRequest>} */
const synchronous = new WeakSet();

/** @type {Parameters<typeof wrap>[2]} */
function request(real, _, target) {
  real();
  if (synchronous.has(target)) return;
  /** @type {Event[]} */
  let events = [];
  const arrival = new Promise((resolve) => {
    requests.set(target, (last) => resolve([requests.delete(target), (events = last)]));
  });
  hold(arrival, () => {
    for (const event of events) {
      if (event.type === "load") target.dispatchEvent(new ProgressEvent("progress", event));
      target.dispatchEvent(new ProgressEvent(event.type, event));
    }
  });
}

wrap(XMLHttpRequest.prototype, "open", (real, args, target) => {
  requests.get(target)?.([]);
  synchronous[args.length > 2 && !args[2] ? "add" : "delete"](target);
  real();
});
wrap(XMLHttpRequest.prototype, "send", request);
wrap(FileReader.prototype, "readAsArrayBuffer readAsBinaryString readAsDataURL readAsText", request);

/**
 * IndexedDB's events cannot be held, since a transaction closes as they end.
 * @param {EventTarget} target
 * @param {string[]} types
 */
function awaitEvent(target, types) {
  awaitFirst(new Promise((resolve) => types.forEach((type) => target.addEventListener(type, resolve))));
  return target;
}

wrap(IDBFactory.prototype, "open deleteDatabase", (real) => awaitEvent(real(), ["success", "error", "blocked"]));
wrap(IDBDatabase.prototype, "transaction", (real) => awaitEvent(real(), ["complete", "abort"]));
swallow(globalThis, "online offline");
define(Object.getPrototypeOf(navigator), "onLine", () => true);
define(Object.getPrototypeOf(navigator), "hardwareConcurrency", () => 2);
define(Object.getPrototypeOf(navigator), "deviceMemory", () => 8);
