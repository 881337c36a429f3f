// Random numbers, all from the take's seed.

import { scope, wrap } from "./patch.js";

const generator = Uint32Array.from(SETTINGS.seed);

/** How many numbers the game has drawn. */
export const entropy = { drawn: 0 };

/** Chris Doty-Humphrey's small fast generator. */
export function randomWord() {
  const [a, b, c] = generator;
  const word = (a + b + generator[3]++) >>> 0;
  generator.set([b ^ (b >>> 9), c + (c << 3), ((c << 21) | (c >>> 11)) + word]);
  entropy.drawn++;
  return word;
}

/** @param {number} word */
export function stir(word) {
  generator[0] ^= word;
  for (let round = 0; round < 12; round++) randomWord();
}

Math.random = () => randomWord() / 2 ** 32;
wrap(scope.Crypto?.prototype, "getRandomValues", (real) => {
  const array = real();
  const bytes = new Uint8Array(array.buffer, array.byteOffset, array.byteLength);
  bytes.forEach((_, at) => (bytes[at] = randomWord()));
  return array;
});
wrap(scope.Crypto?.prototype, "randomUUID", () => {
  return "xxxxxxxx-xxxx-4xxx-8xxx-xxxxxxxxxxxx".replace(/x/g, () => (randomWord() % 16).toString(16));
});
