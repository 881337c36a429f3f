// The way to `retake view`, and what it last said.

const BUSY_MILLISECONDS = 200;
const IDLE_MILLISECONDS = 1000;

/**
 * @param {string} path
 * @param {RequestInit} [options]
 */
async function ask(path, options) {
  const answer = await fetch(path, options);
  if (!answer.ok) throw new Error(await answer.text());
  return answer;
}

/** @param {string} path */
export const getJson = async (path) => (await ask(path)).json();

/** @param {string} path */
export const getBytes = async (path) => (await ask(path)).arrayBuffer();

/**
 * @param {string} path
 * @param {unknown} [body]
 */
export const post = async (path, body) => (await ask(path, { method: "POST", body: JSON.stringify(body) })).json();

/** @type {[Take, State]} */
const first = await Promise.all([getJson("take"), getJson("state")]);
export const take = first[0];
export let state = first[1];
export let isConnected = true;

/** @type {(() => void)[]} */
const watchers = [];
/** Requests go one at a time, so that an older state never follows a newer. */
let queue = Promise.resolve();

/**
 * Calls a function now, and whenever there is a new state.
 * @param {() => void} watcher
 */
export function watch(watcher) {
  watchers.push(watcher);
  watcher();
}

/**
 * Makes a request whose answer is the state.
 * @param {() => Promise<State>} request
 */
export function update(request) {
  const updated = queue.then(async () => {
    [state, isConnected] = [await request(), true];
    watchers.forEach((watcher) => watcher());
  });
  queue = updated.catch(() => {});
  return updated;
}

async function poll() {
  await update(() => getJson("state")).catch(() => {
    isConnected = false;
    watchers.forEach((watcher) => watcher());
  });
  const isBusy = isConnected && (!state.preview.isDone || state.render?.isDone === false);
  setTimeout(poll, isBusy ? BUSY_MILLISECONDS : IDLE_MILLISECONDS);
}
setTimeout(poll, BUSY_MILLISECONDS);
