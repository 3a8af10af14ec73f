// Uncaught errors, and the console.

/**
 * Keeps an error for the end of the frame, unless the same has been kept before.
 * @param {any} thrown
 * @param {{message?: string, filename?: string, lineno?: number, colno?: number}} event
 */
function noteFault(thrown, { message, filename, lineno, colno }, prefix = "") {
  const isError = typeof thrown?.message === "string";
  const words = isError ? `${thrown.name ?? "Error"}: ${thrown.message}` : (message?.replace(/^Uncaught /, "") ?? wordsOf(thrown));
  const calls = isError ? String(thrown.stack).split("\n").filter((line) => /^ {4}at .*:\d+:\d+\)?$/.test(line) && !line.includes("playhead:")) : [];
  // An error of syntax is where the event says, and its stack is that of whoever loaded the code.
  if (filename && !filename.startsWith("playhead:") && (calls.length === 0 || thrown.name === "SyntaxError")) calls.unshift(`    at ${filename}:${lineno}:${colno}`);
  const key = `${words.replace(/\d+/g, "")} ${calls[0]}`;
  if (core.seenErrors.has(key)) return void core.repeatedErrors++;
  core.seenErrors.add(key);
  core.faults.push({ message: prefix + words, stack: calls.join("\n") });
}

/** @param {any} value */
function wordsOf(value) {
  if (value instanceof Error) return `${value.name}: ${value.message}`;
  return Object(value) === value ? describe(value, 2) : String(value);
}

/** Fills in a format, as the console does. @param {any[]} args */
function consoleLine([first, ...rest]) {
  const filled = (/** @type {string} */ mark) => (rest.length === 0 ? mark : mark === "%c" ? (rest.shift(), "") : wordsOf(rest.shift()));
  const head = typeof first === "string" ? first.replace(/%[sdifoOc]/g, filled) : wordsOf(first);
  return [head, ...rest.map(wordsOf)].join(" ");
}

function installFaults() {
  /** @type {any} */ (Error).stackTraceLimit = 50; // to reach the game's code through a library's
  if (!isWorker) intercept(realm, "error", (event) => event instanceof ErrorEvent && noteFault(event.error, event));
  intercept(realm, "unhandledrejection", (event) => noteFault(event.reason, {}, "Unhandled rejection: "));
  const prefixes = { log: "", info: "", debug: "", table: "", dir: "", trace: "", warn: "warning: ", error: "error: " };
  for (const [name, prefix] of Object.entries(prefixes)) {
    replace(console, name, (_, args) => {
      const isHotReload = typeof args[0] === "string" && args[0].startsWith("[vite] connect");
      if (core.isHeard && !isHotReload) note("log", prefix + consoleLine(args));
    });
  }
  replace(console, "assert", (_, [holds, ...args]) => void (holds || note("log", consoleLine(["assertion failed:", ...args]))));
}
