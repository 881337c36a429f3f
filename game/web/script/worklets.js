// The page's end of its audio worklets.

import { Peer } from "./messages.js";
import { afterMaking, scope, wrap } from "./patch.js";
import { held } from "./tasks.js";

const RealWorkletNode = scope.AudioWorkletNode;
const addModule = scope.Worklet?.prototype.addModule;

/** @type {WeakSet<object>} Those that have our script. */
const readyWorklets = new WeakSet();
/** @type {WeakMap<BaseAudioContext, {port: MessagePort, peers: Peer[]}>} Our node's port, and the game's nodes. */
const workletNodes = new WeakMap();

/**
 * Has those of a context's processors pinged that have posted anything.
 * @param {BaseAudioContext} context
 */
export async function hearWorklets(context) {
  const nodes = workletNodes.get(context);
  if (!nodes) return;
  const answer = new Promise((resolve) => (nodes.port.onmessage = resolve));
  nodes.port.postMessage(0);
  for (const id of (await answer).data) nodes.peers[id]?.pingAt(0);
}

wrap(scope.AudioWorklet?.prototype, "addModule", (real, _, worklet) => {
  const ours = () => URL.createObjectURL(new Blob([SETTINGS.worklet], { type: "text/javascript" }));
  const ready = readyWorklets.has(worklet) ? Promise.resolve() : addModule.call(worklet, ours());
  readyWorklets.add(worklet);
  return held(ready.then(real));
});
afterMaking("AudioWorkletNode", (node, [context]) => {
  /** @type {{port: MessagePort, peers: Peer[]}} */
  const nodes = workletNodes.get(context) ?? { port: new RealWorkletNode(context, "retake").port, peers: [] };
  workletNodes.set(context, nodes);
  node.port.postMessage({ retake: { id: nodes.peers.length } });
  const peer = new Peer(node.port);
  nodes.peers.push(peer);
  node.addEventListener("processorerror", () => peer.end());
  node.port.start();
});
