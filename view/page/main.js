// The page's commands.

import { element, find, make, toast } from "./dom.js";
import { bind } from "./keys.js";
import { frame, lastFrame, pause, seek, shuttle, step, toggleMute, togglePlay } from "./player.js";
import { getJson, isConnected, post, take } from "./server.js";
import { changeList, markIn, markOut, toggleRender } from "./shots.js";
import "./status.js";
import { showAll, showMarking, zoom } from "./timeline.js";
import { faults } from "./tracks.js";

const MOST_SUGGESTIONS = 200;

const jump = find("jump", HTMLInputElement);
const help = find("keys", HTMLDialogElement);
const second = Math.round(take.fps) || 1;

const places = () => [...take.markers, ...faults()].map((flag) => flag.frame);
const toEarlierMarker = () => seek(Math.max(0, ...places().filter((place) => place < frame)));
const toLaterMarker = () => seek(Math.min(lastFrame, ...places().filter((place) => place > frame)));

/** @param {number | undefined} at */
function beginShot(at) {
  markIn(at);
  showMarking();
}

const endShot = () => markOut().finally(showMarking);

async function saveStill() {
  toast(`Rendering frame ${frame}…`);
  toast(`Saved ${await post(`still/${frame}`)}`);
}

async function copyContinuation() {
  const command = await getJson(`continuation/${frame}`);
  const copying = navigator.clipboard.writeText(command);
  toast(`${await copying.then(() => "Copied").catch(() => "Copy this command")}:\n${command}`);
}

jump.addEventListener("keydown", async ({ key }) => {
  if (key === "Enter") seek(await post("locate", jump.value.trim()));
  else if (key !== "Escape") return;
  jump.value = "";
  jump.blur();
});
const names = [...new Set(take.markers.map(({ text }) => text))].slice(0, MOST_SUGGESTIONS);
element("markers").append(...names.map((value) => make("option", { value })));
help.addEventListener("click", () => help.close());

// Whatever fails, the user hears of it here.
addEventListener("unhandledrejection", ({ reason }) => {
  toast(isConnected ? (reason?.message ?? String(reason)) : "retake view has ended.", true);
});

bind(
  [
    { does: "Play or pause", keys: { Space: togglePlay } },
    { does: "Play back, stop or play; again is faster", keys: { J: () => shuttle(-1), K: pause, L: () => shuttle(1) } },
    { does: "Step one frame", keys: { "←": () => step(-1), "→": () => step(1) } },
    { does: "Step one second", keys: { "Shift+←": () => step(-second), "Shift+→": () => step(second) } },
    { does: "Go to the marker before or after", keys: { "↑": toEarlierMarker, "↓": toLaterMarker } },
    { does: "Go to the start or the end", keys: { Home: () => seek(0), End: () => seek(lastFrame) } },
    { does: "Go to a frame, time or marker", keys: { G: () => jump.focus() } },
    { does: "Begin a shot, and end it", keys: { I: () => beginShot(frame), O: endShot } },
    { does: "Forget the shot that is begun", keys: { Esc: () => beginShot(undefined) } },
    { does: "Undo a change to the list", keys: { "Ctrl+Z": () => changeList({ action: "undo" }) } },
    { does: "Zoom in or out, as the wheel does", keys: { "+": () => zoom(2), "-": () => zoom(0.5) } },
    { does: "Show the whole take", keys: { 0: showAll } },
    { does: "Save a still", keys: { S: saveStill } },
    { does: "Copy the command that continues from here", keys: { C: copyContinuation } },
    { does: "Mute", keys: { M: toggleMute } },
    { does: "Show these keys", keys: { "?": () => help.showModal() } },
  ],
  {
    back: () => step(-1),
    play: togglePlay,
    forward: () => step(1),
    mute: toggleMute,
    in: () => beginShot(frame),
    out: endShot,
    still: saveStill,
    continue: copyContinuation,
    render: toggleRender,
    "zoom-in": () => zoom(2),
    "zoom-out": () => zoom(0.5),
    fit: showAll,
    help: () => help.showModal(),
  },
);
