// Messages to workers, worklets and the page itself. Each to another thread is followed by a ping,
// and that thread's answers are held until the ping returns.

import { clock, later } from "./clock.js";
import { randomWord } from "./entropy.js";
import { notice } from "./notices.js";
import { afterMaking, afterSetting, scope, swallow, wrap } from "./patch.js";
import { awaitFirst, lookouts, soon } from "./tasks.js";

/** A page and a worker that always answer each other must let time pass after so many turns. */
const MOST_EXCHANGES = 16;

/** @type {Set<Peer>} Those that are to be pinged, sooner or later. */
const peers = new Set();
/** @type {WeakMap<MessagePort, MessagePort>} The other end of each port, while both are in the page. */
const otherEnds = new WeakMap();
/** @type {WeakMap<MessagePort, Event[]>} What each of those has been sent, until it is started. */
const unstarted = new WeakMap();
let hasThreads = false;

export const RealWorker = Worker;

/** @param {Native} transfer The second argument of a `postMessage`. */
function noteTransfer(transfer) {
  for (const item of transfer?.transfer ?? (Array.isArray(transfer) ? transfer : [])) {
    if (item instanceof MessagePort) {
      notice("threads", "the game hands on a MessagePort, whose messages keep real time, so a replay may differ");
    }
    otherEnds.delete(otherEnds.get(item) ?? item);
    otherEnds.delete(item);
  }
}

/** A worker, or the port of an audio worklet. */
export class Peer {
  /** When it must next be pinged, in the game's time. */
  #due = Infinity;
  #hasEnded = false;
  /** @type {Event[]} */
  #inbox = [];
  /** @type {((value?: unknown) => void) | undefined} */
  #returned;
  #pinged = { at: 0, times: 0 };
  #target;
  #post;

  /** @param {Worker | MessagePort} target */
  constructor(target) {
    this.#target = target;
    this.#post = /** @type {(message: unknown) => void} */ (target.postMessage.bind(target));
    swallow(target, "message", (event) => this.#hear(event));
    // An exception comes as an `ErrorEvent`, and a script that did not load as a plain one.
    target.addEventListener("error", (event) => event instanceof ErrorEvent || this.end());
    wrap(target, "postMessage", (real, [, transfer]) => {
      noteTransfer(transfer);
      this.#post({ retake: { sentAt: clock.now } });
      this.pingAt(0);
      real();
    });
    wrap(target, "terminate close", (real) => [this.end(), real()][1]);
    this.pingAt(0);
  }

  /** @param {number} time */
  pingAt(time) {
    this.#due = Math.min(this.#due, time);
    if (this.#due < Infinity && !this.#hasEnded) peers.add(this);
  }

  ping() {
    if (this.#pinged.at !== clock.now) this.#pinged = { at: clock.now, times: 0 };
    if (this.#due > clock.now || this.#returned || this.#pinged.times++ >= MOST_EXCHANGES) return;
    this.#due = Infinity;
    peers.delete(this);
    awaitFirst(new Promise((resolve) => (this.#returned = resolve)), () => {
      this.#returned = undefined;
      this.#inbox.splice(0).forEach((event) => soon(() => this.#target.dispatchEvent(event)));
    });
    this.#post({ retake: { now: clock.now } });
  }

  end() {
    this.#hasEnded = true;
    peers.delete(this);
    this.#returned?.();
  }

  /** @param {MessageEvent} event */
  #hear({ data, ports }) {
    if (!data?.retake) {
      this.#inbox.push(new MessageEvent("message", { data, ports: [...ports] }));
    } else if (data.retake.isClosed) {
      this.end();
    } else {
      // What is due at once is for the next frame, or this one would never end.
      this.pingAt(Math.max(data.retake.due, clock.now + 1e-3));
      this.#returned?.();
    }
  }
}

lookouts.push(() => peers.forEach((peer) => peer.ping()));
scope.Worker = new Proxy(Worker, {
  construct(target, [address, options], derived) {
    if (hasThreads) return Reflect.construct(target, [address, options], derived);
    // Its name is all that it can read before its own code runs.
    const retake = { start: clock.now, seed: SETTINGS.seed.map(randomWord) };
    const name = JSON.stringify({ retake, name: options?.name ?? "" });
    const worker = Reflect.construct(target, [address, { ...options, name }], derived);
    new Peer(worker);
    return worker;
  },
});

/** @param {MessagePort} port */
function startPort(port) {
  unstarted.get(port)?.forEach((event) => later(() => port.dispatchEvent(event)));
  unstarted.delete(port);
}

afterMaking("MessageChannel", ({ port1, port2 }) => {
  otherEnds.set(port1, port2).set(port2, port1);
  unstarted.set(port1, []).set(port2, []);
});
afterSetting(MessagePort.prototype, "onmessage", startPort);
wrap(MessagePort.prototype, "start", (real, _, port) => [startPort(port), real()][1]);
wrap(MessagePort.prototype, "postMessage", (real, [message, transfer], port) => {
  noteTransfer(transfer);
  const end = otherEnds.get(port);
  if (!end || transfer) return real();
  const event = new MessageEvent("message", { data: structuredClone(message) });
  if (!unstarted.get(end)?.push(event)) later(() => end.dispatchEvent(event));
});
wrap(scope, "postMessage", (real, [message, , transfer]) => {
  if (transfer) return real();
  const data = structuredClone(message);
  later(() => dispatchEvent(new MessageEvent("message", { data, origin, source: window })));
});

WebAssembly.Memory = new Proxy(WebAssembly.Memory, {
  construct(target, args, derived) {
    // Engines try a memory of one page, only to see whether they could have threads.
    if (args[0]?.shared && args[0].initial > 1) {
      hasThreads = true;
      notice(
        "threads",
        "the game uses WebAssembly's threads, which do not replay; export it without them, or record with --capture",
      );
    }
    return Reflect.construct(target, args, derived);
  },
});
