// Naming what does not replay, as the page uses it.

import { notice } from "./notices.js";
import { afterMaking, scope, wrap } from "./patch.js";

const REMEDY = "so a replay may differ; if it does, record with --capture";

for (const name of ["WebSocket", "WebTransport", "EventSource", "RTCPeerConnection"]) {
  afterMaking(name, () =>
    notice("network", `the game uses ${name}, and a take does not hold what that receives, ${REMEDY}`),
  );
}
afterMaking("SharedWorker", () => notice("threads", `the game uses a SharedWorker, which keeps real time, ${REMEDY}`));

/** @type {[Native, string, string][]} */
const UNRECORDED = [
  [
    scope.GPUAdapter,
    "requestDevice",
    `the game uses WebGPU, whose drawing is not checked and whose results come in real time, ${REMEDY}`,
  ],
  [scope.MediaDevices, "getUserMedia", `the game uses a camera or a microphone, which a take does not hold, ${REMEDY}`],
  [scope.SpeechSynthesis, "speak", "the game uses the browser's speech, which the video will lack"],
  [HTMLCanvasElement, "transferControlToOffscreen", "the game may draw in a worker, where its drawing is not checked"],
];
for (const [kind, name, text] of UNRECORDED) {
  wrap(kind?.prototype, name, (real) => {
    notice("other", text);
    return real();
  });
}

addEventListener("webglcontextlost", () => notice("other", `the page has lost its WebGL context, ${REMEDY}`), true);

// A service worker would answer requests in real time.
wrap(scope.ServiceWorkerContainer?.prototype, "register", () => new Promise(() => {}));
