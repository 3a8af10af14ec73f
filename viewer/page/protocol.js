// What the page and the server say to each other. updates.go and tab.go are the other end.

/**
 * The parts of a plugin's event, as plugin.proto defines them.
 * @typedef {{title: string, buttons: string[], actions: string[], keyboard: boolean, pointer: boolean, live: boolean}} Open
 * @typedef {{frame: string, state: string, error: string}} Status
 * @typedef {{x: number, y: number, buttons: number}} Pointer
 * @typedef {{blocked: boolean, secondsLeft: number}} Gate
 * @typedef {object} SessionEvent
 * @property {Status} [status]
 * @property {{held: string[], pointer?: Pointer}} [input]
 * @property {{values: Record<string, number | string>}} [figures] NaN and the infinities are strings.
 * @property {{ms: (number | string)[]}} [frameTimes]
 * @property {Gate} [gate]
 */

/**
 * @typedef {object} Call
 * @property {number} number
 * @property {string} name
 * @property {string} session
 * @property {number} time
 * @property {string} arguments
 * @property {"running" | "ok" | "error"} outcome
 * @property {string} result
 * @property {number} pictures
 * @property {number} ms
 */

/** @typedef {{session: string, time: number, text: string}} LogLine */

/**
 * The results of the actions timeline, seek and explain.
 * @typedef {{branch: number, parent?: number, from: number, to: number, person: {from: number, to: number}[]}} Branch
 * @typedef {{frame: number, branch: number, branches: Branch[]}} Outline
 * @typedef {{frame: number, file?: string, line?: number, source?: string, stack: string[], call?: string, edit?: string}} Write
 */

/** @typedef {"" | "you" | "other"} Driver Who has taken over. */

/**
 * A text message is a list of these. A binary one is a Frame: its other fields as a line of JSON, then the PNG.
 * @typedef {{type: "hello", control?: boolean}
 *   | {type: "open", session: string, backend: string, event: {open: Open}}
 *   | {type: "event", session: string, event: SessionEvent}
 *   | {type: "driver", session: string, driver?: Driver}
 *   | {type: "closed", session: string}
 *   | {type: "calls", calls: Call[]}
 *   | {type: "log", lines: LogLine[], missed?: number}
 *   | {type: "notice", text: string, id?: number}
 *   | Answer} Update A notice has an id when it refuses an action.
 * @typedef {{type: "answer", id: number, text?: string, failed?: boolean, files?: string[]}} Answer Its files are in base64.
 * @typedef {{type: "frame", session: string, frame: number, png: Blob}} Frame
 */

/**
 * @typedef {{buttons: string[], keys: string[], pointer: Pointer | null, wheel: number}} Held
 * @typedef {{type: "watch", sessions: string[]}
 *   | {type: "take_over", session: string}
 *   | {type: "input", arguments: Held}
 *   | {type: "hand_back"}
 *   | {type: "act", id: number, session: string, action: string, arguments?: object}} Command
 * @typedef {(command: Command) => void} Send
 */

export {};
