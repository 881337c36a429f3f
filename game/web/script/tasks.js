// Running the game's callbacks one at a time. Nothing goes on while a load is in flight, and results
// come in the order in which they were asked for. So loading takes none of the game's time.

import { notice } from "./notices.js";
import { startTiming, stopTiming } from "./profile.js";

/** How long a load may take, in real milliseconds, before the game goes on without it. */
const PATIENCE = 20_000;

const startRealTimer = setTimeout.bind(globalThis);
const stopRealTimer = clearTimeout.bind(globalThis);
const taskChannel = new MessageChannel();
const postTask = taskChannel.port2.postMessage.bind(taskChannel.port2);

/** @type {(() => void)[]} */
const tasks = [];
taskChannel.port1.onmessage = () => tasks.shift()?.();
// A second listener runs once the promises that the task has settled are dealt with.
if (SETTINGS.profile) taskChannel.port1.addEventListener("message", stopTiming);

/** @typedef {{done: Promise<unknown>, isDone: boolean, release: () => void}} Load */

/** @type {Load[]} */
const loads = [];

/** @type {Set<Load>} Those that run the game's code as they arrive, and so must all be waited for. */
const unheld = new Set();

/** @type {(() => void)[]} What looks for new loads after each callback. */
export const lookouts = [];

/** Whether any of the game's code has run since this was cleared. */
export const activity = { hasRun: true };

/**
 * Runs some work in a task of its own, in which an exception is uncaught.
 * @param {() => void} [work]
 * @returns {Promise<void>}
 */
function task(work) {
  return new Promise((resolve) => {
    tasks.push(() => {
      resolve();
      if (work) startTiming();
      work?.();
    });
    postTask(0);
  });
}

/**
 * Whether a promise settles within so many real milliseconds.
 * @param {Promise<unknown>} promise
 * @param {number} limit
 * @returns {Promise<boolean>}
 */
export function within(promise, limit) {
  return new Promise((resolve) => {
    const timer = startRealTimer(() => resolve(false), limit);
    const arrive = () => {
      stopRealTimer(timer);
      resolve(true);
    };
    promise.then(arrive, arrive);
  });
}

/**
 * Notes a load whose result the game gets from `release`, in its turn.
 * @param {Promise<unknown>} arrival
 * @param {() => void} release
 */
export function hold(arrival, release) {
  const finish = () => (load.isDone = true);
  /** @type {Load} */
  const load = { done: arrival.then(finish, finish), isDone: false, release };
  loads.push(load);
  return load;
}

/**
 * Notes a load that cannot be held back.
 * @param {Promise<unknown>} arrival
 * @param {() => void} [release]
 */
export function awaitFirst(arrival, release = () => {}) {
  const load = hold(arrival, release);
  unheld.add(load);
  load.done.then(() => unheld.delete(load));
}

/**
 * The same promise, settled in its turn.
 * @template T
 * @param {Promise<T>} promise
 * @returns {Promise<T>}
 */
export function held(promise) {
  return new Promise((resolve) => hold(promise, () => resolve(promise)));
}

/**
 * Runs a callback after the loads so far.
 * @param {() => void} callback
 */
export function soon(callback) {
  hold(Promise.resolve(), callback);
}

/** Waits until the game has had all that it has asked for. */
export async function settle() {
  for (;;) {
    await task();
    lookouts.forEach((look) => look());
    const next = unheld.values().next().value ?? loads[0];
    if (!next) return;
    activity.hasRun = true;
    if (next === loads[0] && next.isDone) {
      await task(loads.shift()?.release);
    } else if (!(await within(next.done, PATIENCE))) {
      notice("network", "a load took over 20 s and the game went on without it, so a replay may differ");
      unheld.delete(next);
      loads.splice(loads.indexOf(next), 1);
      next.done.then(() => loads.push(next));
    }
  }
}

/**
 * Runs one of the game's callbacks, and all that follows from it at once.
 * @param {() => void} callback
 */
export async function run(callback) {
  activity.hasRun = true;
  await task(callback);
  await settle();
}
