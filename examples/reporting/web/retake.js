// Lets a page run without Retake. Under `retake web`, `window.retake` is there already, and this does nothing.

globalThis.retake ??= {
  tweaks: {},
  tweak: (_name, usual) => usual,
  state() {},
  statistic() {},
  marker() {},
  position() {},
};
