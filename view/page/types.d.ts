// What the server sends and takes. Each is named where Rust makes or reads it.

/** The first frame, and the one after the last. */
type Span = [number, number];

interface Flag {
  frame: number;
  text: string;
}

interface Take {
  name: string;
  game: string;
  frames: number;
  fps: number;
  markers: Flag[];
  faults: Flag[];
  lanes: { name: string; spans: Span[] }[];
}

interface PreviewState {
  /** How many have been rendered. */
  frames: number;
  isDone: boolean;
  notes: string[];
  desync: Flag | null;
  error: string | null;
}

/** A row's cells as they are written. */
interface Shot {
  source: string;
  from: string;
  to: string;
  length: string;
  speed: string;
  text: string;
  /** Where it lies, if it is of this take. */
  frames: Span | null;
}

interface ShotList {
  name: string;
  version: string;
  shots: Shot[];
  error?: string;
}

type ShotChange =
  | { action: "add"; from: number; to: number }
  | { action: "remove"; version: string; shot: number }
  | { action: "move"; version: string; shot: number; to: number }
  | { action: "undo" };

interface Render {
  video: string;
  progress: number;
  isDone: boolean;
  error: string | null;
}

interface State {
  preview: PreviewState;
  list: ShotList;
  render: Render | null;
}
