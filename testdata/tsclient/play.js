// Plays the demo cart with the official TypeScript client, and prints the
// tools' names and the last screen as JSON.
//
//   node play.js stdio PATH_OF_PLAYHEAD
//   node play.js http URL TOKEN
import assert from "node:assert/strict";
import { Buffer } from "node:buffer";
import { argv, env, stdout } from "node:process";
import { URL } from "node:url";

import { Client } from "@modelcontextprotocol/sdk/client/index.js";
import { StdioClientTransport } from "@modelcontextprotocol/sdk/client/stdio.js";
import { StreamableHTTPClientTransport } from "@modelcontextprotocol/sdk/client/streamableHttp.js";

const [kind, target, token] = argv.slice(2);
const client = new Client({ name: "tsclient", version: "1" });
await client.connect(
  kind === "stdio"
    ? new StdioClientTransport({ command: target, env })
    : new StreamableHTTPClientTransport(new URL(target), {
        requestInit: { headers: { Authorization: `Bearer ${token}` } },
      }),
);

/**
 * @param {string} name
 * @param {Record<string, unknown>} args
 * @returns {Promise<{ json: any, pictures: { mimeType: string, data: string }[] }>}
 */
async function call(name, args) {
  const { content, isError } = await client.callTool({ name, arguments: args });
  const [{ text }, ...pictures] = content;
  assert.ok(!isError, `${name}: ${text}`);
  return { json: JSON.parse(text), pictures };
}

/** @returns {Promise<number>} */
async function playerX() {
  const { json } = await call("pico8_read", { globals: ["player.x"] });
  return json.values["player.x"];
}

try {
  const { tools } = await client.listTools();
  const boot = await call("pico8_boot", { cart_path: "demo", seed: 1 });
  const before = await playerX();
  const step = await call("pico8_step", { buttons: ["right"], frames: 30 });
  const after = await playerX();

  assert.equal(step.json.frame, boot.json.frame + 30);
  assert.ok(after > before, `player.x went from ${before} to ${after}`);
  assert.equal(step.pictures[0].mimeType, "image/png");
  assert.equal(Buffer.from(step.pictures[0].data, "base64").toString("latin1", 0, 4), "\x89PNG");
  stdout.write(JSON.stringify({ tools: tools.map((tool) => tool.name), screen: step.json.screen }));
} finally {
  await client.close();
}
