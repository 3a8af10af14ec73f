// Workers and messages. A worker has a loop of its own, which runs only when its parent tells it the time,
// and that is a job of the parent's.

/** Marks our own messages, and the name through which a worker gets its clock and its seed. */
const workerMark = "__playhead";

/** @type {WeakMap<MessagePort, MessagePort>} the other end of each port, while both are in this realm */
const peers = new WeakMap();

/** @param {any} options the second argument of a postMessage */
function notePortsSent(options) {
  for (const port of (isArray(options) ? options : options?.transfer) ?? []) {
    const peer = peers.get(port);
    if (!peer) continue;
    core.hazards.add("messages through a MessagePort that was sent elsewhere come in real time");
    peers.delete(peer);
    peers.delete(port);
  }
}

function installChannels() {
  replaceClass("MessageChannel", (make, args) => {
    const channel = make(args);
    peers.set(channel.port1, channel.port2).set(channel.port2, channel.port1);
    return channel;
  });
  replace(MessagePort.prototype, "postMessage", (self, args, real) => {
    const peer = peers.get(self);
    if (!peer || args[1]) return apply(real, self, args);
    const data = structuredClone(args[0]);
    later(() => fire(peer, new MessageEvent("message", { data })));
  });
}

/** The parent's side of one worker. */
class WorkerLink {
  /** @type {Job[]} one for each time that it was told, and has yet to answer */
  asked = [];
  /** @type {Task[]} */
  inbox = [];
  /** When it next has something to do. */
  due = Infinity;
  isOver = false;

  /**
   * @param {Worker} worker
   * @param {Function} post
   */
  constructor(worker, post) {
    this.post = (/** @type {unknown} */ message) => apply(post, worker, [message]);
    intercept(worker, "message", (event) => {
      const answer = event.data?.[workerMark];
      const task = hold(event);
      if (answer) this.hear(answer);
      else if (this.isOver) later(task);
      else this.inbox.push(task);
    });
    intercept(worker, "error", (event) => {
      event.stopImmediatePropagation();
      event.preventDefault();
      const { message, filename, lineno, colno } = event;
      const again = new ErrorEvent("error", { message, filename, lineno, colno, cancelable: true });
      this.inbox.push(() => fire(worker, again) && message && noteFault(null, again));
      if (!message || message.includes("SyntaxError")) this.end(); // it never started
    });
    eachFrame("beforeDraw", () => this.due <= core.now && this.tellTime());
    this.tellTime();
  }

  tellTime() {
    this.isOver ||= this.asked[0]?.isLate;
    if (this.isOver) return;
    this.asked.push(begin("a worker"));
    this.post({ [workerMark]: { now: core.now, frame: core.frame } });
  }

  /** @param {{due: number, hash: number, notes: string[][], faults: Fault[], isClosed: boolean}} answer */
  hear({ due, hash, notes, faults, isClosed }) {
    this.due = due;
    finish(this.asked.shift(), ...this.inbox.splice(0), () => {
      mix(hash / 256);
      for (const [list, line] of notes) note(list, line);
      core.faults.push(...faults);
    });
    if (isClosed) this.end();
  }

  end() {
    this.isOver = true;
    for (const job of this.asked.splice(0)) finish(job, ...this.inbox.splice(0));
  }
}

function installWorkers() {
  /** @type {WeakMap<Worker, WorkerLink>} */
  const links = new WeakMap();
  const { prototype } = realm.Worker;
  const post = prototype.postMessage;
  replaceClass("Worker", (make, [url, options]) => {
    const start = { name: options?.name ?? "", now: core.now, random: [...core.random].map((bits) => bits ^ ++core.lastID) };
    const worker = make([url, { ...options, name: workerMark + stringify(start) }]);
    links.set(worker, new WorkerLink(worker, post));
    return worker;
  });
  replace(prototype, "postMessage", (self, args, real) => {
    apply(real, self, args);
    notePortsSent(args[1]);
    links.get(self)?.tellTime();
  });
  replace(prototype, "terminate", (self, args, real) => {
    links.get(self)?.inbox.splice(0);
    links.get(self)?.end();
    apply(real, self, args);
  });
}

/** The worker's side. */
function serveParent() {
  const start = parseJSON(realm.name.slice(workerMark.length));
  defineProperty(realm, "name", { value: start.name, writable: true, configurable: true });
  core.now = timeOrigin = start.now;
  core.random.set(start.random);
  const post = realm.postMessage.bind(realm);
  const answer = (isClosed = false) => {
    const due = core.painters.size > 0 || core.jobs.length > 0 ? 0 : (core.timers[0]?.due ?? Infinity) - 1e-6;
    post({ [workerMark]: { due, hash: core.hash, notes: core.notes.splice(0), faults: core.faults.splice(0), isClosed } });
  };
  replace(realm, "close", (self, args, real) => (microtask(() => answer(true)), apply(real, self, args)));

  /** @type {Task[]} */
  const inbox = [];
  let work = Promise.resolve();
  intercept(realm, "message", (event) => {
    const told = event.data?.[workerMark];
    const task = hold(event);
    if (!told) return void inbox.push(task);
    const messages = inbox.splice(0);
    work = work.then(async () => {
      core.rounds = 0;
      await (told.frame > core.frame ? runFrame(told.now) : runTimers(told.now));
      core.frame = told.frame;
      messages.forEach(later);
      await runTimers(told.now);
      await endFrame();
      answer();
    });
  });
}
