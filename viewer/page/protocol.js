// What the page and the server say to each other. updates.go and tab.go are the other end.

/**
 * The parts of a plugin's event, as plugin.proto defines them.
 * @typedef {{title: string, buttons: string[], actions: string[]}
 *   & Record<"keyboard" | "pointer" | "typing" | "mapsKeys" | "sound" | "live", boolean>} Open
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
 * The results of the actions, as docs/protocol.md lists them.
 * @typedef {{branch: number, parent?: number, from: number, to: number, person: {from: number, to: number}[]}} Branch
 * @typedef {{at?: string, on_write?: string, when?: string}} Breakpoint
 * @typedef {object} Outline
 * @property {number} frame
 * @property {number} branch
 * @property {Branch[]} branches
 * @property {string} run changes at a reset or a reload
 * @property {string} state
 * @property {number} fps
 * @property {boolean} carries_on whether the game goes on after its error
 * @property {Breakpoint[]} breakpoints
 * @property {number} findings changes with each search or survey
 * @property {number | null} drift
 */

/**
 * @typedef {{file?: string, line?: number, source?: string}} Place
 * @typedef {Place & {frame: number, stack?: string[], old: unknown, new: unknown, call?: string, edit?: string}} Write
 * @typedef {object} Variables
 * @property {number} frame
 * @property {number} first_item
 * @property {Record<string, unknown> | null} [variables]
 * @property {Record<string, unknown>} [open]
 * @property {Place & {stack?: string[], locals?: Record<string, unknown>, upvalues?: Record<string, unknown>} | null} [at]
 * @property {Place & {stack?: string[]} | null} error
 */

/**
 * @typedef {{from: number, to: number, names: string[]}} HeldFrames
 * @typedef {{frame: number, text: string}} Happening
 * @typedef {{run: string, to: number, values: (number | null)[][], held: HeldFrames[], sounds: Happening[], errors: Happening[]}} Scanned
 * @typedef {{goal: string, found: boolean, frame: number, frames: number, way: HeldFrames[], pictures: number}} Search
 * @typedef {{question: "reach" | "stuck" | "slack", cells_found?: number, stuck?: {values: object, proven: boolean}[], presses?: object[],
 *   incomplete?: boolean, still_growing?: boolean}} SurveyAnswer
 * @typedef {{frame: number, answer: SurveyAnswer}} Survey
 */

/** @typedef {"" | "you" | "other"} Driver Who has taken over. */

/**
 * A text message is a list of these. A binary one is a Frame or a Sound: its other fields as a line of JSON, then the PNG or the samples.
 * @typedef {{type: "hello", control?: boolean, backends?: string[]}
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
 * @typedef {{type: "sound", session: string, rate: number, samples: Int16Array}} Sound
 */

/**
 * @typedef {{buttons: string[], keys: string[], pointer: Pointer | null, wheel: number, text?: string, listens?: true, breaks?: true}} Held
 * @typedef {{type: "watch", sessions: string[]}
 *   | {type: "take_over", session: string}
 *   | {type: "input", arguments: Held}
 *   | {type: "hand_back"}
 *   | {type: "act", session: string, action: string, arguments?: object}
 *   | {type: "stored"}
 *   | {type: "resume", session: string}
 *   | {type: "demo", backend: string}} Command The last four are sent with an id, and have an Answer.
 * @typedef {(command: Command & {id?: number}) => boolean} Send It is false when the socket is down.
 * @typedef {{session_id: string, backend: string, title: string, frame: number, state?: string, last_used: string}} Stored
 */

export {};
