// Sound is never made. Its clocks follow the frames, and its events come when they would have.

/** @type {WeakMap<object, {state: string, since: number, banked: number}>} the contexts that the game takes for live ones */
const liveContexts = new WeakMap();

/** @param {any} context */
function audioTime(context) {
  const { state, since, banked } = liveContexts.get(context) ?? { state: "", since: 0, banked: 0 };
  return banked + (state === "running" ? (core.now - since) / 1000 : 0);
}

/** An AudioContext is an offline one that never renders, so no thread runs in real time. */
function installAudioContext() {
  /** @type {(context: any, state: string) => Promise<unknown>} */
  const become = (context, state) => {
    if (context.state !== state) later(() => fire(context, "statechange"));
    liveContexts.set(context, { state, since: core.now, banked: audioTime(context) });
    return resolvedLater();
  };
  const Live = class AudioContext extends OfflineAudioContext {
    baseLatency = 0;
    outputLatency = 0;
    /** @param {AudioContextOptions} [options] */
    constructor(options) {
      super(2, 128, options?.sampleRate ?? 44100);
      liveContexts.set(this, { state: "running", since: core.now, banked: 0 });
    }
  };
  const methods = {
    resume() {
      return become(this, "running");
    },
    suspend() {
      return become(this, "suspended");
    },
    close() {
      return become(this, "closed");
    },
    getOutputTimestamp() {
      return { contextTime: audioTime(this), performanceTime: core.now - timeOrigin };
    },
    /** @this {any} */
    createMediaElementSource() {
      return this.createGain();
    },
    /** @this {any} */
    createMediaStreamSource() {
      return this.createGain();
    },
    /** @this {any} */
    createMediaStreamDestination() {
      return Object.assign(this.createGain(), { stream: new MediaStream() });
    },
  };
  realm.AudioContext = Live;
  Object.assign(Live.prototype, methods);
  const base = BaseAudioContext.prototype;
  replaceProperty(base, "currentTime", (self, real) => (liveContexts.has(self) ? audioTime(self) : real()));
  replaceProperty(base, "state", (self, real) => liveContexts.get(self)?.state ?? real());
  replace(base, "decodeAudioData", (self, [bytes, onSound, onError], real) => {
    const decoded = inTurn("decodeAudioData", apply(real, self, [bytes]));
    decoded.then((sound) => (addresses.set(sound, addresses.get(bytes) ?? ""), onSound?.(sound)), onError ?? (onSound ? nothing : undefined));
    return decoded;
  });
  replaceClass("OfflineAudioContext", (make, args) => {
    const context = make(args);
    intercept(context, "complete", (event) => event.stopImmediatePropagation());
    return context;
  });
  replace(OfflineAudioContext.prototype, "startRendering", async (self, args, real) => {
    const renderedBuffer = await inTurn("startRendering", apply(real, self, args));
    fire(self, new OfflineAudioCompletionEvent("complete", { renderedBuffer }));
    return renderedBuffer;
  });
}

function installAudioSources() {
  /** @type {WeakMap<object, {timer: number, end: number}>} */
  const started = new WeakMap();
  /** @type {(source: any, end: number) => void} */
  const endAt = (source, end) => {
    cancelTimer(started.get(source)?.timer);
    const timer = Number.isFinite(end) ? after((end - audioTime(source.context)) * 1000, () => fire(source, "ended")) : 0;
    started.set(source, { timer, end });
  };
  for (const { prototype } of [AudioBufferSourceNode, AudioScheduledSourceNode]) {
    replace(prototype, "start", (self, args, real) => {
      if (!liveContexts.has(self.context)) return apply(real, self, args);
      if (started.has(self)) throw new DOMException("Failed to execute 'start' on 'AudioScheduledSourceNode': cannot call start more than once.", "InvalidStateError");
      const [when = 0, offset = 0, duration = self.buffer && !self.loop ? self.buffer.duration - offset : Infinity] = args;
      endAt(self, max(when, audioTime(self.context)) + duration / (self.playbackRate?.value || 1));
      const made = self.buffer ? `a buffer of ${self.buffer.duration.toFixed(2)} s` : `a ${self.type ?? "plain"} tone`;
      if (core.isHeard) note("sounds", fileName(addresses.get(self.buffer)) ?? made);
    });
  }
  replace(AudioScheduledSourceNode.prototype, "stop", (self, args, real) => {
    const playing = started.get(self);
    if (!playing) return apply(real, self, args); // if it is live, for its error
    if (playing.end > audioTime(self.context)) endAt(self, min(playing.end, args[0] ?? 0));
  });
}

/** @typedef {{isPlaying: boolean, position: number, since: number, job?: Job, held: Task[], source?: string}} Playback */

/** @type {WeakMap<HTMLMediaElement, Playback>} */
const playbacks = new WeakMap();
/** @type {Set<HTMLMediaElement>} */
const playing = new Set();

/** @param {HTMLMediaElement} media */
function playbackOf(media) {
  const known = playbacks.get(media);
  if (known) return known;
  /** @type {Playback} */
  const playback = { isPlaying: false, position: 0, since: 0, held: [] };
  playbacks.set(media, playback);
  intercept(media, "progress suspend stalled abort emptied timeupdate play playing pause ended waiting seeking seeked volumechange ratechange resize", (event) => event.stopImmediatePropagation());
  intercept(media, "loadstart durationchange loadedmetadata loadeddata canplay canplaythrough error", (event) => {
    const task = hold(event);
    if (playback.job?.isDone !== false) return;
    playback.held.push(task);
    const isLastSource = event.target === media || !event.target.nextElementSibling?.matches("source");
    if (event.type === "canplaythrough" && media.autoplay) playback.held.push(() => media.play());
    if (event.type === "canplaythrough" || (event.type === "error" && isLastSource)) finish(playback.job, ...playback.held.splice(0));
  });
  return playback;
}

/** Begins the job of a load that has just started. @param {HTMLMediaElement} media */
function expectMedia(media) {
  const playback = playbackOf(media);
  const source = media.getAttribute("src") ?? media.querySelector("source")?.src;
  finish(playback.job);
  playing.delete(media);
  Object.assign(playback, { isPlaying: false, position: 0, held: [], source });
  if (source === undefined || media.ownerDocument !== document) return;
  if (media.preload !== "auto") media.preload = "auto";
  if (media.autoplay) apply(realPause, media, []);
  playback.job = begin(`the load of <${media.localName}> ${source.slice(0, 80)}`);
}

/** For an element that was met in the document, and may have been loading for a while. @param {HTMLMediaElement} media */
function noteMedia(media) {
  if (playbackOf(media).source === undefined && media.readyState < 4 && !media.error) expectMedia(media);
}

const realPause = realm.HTMLMediaElement?.prototype.pause;

/** @param {HTMLMediaElement} media */
function positionOf(media) {
  const { isPlaying, position = 0, since = 0 } = playbacks.get(media) ?? {};
  const time = position + (isPlaying ? ((core.now - since) / 1000) * media.playbackRate : 0);
  return media.duration > 0 ? (media.loop ? time % media.duration : min(time, media.duration)) : position;
}

/** @type {(media: HTMLMediaElement, isPlaying: boolean, position: number, events: string) => void} */
function setPlayback(media, isPlaying, position, events) {
  Object.assign(playbackOf(media), { isPlaying, position, since: core.now });
  playing[isPlaying ? "add" : "delete"](media);
  for (const type of events.split(" ")) later(() => fire(media, type));
}

function installMedia() {
  const { prototype } = HTMLMediaElement;
  replaceClass("Audio", (make, args) => {
    const media = make(args);
    expectMedia(media);
    return media;
  });
  replaceProperty(prototype, "src", null, (self, value, real) => (real(value), expectMedia(self)));
  replace(prototype, "load", (self, args, real) => (apply(real, self, args), expectMedia(self)));
  replace(prototype, "play", (self) => {
    noteMedia(self);
    if (self.paused) {
      setPlayback(self, true, self.ended ? 0 : positionOf(self), "play playing");
      note("sounds", fileName(self.src || self.currentSrc) ?? `<${self.localName}>`);
    }
    return resolvedLater();
  });
  replace(prototype, "pause", (self) => void (self.paused || setPlayback(self, false, positionOf(self), "pause")));
  replaceProperty(prototype, "paused", (self) => !playbacks.get(self)?.isPlaying);
  replaceProperty(prototype, "ended", (self) => positionOf(self) >= self.duration);
  replaceProperty(prototype, "currentTime", positionOf, (self, time) => setPlayback(self, !self.paused, +time, "seeking seeked"));
  eachFrame("beforeDraw", () => {
    for (const media of playing) {
      if (media.error) playing.delete(media);
      else if (media.ended) setPlayback(media, false, media.duration, "timeupdate pause ended");
      else if (core.frame % 15 === 0) later(() => fire(media, "timeupdate"));
    }
  });
}

function installSpeech() {
  replace(realm.SpeechSynthesis?.prototype, "getVoices", () => []);
  if (realm.speechSynthesis) intercept(realm.speechSynthesis, "voiceschanged", (event) => event.stopImmediatePropagation());
  replace(realm.SpeechSynthesis?.prototype, "speak", (_, [utterance]) => {
    const perLetter = 60;
    note("sounds", `speech: ${utterance.text}`);
    later(() => fire(utterance, "start"));
    after(utterance.text.length * perLetter, () => fire(utterance, "end"));
  });
}

function installSound() {
  installAudioContext();
  installAudioSources();
  installMedia();
  installSpeech();
}
