// An audio worklet's end of the pings. Its clock is that of its context.

import { stir } from "./entropy.js";
import { scope, wrap } from "./patch.js";

const Processor = scope.AudioWorkletProcessor;

/** @type {Set<{id: number}>} The processors that have posted since the page last asked. */
const senders = new Set();

Date.now = () => Math.floor(SETTINGS.epoch + 1000 * scope.currentTime);

scope.AudioWorkletProcessor = class extends Processor {
  constructor() {
    super();
    /** @type {MessagePort} */
    const port = this.port;
    const [answer, sender] = [port.postMessage.bind(port), { id: 0 }];
    wrap(port, "postMessage", (real) => [senders.add(sender), real()][1]);
    port.addEventListener("message", (event) => {
      const ping = event.data?.retake;
      if (!ping) return;
      event.stopImmediatePropagation();
      if ("id" in ping) stir((sender.id = ping.id));
      if ("now" in ping) answer({ retake: { due: Infinity } });
    });
    port.start();
  }
};

// A game may make a node for every sound, so the page pings only those that this one names.
scope.registerProcessor(
  "retake",
  class extends Processor {
    constructor() {
      super();
      this.port.onmessage = () => {
        this.port.postMessage(Array.from(senders, (sender) => sender.id));
        senders.clear();
      };
    }

    process() {
      return true;
    }
  },
);
