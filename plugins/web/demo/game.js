// Lantern: walk with the arrow keys, jump with space, and gather the five sparks. Thorns cost a life.
import { draw } from "./draw.js";

const ground = 440;
const player = { x: 80, y: ground, fall: 0, lives: 3, safeFor: 0 };
const thorns = [{ x: 330 }, { x: 620 }];
let sparks = [{ x: 200, y: 420 }, { x: 330, y: 320 }, { x: 480, y: 420 }, { x: 620, y: 320 }, { x: 860, y: 420 }];
let score = 0;

const held = new Set();
addEventListener("keydown", (event) => held.add(event.key));
addEventListener("keyup", (event) => held.delete(event.key));

function move() {
  if (held.has("ArrowLeft")) player.x = Math.max(player.x - 4, 20);
  if (held.has("ArrowRight")) player.x = Math.min(player.x + 4, 940);
  if (held.has(" ") && player.y === ground) player.fall = -14;
  player.fall += 0.8;
  player.y = Math.min(player.y + player.fall, ground);
}

function gather() {
  const left = sparks.filter((spark) => Math.hypot(spark.x - player.x, spark.y - (player.y - 20)) > 30);
  if (left.length === sparks.length) return;
  score += sparks.length - left.length;
  sparks = left;
}

function hurt() {
  player.lives -= 1;
  player.safeFor = 60;
  console.log(`ouch: ${player.lives} lives left`);
}

function touchThorns() {
  if (player.safeFor > 0) player.safeFor -= 1;
  const isOnThorn = thorns.some((thorn) => Math.abs(thorn.x - player.x) < 24 && player.y > ground - 24);
  if (isOnThorn) hurt();
}

/** @param {number} time */
function frame(time) {
  if (player.lives > 0 && sparks.length > 0) {
    move();
    gather();
    touchThorns();
  }
  draw({ ground, player, thorns, sparks, score, time });
  requestAnimationFrame(frame);
}

frame(0);
