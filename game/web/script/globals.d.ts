// What the script and the Rust program that injects it say to each other.

/** What the program puts before the script. */
declare const SETTINGS: {
  /** Four 32-bit words. */
  seed: number[];
  /** The game's time as this page starts, in milliseconds. */
  start: number;
  /** The wall clock at the game's time 0, in milliseconds since 1970. */
  epoch: number;
  live: boolean;
  /** The tweaks that the page starts with, as JSON. */
  tweaks: string;
  /** Whether its frames are timed. A worker's are not. */
  profile?: boolean;
  /** The scripts for audio worklets, and for the worker that writes a canvas. */
  worklet: string;
  pixelWriter: string;
};

/** Input, in the numbers of a take. */
type Input =
  | KeyInput
  | { type: "text"; text: string }
  | { type: "move"; x: number; y: number; dx: number; dy: number }
  | { type: "button"; button: number; down: boolean; clicks: number }
  | { type: "wheel"; dx: number; dy: number }
  | { type: "focus" | "hover"; has: boolean }
  | { type: "resize" }
  | PadInput;

interface KeyInput {
  type: "key";
  scancode: number;
  /** Its character on the player's layout, with no modifier, or else 0. */
  keycode: number;
  modifiers: number;
  down: boolean;
  repeat: boolean;
  /** What it types. */
  text: string;
}

type PadInput =
  | { type: "pad"; pad: number; connected: boolean }
  | { type: "padButton"; pad: number; button: number; down: boolean }
  | { type: "padAxis"; pad: number; axis: number; value: number };

interface Step {
  frame: number;
  /** When the frame begins, in milliseconds. */
  time: number;
  /** Frames a second, as a whole number or a fraction. */
  rate: string;
  inputs: Input[];
  /** Whether a player is listening. */
  isHeard: boolean;
  /** As JSON, if they have changed. */
  tweaks: string | null;
  /** Which of WebGL's drawing it does without. */
  leavesOut: "nothing" | "unseen" | "all";
  /** The first frame, from this one on, that may be seen. */
  nextPicture: number;
}

interface Sound {
  rate: number;
  /** Left and right in turn, as floats in base 64. */
  samples: string;
}

type NoticeKind = "other" | "threads" | "network" | "undrawn";

/** A platform object whose members are replaced by name. */
type Native = any;
