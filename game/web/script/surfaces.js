// Leaving out WebGL's drawing that no wanted picture needs, as before a range or in live play that is
// late. That is a guess, since the game may show it for longer than usual or build on it later. So
// all that is left wrong is followed, and the program is told if any of it is shown.

/** Drawing is left out only on what has been wiped so many times in a row, and nothing has kept. */
const STEADY = 10;
/** The region of a wipe that has no bounds. Any other is a box, as text. */
export const WHOLE = "whole";

export const drawing = {
  frame: 0,
  /** @type {Step["leavesOut"]} */
  leavesOut: "nothing",
  nextPicture: 0,
  readsBack: false,
  /** A page's first frame is always drawn, so what an engine reads back as it loads does not count. */
  isLoading: true,
};

/** @type {Set<Surface>} Those that are not as they would be had everything been drawn. */
export const lacking = new Set();

/** The colour, depth or stencil of a texture, a renderbuffer or a canvas. */
export class Surface {
  /** The frame from which drawing would have made it right. */
  lacksSince = Infinity;
  /** The last frame in which it went into something that lasts. */
  keptAt = -Infinity;
  /** Whether it has layers, levels or faces, which are not told apart. */
  hasParts = false;
  /** Whether it may be wrong outside the region that is wiped. */
  #isSpoilt = false;
  #region = WHOLE;
  wipedAt = -Infinity;
  /** How many frames there were between the last wipes. */
  #lives = [Infinity];

  /**
   * @param {number} bit What `clear` calls it.
   * @param {boolean} isShown
   */
  constructor(bit, isShown = false) {
    this.bit = bit;
    this.isShown = isShown;
  }

  /** @param {string} region What is about to be replaced. */
  wipe(region) {
    const isFirst = this.wipedAt < drawing.frame;
    const isSame = region === WHOLE || region === this.#region;
    if (this.hasParts || (!isFirst && !isSame)) return;
    if (isFirst) this.#lives = isSame ? [drawing.frame - this.wipedAt, ...this.#lives].slice(0, STEADY) : [Infinity];
    [this.wipedAt, this.#region] = [drawing.frame, region];
    this.#isSpoilt = region !== WHOLE && (this.#isSpoilt || (!isSame && lacking.has(this)));
    if (!this.#isSpoilt && lacking.delete(this)) this.lacksSince = Infinity;
  }

  /** @param {string[]} bounds The boxes that some drawing stays in. */
  hasWiped(bounds) {
    return this.wipedAt === drawing.frame && (this.#region === WHOLE || bounds.includes(this.#region));
  }

  /** For how many frames what is drawn on it now is likely to stay. */
  get life() {
    return drawing.frame - this.keptAt > STEADY ? Math.max(...this.#lives) : Infinity;
  }

  /**
   * @param {number} since
   * @param {string[]} bounds
   */
  lack(since, bounds) {
    if (since === Infinity) return;
    this.lacksSince = Math.min(this.lacksSince, since);
    this.#isSpoilt ||= !this.hasWiped(bounds);
    lacking.add(this);
  }
}

/**
 * Notes that some surfaces are to be drawn on others, and says whether that is needed.
 * @param {Surface[]} sources
 * @param {Surface[]} targets
 * @param {string[]} bounds
 */
export function isNeeded(sources, targets, bounds) {
  const keptAt = Math.max(...targets.map((it) => (it.hasWiped(bounds) ? it.keptAt : drawing.frame)));
  targets.forEach((it) => (it.keptAt = keptAt));
  const life = Math.max(1, ...targets.map((it) => it.life));
  if (life === Infinity) sources.forEach((it) => (it.keptAt = drawing.frame));
  const isMade = drawing.readsBack || drawing.frame + life > drawing.nextPicture;
  const since = Math.min(isMade ? Infinity : drawing.frame, ...[...sources, ...targets].map((it) => it.lacksSince));
  targets.forEach((it) => it.lack(since, bounds));
  return isMade;
}

/** The frame from which everything must be drawn, if a picture of the page would be wrong now. */
export function missedSince() {
  const since = Math.min(...Array.from(lacking, (it) => (it.isShown ? it.lacksSince : Infinity)));
  return since < Infinity ? since : null;
}
