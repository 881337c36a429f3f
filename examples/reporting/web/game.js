// A square runs, and space makes it jump.
/* global retake */

const pen = /** @type {CanvasRenderingContext2D} */ (document.querySelector("canvas")?.getContext("2d"));
let [distance, height, speed, highest, isPressed] = [0, 0, 0, 0, false];
addEventListener("keydown", (event) => (isPressed ||= event.code === "Space"));
addEventListener("keyup", (event) => (isPressed &&= event.code !== "Space"));

function step() {
  if (isPressed && height === 0) {
    speed = 5;
    retake.marker("jump");
  }
  speed -= retake.tweak("gravity", 0.5);
  height = Math.max(0, height + speed);
  highest = Math.max(highest, height);
  distance += 1;

  retake.state("height", height);
  retake.statistic("highest", highest);
  retake.position("meadow", distance);

  pen.clearRect(0, 0, 160, 120);
  pen.fillStyle = "#ff8000";
  pen.fillRect(distance % 160, 100 - height, 16, 16);
  requestAnimationFrame(step);
}
requestAnimationFrame(step);
