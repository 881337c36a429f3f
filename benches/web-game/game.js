// A 2D game's work: a detailed ground that scrolls, sprites, text, and a sound twice a second.

const context = document.querySelector("canvas").getContext("2d");
const sound = new AudioContext();
const TILE = 80;

const tiles = Array.from({ length: 8 }, (_, number) => {
  const tile = Object.assign(document.createElement("canvas"), { width: TILE, height: TILE });
  const pen = tile.getContext("2d");
  for (let cell = 0; cell < 400; cell++) {
    pen.fillStyle = `hsl(${number * 20 + 60} 45% ${25 + ((cell * cell * (number + 3)) % 23)}%)`;
    pen.fillRect((cell % 20) * 4, Math.floor(cell / 20) * 4, 4, 4);
  }
  return tile;
});
let step = 0;

function frame() {
  requestAnimationFrame(frame);
  const scrolled = ++step * 3;
  for (let column = Math.floor(scrolled / TILE); column * TILE < scrolled + 1280; column++) {
    for (let row = 0; row < 9; row++) {
      context.drawImage(tiles[(column * 7 + row * row) % tiles.length], column * TILE - scrolled, row * TILE);
    }
  }
  for (let sprite = 0; sprite < 100; sprite++) {
    context.fillStyle = `hsl(${sprite * 37} 90% 60%)`;
    context.beginPath();
    context.arc(640 + 600 * Math.sin(step / 70 + sprite), 360 + 330 * Math.cos(step / 50 + sprite * 3), 12, 0, 7);
    context.fill();
  }
  context.font = "32px sans-serif";
  context.fillText(`Score ${step}`, 20, 40);
  if (step % 30) return;
  const beep = new OscillatorNode(sound);
  beep.connect(sound.destination);
  beep.start();
  beep.stop(sound.currentTime + 0.1);
}
requestAnimationFrame(frame);
