// A Playhead bridge for a tiny engine: a game is a script with update(keys) and draw(rectangle).
// Put your own engine in place of boot, run and picture. Playhead's docs/bridge.md has every message.
import fs from "node:fs";
import net from "node:net";
import path from "node:path";
import readline from "node:readline";
import util from "node:util";
import vm from "node:vm";

const WIDTH = 96, HEIGHT = 64;
const pixels = Buffer.alloc(WIDTH * HEIGHT * 3);
/** @type {string[]} */
const log = [];
const game = vm.createContext({ console: { log: (/** @type {unknown[]} */ ...values) => log.push(util.format(...values)) } });
let file = "";

/** @type {(x: number, y: number, width: number, height: number, color: number[]) => void} */
function rectangle(x, y, width, height, color) {
  const left = Math.max(x, 0), right = Math.min(x + width, WIDTH), rgb = Buffer.from(color);
  for (let row = Math.max(y, 0); left < right && row < Math.min(y + height, HEIGHT); row++) {
    pixels.fill(rgb, (row * WIDTH + left) * 3, (row * WIDTH + right) * 3);
  }
}

/** @param {any} error */
function failure(error) {
  const stack = String(error?.stack).split("\n").filter(line => line.includes(`${file}:`)).map(line => line.replace(/^\s*at /, ""));
  return { message: String(error), file, line: Number(stack[0]?.match(/:(\d+)/)?.[1] ?? 0), stack };
}

/** @param {string} expression */
function valueOf(expression) {
  try {
    const value = vm.runInContext(`(${expression}\n)`, game);
    return { value: JSON.parse(JSON.stringify(value) ?? "null"), holds: Boolean(value) };
  } catch (/** @type {any} */ error) {
    return { error: String(error), malformed: error?.name === "SyntaxError" };
  }
}

/** @type {Record<string, (message: any) => object>} */
const handlers = {
  boot(message) {
    const answer = { can: ["keys", "evaluate"], play_buttons: ["left", "right"] };
    let state = message.seed;
    vm.runInContext("Math", game).random = () => (state = (Math.imul(state, 1664525) + 1013904223) >>> 0) / 2 ** 32;
    file = path.basename(message.path);
    try {
      vm.runInContext(fs.readFileSync(message.path, "utf8"), game, file);
      return answer;
    } catch (error) {
      return { ...answer, error: failure(error) };
    }
  },
  run(message) {
    let frames = 0;
    try {
      for (const span of message.spans) {
        for (let i = 0; i < span.frames; i++) {
          frames++;
          game.update(span.input.keys ?? []);
          game.draw(rectangle);
        }
      }
      return { frames };
    } catch (error) {
      return { frames, error: failure(error) };
    }
  },
  picture: () => ({ width: WIDTH, height: HEIGHT, format: "rgb", bytes: pixels.length }),
  evaluate: message => ({ values: message.expressions.map(valueOf) }),
};

const link = net.connect({ host: "127.0.0.1", port: Number(process.env.PLAYHEAD_PORT), noDelay: true });
link.write(`${process.env.PLAYHEAD_SECRET}\n`);
for await (const line of readline.createInterface({ input: link })) {
  const message = JSON.parse(line), answer = handlers[message.do](message);
  link.write(`${JSON.stringify({ ...answer, log: log.splice(0) })}\n`);
  if ("bytes" in answer) link.write(pixels);
}
