// The plugin's process: it serves plugin.proto to the host that started it.

import { timingSafeEqual } from "node:crypto";
import { fileURLToPath } from "node:url";
import grpc from "@grpc/grpc-js";
import { loadSync } from "@grpc/proto-loader";
import { parseArguments } from "./arguments.js";
import { eventsSent, followHost, restore } from "./sessions.js";
import { actions, tools } from "./tools.js";

/** @typedef {{ name: string, arguments: Buffer, client: string, session_id: string, time_ms: number }} Request */

// A plugin that lives elsewhere keeps a copy of this file.
const proto = fileURLToPath(new URL("../../sdk/pluginpb/plugin.proto", import.meta.url));

const description = {
  name: "life",
  version: "1.0.0",
  instructions: "Life: life_boot starts a random board, and life_step runs generations of it.",
  restores: true,
  actions: Object.keys(actions),
  tools: Object.entries(tools).map(([name, { description, properties, destructive }]) => {
    return { name, description, destructive, input_schema: JSON.stringify({ type: "object", properties }) };
  }),
};

/** @param {unknown} error */
const oneLine = (error) => String(error instanceof Error ? error.message : error).replace(/\s+/g, " ");

/**
 * @param {Record<string, import("./tools.js").Tool>} offered
 * @returns {grpc.handleBidiStreamingCall<Request, object>}
 */
const serving = (offered) => (stream) => {
  const stop = new AbortController();
  stream.on("end", () => stop.abort());
  stream.on("data", async (/** @type {Request} */ request) => {
    const timer = setTimeout(() => stop.abort(), request.time_ms);
    let result;
    try {
      if (!Object.hasOwn(offered, request.name)) throw new Error(`life does not offer ${request.name}`);
      const tool = offered[request.name];
      const { value, images } = await tool.run(
        {
          client: request.client,
          sessionId: request.session_id,
          signal: stop.signal,
          progress: (done, total) => stream.write({ progress: { done, total } }),
        },
        parseArguments(request.name, tool.properties, request.arguments.toString()),
      );
      result = { text: JSON.stringify(value), images };
    } catch (error) {
      result = { text: oneLine(error), is_error: true };
    }
    clearTimeout(timer);
    stream.write({ result: { ...result, events_sent: eventsSent } });
    stream.end();
  });
};

/** @type {grpc.handleUnaryCall<object, object>} */
const describe = (_, reply) => reply(null, description);

/** @type {grpc.handleUnaryCall<{ session_id: string, entries: Buffer[] }, object>} */
function restoreSession({ request }, reply) {
  try {
    restore(request.session_id, request.entries);
    reply(null, {});
  } catch (error) {
    reply({ code: grpc.status.FAILED_PRECONDITION, details: oneLine(error) });
  }
}

const secret = Buffer.from(process.env.PLAYHEAD_PLUGIN_SECRET ?? "");
if (secret.length === 0) {
  console.error("This is a plugin, for Playhead to start: playhead --plugin-dir FOLDER");
  process.exit(1);
}

/** @type {grpc.ServerInterceptor} Any user of this machine can dial the port. */
function requireSecret(_, call) {
  return new grpc.ServerInterceptingCall(call, {
    start: (next) =>
      next({
        onReceiveMetadata(metadata, next) {
          const given = Buffer.from(metadata.get("playhead-secret").join());
          if (given.length === secret.length && timingSafeEqual(given, secret)) next(metadata);
          else call.sendStatus({ code: grpc.status.UNAUTHENTICATED, details: "only the host that started this plugin may call it" });
        },
      }),
  });
}

const server = new grpc.Server({ interceptors: [requireSecret], "grpc.max_receive_message_length": -1 });
const service = loadSync(proto, { keepCase: true, defaults: true })["playhead.plugin.v1.Backend"];
server.addService(/** @type {grpc.ServiceDefinition} */ (service), {
  Describe: describe,
  Events: followHost,
  Call: serving(tools),
  Act: serving(actions),
  Restore: restoreSession,
});
server.bindAsync("127.0.0.1:0", grpc.ServerCredentials.createInsecure(), (error, port) => {
  if (error) throw error;
  console.log(`1|1|tcp|127.0.0.1:${port}|grpc`);
});
process.stdin.on("end", () => process.exit()).resume();
