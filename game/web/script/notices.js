// What the user should know.

/** @type {Set<string>} */
const told = new Set();

/** @type {{kind: NoticeKind, text: string}[]} Those that the program has not had yet. */
export const notices = [];

/**
 * @param {NoticeKind} kind
 * @param {string} text
 */
export function notice(kind, text) {
  if (!told.has(text)) notices.push({ kind, text });
  told.add(text);
}
