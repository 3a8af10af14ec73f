// Times Playhead against playwright-mcp and Playwright on some games, in one run. See docs/web.md.
// usage: node peers.mjs PLAYHEAD CHROME FOLDER_WITH_NODE_MODULES GAME_FOLDER...
import { spawn } from "node:child_process";
import fs from "node:fs";
import http from "node:http";
import { createRequire } from "node:module";
import os from "node:os";
import path from "node:path";
import readline from "node:readline";

const [playhead, chrome, peers, ...games] = process.argv.slice(2);
const scratch = fs.mkdtempSync(path.join(os.tmpdir(), "peers-"));

async function connect(program, args) {
  const child = spawn(program, args, { cwd: scratch, env: { ...process.env, PLAYHEAD_STATE_DIR: scratch }, stdio: ["pipe", "pipe", "ignore"] });
  const waiting = [];
  const send = (message) => child.stdin.write(JSON.stringify({ jsonrpc: "2.0", ...message }) + "\n");
  const ask = (method, params) => new Promise((resolve) => send({ id: waiting.push(resolve), method, params }));
  readline.createInterface({ input: child.stdout }).on("line", (line) => {
    const { id, method, result } = JSON.parse(line);
    if (!method) waiting[id - 1](result);
  });
  await ask("initialize", { protocolVersion: "2025-06-18", capabilities: {}, clientInfo: { name: "peers", version: "1" } });
  send({ method: "notifications/initialized" });
  const call = async (name, args = {}) => {
    const result = await ask("tools/call", { name, arguments: args });
    if (result.isError || result.content[0].text.includes('"incomplete"')) throw new Error(`${name}: ${result.content[0].text.slice(0, 200)}`);
  };
  return { call, close: () => child.stdin.end() };
}

/** Returns the median milliseconds of some tries. */
async function time(tries, work, between = () => {}) {
  const all = [];
  while (all.length < tries) {
    await between();
    const began = performance.now();
    await work();
    all.push(performance.now() - began);
  }
  return all.sort((a, b) => a - b)[tries >> 1];
}

const types = { ".html": "text/html; charset=utf-8", ".js": "text/javascript", ".css": "text/css", ".svg": "image/svg+xml" };
const server = http.createServer((request, response) => {
  const [, game, ...rest] = new URL(request.url, "http://localhost").pathname.split("/");
  fs.readFile(path.join(games[game] ?? scratch, ...rest), (error, data) => response.writeHead(error ? 404 : 200, { "content-type": types[path.extname(rest.at(-1) ?? "")] ?? "" }).end(data));
});
await new Promise((done) => server.listen(0, "127.0.0.1", done));

const ours = await connect(playhead, ["--no-viewer"]);
const mcp = await connect("node", [`${peers}/node_modules/@playwright/mcp/cli.js`, "--headless", "--isolated", "--no-sandbox", "--executable-path", chrome, "--viewport-size", "640x480"]);
const browser = await createRequire(`${peers}/`)("playwright-core").chromium.launch({ executablePath: chrome });
const rest = () => new Promise((done) => setTimeout(done, 700));
const rows = [];
for (const [i, game] of games.entries()) {
  const url = `http://127.0.0.1:${server.address().port}/${i}/index.html`;
  const page = await browser.newPage({ viewport: { width: 640, height: 480 } });
  const row = {};
  try {
    const boot = () => ours.call("game_boot", { path: game, seed: 1, screenshot: false, options: { width: 640, height: 480, offline: true } });
    await boot();
    row.boot = await time(3, boot, () => ours.call("game_shutdown").then(rest));
    row.frames = await time(1, () => ours.call("game_step", { frames: 600, screenshot: false }));
    let presses = 0;
    row.step = await time(5, () => ours.call("game_step", { keys: presses++ % 2 ? [] : ["right"] }));
    await ours.call("game_shutdown");

    const leave = () => mcp.call("browser_navigate", { url: "about:blank" });
    row.navigate = await time(3, () => mcp.call("browser_navigate", { url }), () => leave().then(rest));
    row.press = await time(5, () => mcp.call("browser_press_key", { key: "ArrowRight" }).then(() => mcp.call("browser_take_screenshot", { type: "png" })));
    await leave();

    row.goto = await time(3, () => page.goto(url), () => page.goto("about:blank").then(rest));
    await page.clock.install({ time: 0 });
    await page.clock.pauseAt(1000);
    await page.goto(url);
    row.runFor = await time(1, () => page.clock.runFor(10000));
    rows.push(row);
    console.log(path.basename(game), Object.entries(row).map(([name, ms]) => `${name} ${ms.toFixed(0)}`).join(", "));
  } catch (error) {
    console.log(path.basename(game), "is left out:", error.message.slice(0, 200));
  }
  await page.close();
}
const mean = (name) => Math.exp(rows.reduce((sum, row) => sum + Math.log(row[name]), 0) / rows.length);
for (const [mine, theirs] of [["step", "press"], ["frames", "runFor"], ["boot", "navigate"], ["boot", "goto"]]) {
  console.log(`${mine} ${mean(mine).toFixed(0)} ms, ${theirs} ${mean(theirs).toFixed(0)} ms: ${(mean(mine) / mean(theirs)).toFixed(2)} over ${rows.length} games`);
}
await browser.close();
[ours, mcp, server].forEach((each) => each.close());
setTimeout(() => fs.rmSync(scratch, { recursive: true, force: true }), 1000);
