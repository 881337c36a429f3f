// A worker's end of the pings. It has clocks and loads of its own, which each ping moves on.

import { advance, clock, nextTimer, runFrameCallbacks, wantsFrame } from "./clock.js";
import { scope, wrap } from "./patch.js";
import { settle } from "./tasks.js";

const answer = scope.postMessage.bind(scope);

addEventListener("message", async (event) => {
  const ping = event.data?.retake;
  if (!ping) return;
  event.stopImmediatePropagation();
  if ("sentAt" in ping) return void (clock.now = Math.max(clock.now, ping.sentAt));
  await settle();
  await advance(ping.now);
  await runFrameCallbacks();
  answer({ retake: { due: wantsFrame() ? 0 : (nextTimer()?.[1].due ?? Infinity) } });
});
wrap(scope, "close", (real) => {
  // What it posts in the rest of this task must get there first.
  queueMicrotask(() => answer({ retake: { isClosed: true } }));
  real();
});
