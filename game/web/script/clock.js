// The game's clocks and timers, which move only when the program steps them.

import { define, scope, wrap } from "./patch.js";
import { run } from "./tasks.js";

/** What `performance.now()` starts at. It is not zero, which games take for "never". */
const UPTIME = 100;
/** A callback that reads the clock more often is in a busy-wait, so each reading moves it by a creep. */
const FREE_READINGS = 100_000;
const CREEP = 0.01;
/** As in any browser, timers that are nested deeper wait at least 4 ms. */
const FREE_NESTING = 5;
const LEAST_NESTED_DELAY = 4;

/** @typedef {{due: number, order: number, depth: number, callback: () => void, interval?: number}} Timer */

/** @type {Map<number, Timer>} */
const timers = new Map();
/** @type {Map<number, FrameRequestCallback>} */
const frameCallbacks = new Map();
let lastNumber = 0;
let depth = 0;
let readings = 0;

export const requestRealFrame = scope.requestAnimationFrame?.bind(scope);

/** In milliseconds. */
export const clock = { now: SETTINGS.start };

function readClock() {
  if (++readings > FREE_READINGS) clock.now += CREEP;
  return clock.now;
}

/**
 * @param {number} id
 * @param {() => void} callback
 * @param {number} delay
 * @param {boolean} repeats
 */
function schedule(id, callback, delay, repeats) {
  const due = clock.now + Math.max(delay | 0, depth > FREE_NESTING ? LEAST_NESTED_DELAY : 0);
  timers.set(id, { due, order: ++lastNumber, depth: depth + 1, callback, interval: repeats ? delay : undefined });
  return id;
}

/** @param {() => void} callback */
export function later(callback, delay = 0) {
  return schedule(++lastNumber, callback, delay, false);
}

/** The timer that is due first, with its number. */
export function nextTimer() {
  let next;
  for (const entry of timers) {
    if (!next || (entry[1].due - next[1].due || entry[1].order - next[1].order) < 0) next = entry;
  }
  return next;
}

/**
 * Moves the clock, and runs the timers on the way.
 * @param {number} time
 */
export async function advance(time) {
  time = Math.max(time, clock.now);
  // A frame's time has a fraction, which sums get slightly wrong.
  for (let next; (next = nextTimer()) && next[1].due <= time + 1e-6;) {
    const [id, timer] = next;
    [clock.now, depth, readings] = [Math.max(clock.now, timer.due), timer.depth, 0];
    timers.delete(id);
    if (timer.interval !== undefined) schedule(id, timer.callback, timer.interval, true);
    await run(timer.callback);
  }
  [clock.now, depth, readings] = [Math.max(clock.now, time), 0, 0];
}

export function wantsFrame() {
  return frameCallbacks.size > 0;
}

/** Runs what `requestAnimationFrame` has been given so far. */
export async function runFrameCallbacks() {
  const time = UPTIME + clock.now;
  for (const [id, callback] of [...frameCallbacks]) {
    readings = 0;
    if (frameCallbacks.delete(id)) await run(() => callback(time));
  }
}

for (const [name, repeats] of Object.entries({ setTimeout: false, setInterval: true })) {
  wrap(scope, name, (_, [handler, delay, ...args]) => {
    const callback = () => (typeof handler === "function" ? handler.apply(scope, args) : scope.eval(`${handler}`));
    return schedule(++lastNumber, callback, delay, repeats);
  });
}
wrap(scope, "requestIdleCallback", (_, [callback]) => {
  return later(() => {
    const end = clock.now + LEAST_NESTED_DELAY;
    callback({ didTimeout: false, timeRemaining: () => Math.max(0, end - readClock()) });
  }, 1);
});
wrap(scope, "clearTimeout clearInterval cancelIdleCallback", (_, [id]) => void timers.delete(Number(id)));
wrap(scope, "requestAnimationFrame webkitRequestAnimationFrame", (_, [callback]) => {
  frameCallbacks.set(++lastNumber, callback);
  return lastNumber;
});
wrap(scope, "cancelAnimationFrame webkitCancelAnimationFrame", (_, [id]) => void frameCallbacks.delete(id));
wrap(scope.Scheduler?.prototype, "postTask", (_, [callback, options]) => {
  return new Promise((resolve) => later(() => resolve(undefined), options?.delay)).then(() => callback());
});
wrap(scope.Scheduler?.prototype, "yield", () => new Promise((resolve) => later(() => resolve(undefined))));
wrap(AbortSignal, "timeout", (_, [delay]) => {
  const controller = new AbortController();
  later(() => controller.abort(new DOMException("signal timed out", "TimeoutError")), delay);
  return controller.signal;
});

/** @type {WeakMap<Event, number>} */
const stamps = new WeakMap();
define(Event.prototype, "timeStamp", (event) => {
  if (!stamps.has(event)) stamps.set(event, UPTIME + clock.now);
  return stamps.get(event);
});
wrap(Performance.prototype, "now", () => UPTIME + readClock());
define(Performance.prototype, "timeOrigin", () => SETTINGS.epoch - UPTIME);
if (scope.document) {
  define(document.timeline, "currentTime", () => UPTIME + clock.now);
  define(PerformanceTiming.prototype, "navigationStart", () => SETTINGS.epoch - UPTIME);
}

const realFormat = Object.getOwnPropertyDescriptor(Intl.DateTimeFormat.prototype, "format")?.get;
const wallClock = () => Math.floor(SETTINGS.epoch + readClock());
Date.now = wallClock;
scope.Date = Date.prototype.constructor = new Proxy(Date, {
  construct: (target, args, derived) => Reflect.construct(target, args.length ? args : [wallClock()], derived),
  apply: (target) => new target(wallClock()).toString(),
});
wrap(scope.Temporal?.Now, "instant", () => scope.Temporal.Instant.fromEpochMilliseconds(wallClock()));
wrap(Intl.DateTimeFormat.prototype, "formatToParts", (real, args) => {
  args[0] ??= wallClock();
  return real();
});
define(Intl.DateTimeFormat.prototype, "format", (/** @type {Intl.DateTimeFormat} */ format) => {
  return (/** @type {Date} */ date) => realFormat?.call(format)(date ?? wallClock());
});
wrap(Performance.prototype, "mark", (real, args) => {
  args[1] = { startTime: performance.now(), ...args[1] };
  return real();
});
