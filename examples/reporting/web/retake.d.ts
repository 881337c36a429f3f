// The types of `window.retake`.

interface Retake {
  /** Those that a sheet or a take has set. */
  tweaks: Record<string, unknown>;
  tweak<T extends boolean | number | string>(name: string, usual: T): T;
  state(name: string, value: unknown): void;
  statistic(name: string, value: unknown): void;
  marker(name: string): void;
  position(track: string, distance: number): void;
}

declare var retake: Retake;
