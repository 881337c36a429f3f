// `:hover` and `:active`. The browser gives them only to the real mouse, so the page's rules are
// rewritten to use attributes.

/** @type {WeakMap<CSSStyleSheet, number>} How many rules each had when it was rewritten. */
const ruleCounts = new WeakMap();
/** @type {Set<string>} */
const styledStates = new Set();

/** @param {CSSRuleList} rules */
function rewriteRules(rules) {
  for (const rule of rules) {
    if (rule instanceof CSSStyleRule) {
      const selector = rule.selectorText.replace(/(?<!\\):(hover|active)(?![\w-])/g, (_, state) => {
        styledStates.add(state);
        return `[data-retake-${state}]`;
      });
      if (selector !== rule.selectorText) rule.selectorText = selector;
    }
    if (rule instanceof CSSImportRule && rule.styleSheet) rewriteSheet(rule.styleSheet);
    else if ("cssRules" in rule) rewriteRules(/** @type {CSSGroupingRule} */ (rule).cssRules);
  }
}

/** @param {CSSStyleSheet} sheet */
function rewriteSheet(sheet) {
  // Another site's sheet cannot be read.
  if (sheet.href && !sheet.href.startsWith(`${location.origin}/`)) return;
  if (ruleCounts.get(sheet) !== sheet.cssRules.length) rewriteRules(sheet.cssRules);
  ruleCounts.set(sheet, sheet.cssRules.length);
}

export function rewriteSheets() {
  [...document.styleSheets, ...document.adoptedStyleSheets].forEach(rewriteSheet);
}

/**
 * @param {Element[]} elements
 * @param {"hover" | "active"} state
 * @param {boolean} has
 */
export function setState(elements, state, has) {
  if (styledStates.has(state)) elements.forEach((element) => element.toggleAttribute(`data-retake-${state}`, has));
}
