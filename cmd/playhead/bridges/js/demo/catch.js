// Catch the drops with the left and right keys.
/* exported update, draw */
const anywhere = () => Math.floor(Math.random() * 92);
let x = 42, score = 0, drop_x = anywhere(), drop_y = 0;

/** @param {string[]} keys */
function update(keys) {
  x = Math.max(0, Math.min(84, x + Number(keys.includes("ArrowRight")) - Number(keys.includes("ArrowLeft"))));
  if (++drop_y === 58) {
    if (x - 4 < drop_x && drop_x < x + 12) console.log("caught", ++score);
    drop_x = anywhere();
    drop_y = 0;
  }
}

/** @param {(x: number, y: number, width: number, height: number, color: number[]) => void} rectangle */
function draw(rectangle) {
  rectangle(0, 0, 96, 64, [20, 24, 48]);
  rectangle(1, 1, 2 * score, 2, [255, 255, 255]);
  rectangle(drop_x, drop_y, 4, 4, [90, 200, 255]);
  rectangle(x, 60, 12, 3, [255, 200, 80]);
}
