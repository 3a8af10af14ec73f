// What the parts of the injected script share. They are joined in one function, so their top-level names
// see each other and nothing else sees them.

/** What outlasts a page that is loaded again. */
interface Carried {
  frame: number;
  random: number[];
  seenErrors: string[];
}

declare const settings: {
  fps: number;
  /** The date at frame 0, in milliseconds. */
  epoch: number;
  carried: Carried;
  storage: Record<string, unknown> | null;
  /** A socket to the page's own host is that of a dev server's hot reload. */
  isServed: boolean;
};

type Task = () => unknown;

/** Work that the browser does in its own time, and what the game is then told of it. */
interface Job {
  what: string;
  owner: object;
  isDone: boolean;
  isLate: boolean;
  tasks: Task[];
}

interface Timer {
  id: number;
  due: number;
  depth: number;
  owner: object;
  run: Task;
}

interface Fault {
  message: string;
  stack: string;
}

/** One realm's part in each frame. */
interface Hook {
  owner: object;
  when: "beforeDraw" | "afterDraw";
  run: () => void;
}

/** What a page and its same-origin frames have in common. */
interface Core {
  frame: number;
  now: number;
  /** Counts the readings of the clock in this frame. */
  readings: number;
  /** Between frames, where only expressions run. */
  isIdle: boolean;
  /** The frame has had its input. */
  isInFrame: boolean;
  isHalted: boolean;
  random: Int32Array;
  /** Sums up what this frame has drawn and changed. */
  hash: number;
  lastID: number;
  /** In order of their due times. */
  timers: Timer[];
  timerDepth: number;
  painters: Map<number, { owner: object; run: (time: number) => unknown }>;
  hooks: Hook[];
  jobs: Job[];
  unfinished: number;
  rounds: number;
  wake: Task | null;
  /** The game's code may have run since the last frame ended. */
  hasGameRun: boolean;
  /** The browser may have a task for the game: in this frame, or in any. */
  hasBrowserTasks: boolean;
  isAlwaysCaughtUp: boolean;
  /** Told of each new job or timer. */
  onActivity: Task | null;
  afterTask: Task | null;
  onFrameAdded: Task | null;
  faults: Fault[];
  seenErrors: Set<string>;
  repeatedErrors: number;
  isHeard: boolean;
  notes: string[][];
  hazards: Set<string>;
  /** Where the page has asked to go. */
  destination: string;
  input: VirtualInput;
  /** Wraps each call that draws, while a pixel is watched. */
  onDraw: ((context: any, name: string, args: ArrayLike<any>, draw: () => unknown) => unknown) | null;
}

/** The part of a frame's input that the browser cannot be given. */
interface VirtualInput {
  pad: number[];
  axes: number[];
  text: string;
  dx: number;
  dy: number;
  /** The mouse's events are the click of a tap. */
  isTap: boolean;
}

interface Slice {
  frames: number;
  input: VirtualInput;
  isHeard: boolean;
  /** The cost of each frame is wanted. */
  isTimed: boolean;
  /** Expressions to evaluate after each frame. The slice ends when one changes. */
  looks: Look[];
}

interface Look {
  id: number;
  depth: number;
  /** Only its being true ends the slice. */
  isCondition: boolean;
  /** Its value before the slice. */
  was: string;
}

interface Value {
  json?: string;
  isTrue?: boolean;
  isNothing?: boolean;
  error?: string;
}

/** A name that an expression could not otherwise see. */
interface Binding {
  get: () => any;
  set?: (value: any) => void;
  /** The object of which it is a field, if it is one. */
  holder?: any;
}

/** A variable, or an object that is in none. */
interface Found {
  name: string;
  kind: "module" | "closure" | "object" | "field";
  /** Its name in the code that runs. */
  generated: string;
  /** The file and the function that it is in. */
  places: string[];
  value: any;
  /** The functions that see it, by their numbers among the witnesses. */
  witnesses: number[];
  scope?: any;
  binding?: Binding;
  label?: string;
}

interface Write {
  frame: number;
  stack: string;
  old: string;
  new: string;
  call?: string;
}
