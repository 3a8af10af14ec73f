// The game: Conway's Life, on a square whose edges meet.

import { createHash } from "node:crypto";
import { PNG } from "pngjs";

const side = 64;
const cellSize = 4;

/** @typedef {Uint8Array} Board 1 for each living cell, row by row */

/**
 * @param {number} seed
 * @returns {Board} the same one for the same seed
 */
export function soup(seed) {
  const noise = createHash("shake128", { outputLength: side * side }).update(String(seed));
  return Uint8Array.from(noise.digest(), (byte) => Number(byte < 80));
}

/**
 * @param {Board} board
 * @returns {Board}
 */
export function nextGeneration(board) {
  return board.map((alive, i) => {
    const x = i % side;
    const y = (i - x) / side;
    let neighbours = -alive;
    for (let row = y + side - 1; row <= y + side + 1; row++) {
      for (let column = x + side - 1; column <= x + side + 1; column++) {
        neighbours += board[(row % side) * side + (column % side)];
      }
    }
    return Number(neighbours === 3 || (neighbours === 2 && alive === 1));
  });
}

/** @param {Board} board */
export function population(board) {
  return board.reduce((sum, alive) => sum + alive, 0);
}

/**
 * @param {Board} board
 * @returns {Buffer} a PNG file
 */
export function picture(board) {
  const size = side * cellSize;
  const png = new PNG({ width: size, height: size });
  for (let y = 0; y < size; y++) {
    for (let x = 0; x < size; x++) {
      const alive = board[Math.floor(y / cellSize) * side + Math.floor(x / cellSize)];
      png.data.writeUInt32BE(alive ? 0x40e090ff : 0x101820ff, 4 * (y * size + x));
    }
  }
  return PNG.sync.write(png, { filterType: 0 });
}
