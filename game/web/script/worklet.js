// An audio worklet's end of the pings. Its clock is that of its context.

import { stir } from "./entropy.js";
import { scope } from "./patch.js";

Date.now = () => Math.floor(SETTINGS.epoch + 1000 * scope.currentTime);

scope.AudioWorkletProcessor = class extends scope.AudioWorkletProcessor {
  constructor() {
    super();
    /** @type {MessagePort} */
    const port = this.port;
    port.addEventListener("message", (event) => {
      const ping = event.data?.retake;
      if (!ping) return;
      event.stopImmediatePropagation();
      if ("seed" in ping) stir(ping.seed);
      else port.postMessage({ retake: { due: 0 } });
    });
    port.start();
  }
};
