const canvas = /** @type {HTMLCanvasElement} */ (document.querySelector("canvas"));
const pen = /** @type {CanvasRenderingContext2D} */ (canvas.getContext("2d"));
const stars = Array.from({ length: 60 }, () => [Math.random() * 960, Math.random() * 380]);

/** @type {(color: string, x: number, y: number, width: number, height: number) => void} */
function box(color, x, y, width, height) {
  pen.fillStyle = color;
  pen.fillRect(Math.round(x), Math.round(y), width, height);
}

/** @type {(color: string, corners: number[][]) => void} */
function shape(color, corners) {
  pen.fillStyle = color;
  pen.beginPath();
  for (const [x, y] of corners) pen.lineTo(x, y);
  pen.fill();
}

/**
 * @param {{ground: number, player: {x: number, y: number, lives: number, safeFor: number}, thorns: {x: number}[],
 *   sparks: {x: number, y: number}[], score: number, time: number}} world
 */
export function draw({ ground, player, thorns, sparks, score, time }) {
  box("#10142a", 0, 0, 960, 540);
  for (const [x, y] of stars) box("#59629a", x, y, 2, 2);
  box("#27463a", 0, ground, 960, 540 - ground);
  for (const { x } of thorns) shape("#d0455b", [[x - 20, ground], [x - 10, ground - 28], [x, ground - 6], [x + 10, ground - 28], [x + 20, ground]]);
  for (const spark of sparks) {
    const [x, y] = [spark.x, spark.y + 4 * Math.sin(time / 200 + spark.x)];
    shape("#ffd866", [[x, y - 12], [x + 8, y], [x, y + 12], [x - 8, y]]);
  }
  box(player.safeFor % 10 < 5 ? "#e8ecff" : "#7a80a8", player.x - 12, player.y - 40, 24, 40);
  box("#ffd866", player.x + 14, player.y - 28, 8, 12);
  pen.font = "24px sans-serif";
  pen.fillText(`Sparks ${score} of 5    Lives ${player.lives}`, 24, 40);
  if (player.lives <= 0 || sparks.length === 0) pen.fillText(player.lives > 0 ? "The lantern is lit" : "The lantern is out", 390, 220);
}
