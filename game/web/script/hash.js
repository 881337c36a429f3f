// The hashes of what a frame draws and what it sounds.

/** Of a longer array, only so many evenly spaced items count. */
const MOST_ITEMS = 1 << 14;

const oneFloat = new Float32Array(1);
const itsBits = new Int32Array(oneFloat.buffer);

class Hash {
  /** @type {number | null} */
  #sum = null;

  /** @param {number} word */
  word(word) {
    const mixed = Math.imul((this.#sum ?? 1) ^ word, 0x9e3779b1);
    this.#sum = mixed ^ (mixed >>> 15);
  }

  /** @param {unknown} value A number, a text or a flag. Anything else does not count. */
  value(value) {
    if (typeof value === "number" || typeof value === "boolean") {
      oneFloat[0] = Number(value) || 0;
      this.word(itsBits[0]);
    } else if (typeof value === "string" && !value.includes("blob:")) {
      const stride = Math.ceil(value.length / MOST_ITEMS);
      this.word(value.length);
      for (let at = 0; at < value.length; at += stride) this.word(value.charCodeAt(at));
    }
  }

  /** @param {ArrayLike<number>} items */
  items(items, from = 0, count = items.length - from) {
    const stride = Math.ceil(count / MOST_ITEMS) | 1;
    for (let at = from; at < from + count; at += stride) this.value(items[at]);
  }

  /** Of what it has had since the last time, if anything. */
  take() {
    const sum = this.#sum;
    this.#sum = null;
    return sum === null ? null : sum >>> 0;
  }
}

export const drawn = new Hash();
export const heard = new Hash();
