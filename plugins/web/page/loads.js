// Requests, decoding and storage, as jobs.

/** The methods whose promises the browser settles in its own time, by what holds them. */
const slowMethods = {
  "": "fetch createImageBitmap",
  WebAssembly: "compile instantiate",
  "Response.prototype": "json text arrayBuffer blob bytes formData",
  "Blob.prototype": "text arrayBuffer bytes",
  "HTMLImageElement.prototype": "decode",
  "OffscreenCanvas.prototype": "convertToBlob",
  "FontFace.prototype": "load",
  "FontFaceSet.prototype": "load",
  "Worklet.prototype": "addModule",
  "SubtleCrypto.prototype": "digest encrypt decrypt sign verify importKey exportKey deriveKey deriveBits generateKey",
  "CacheStorage.prototype": "open match has keys delete",
  "Cache.prototype": "add addAll match matchAll put keys delete",
  "StorageManager.prototype": "estimate persist persisted",
  "Permissions.prototype": "query",
  "MediaDevices.prototype": "getUserMedia enumerateDevices",
  "Navigator.prototype": "getBattery requestMIDIAccess",
  "Clipboard.prototype": "readText writeText",
  "ScreenOrientation.prototype": "lock",
  "WakeLock.prototype": "request",
  "GPU.prototype": "requestAdapter",
  "XRSystem.prototype": "isSessionSupported",
  "IDBFactory.prototype": "databases",
};

/** @type {WeakMap<object, string>} the address that bytes or a sound came from */
const addresses = new WeakMap();

/** @param {string | undefined} address */
function fileName(address) {
  const path = address?.startsWith("http") ? new URL(address).pathname.slice(1) : undefined;
  return path && (attempt(() => decodeURI(path)) ?? path);
}

function installPromises() {
  replace(Response.prototype, "arrayBuffer", (self, args, real) => {
    return apply(real, self, args).then((/** @type {object} */ bytes) => (addresses.set(bytes, self.url), bytes));
  });
  for (const [path, names] of Object.entries(slowMethods)) {
    const holder = path.split(".").reduce((object, key) => (key ? object?.[key] : object), realm);
    for (const name of names.split(" ")) replace(holder, name, (self, args, real) => inTurn(name, apply(real, self, args)));
  }
  // Their argument may be a promise that waits for its own turn.
  for (const name of ["compileStreaming", "instantiateStreaming"]) {
    replace(WebAssembly, name, async (self, [source, ...rest], real) => inTurn(name, apply(real, self, [await source, ...rest])));
  }
  replace(realm.HTMLCanvasElement?.prototype, "toBlob", (self, [take, ...rest], real) => {
    apply(real, self, [(/** @type {Blob} */ blob) => finish(job, () => take(blob)), ...rest]);
    const job = begin("toBlob");
  });
}

/** Reads are only waited for. In their turn they would never come, as a job may be made of them. */
function installStreams() {
  const fromBrowser = new WeakSet();
  const marked = (/** @type {any} */ thing) => (thing && fromBrowser.add(thing), thing);
  replaceProperty(Response.prototype, "body", (self, real) => (self.url ? marked(real()) : real()));
  replace(Blob.prototype, "stream", (self, args, real) => marked(apply(real, self, args)));
  for (const name of ["pipeThrough", "getReader"]) {
    replace(ReadableStream.prototype, name, (self, args, real) => (fromBrowser.has(self) ? marked(apply(real, self, args)) : apply(real, self, args)));
  }
  replace(ReadableStreamDefaultReader.prototype, "read", (self, args, real) => {
    const job = fromBrowser.has(self) ? begin("a stream") : undefined;
    return apply(real, self, args).finally(() => finish(job));
  });
}

/**
 * For a class that reports by events up to a loadend. Of its progress, the game hears only the last.
 * @param {string} name
 * @param {string} starters the methods that begin a load
 */
function installReader(name, starters) {
  /** @type {WeakMap<object, {job: Job, held: Map<string, Task>}>} */
  const loads = new WeakMap();
  const synchronous = new WeakSet();
  const { prototype } = realm[name];
  replaceClass(name, (make, args) => {
    const reader = make(args);
    intercept(reader, "loadstart readystatechange progress load error timeout loadend", (event) => {
      const load = loads.get(reader);
      load?.held.set(event.type, hold(event));
      if (!load || event.type !== "loadend") return;
      if (reader.responseType === "arraybuffer" && reader.response) addresses.set(reader.response, reader.responseURL);
      loads.delete(reader);
      finish(load.job, ...load.held.values());
    });
    return reader;
  });
  for (const starter of starters.split(" ")) {
    replace(prototype, starter, (self, args, real) => {
      apply(real, self, args);
      if (!synchronous.has(self)) loads.set(self, { job: begin(name), held: new Map() });
    });
  }
  for (const ender of ["open", "abort"]) {
    replace(prototype, ender, (self, args, real) => {
      finish(loads.get(self)?.job);
      loads.delete(self);
      if (ender === "open") synchronous[args.length > 2 && !args[2] ? "add" : "delete"](self);
      return apply(real, self, args);
    });
  }
}

/** A transaction ends when its events have been handled, so those cannot wait their turn. They come in order anyway. */
function installDatabases() {
  /** @type {(ends: string) => Parameters<typeof replace>[2]} */
  const awaiting = (ends) => (self, args, real) => {
    const work = apply(real, self, args);
    const job = begin("IndexedDB");
    intercept(work, ends, (event) => event.target === work && finish(job));
    return work;
  };
  replace(IDBFactory.prototype, "open", awaiting("success error blocked"));
  replace(IDBFactory.prototype, "deleteDatabase", awaiting("success error blocked"));
  replace(IDBDatabase.prototype, "transaction", awaiting("complete abort"));
}

/**
 * Stands around each import(), which the server has rewritten. Modules run one at a time, in order. One that
 * begins a job or a timer has run as far as it can, as it may be waiting for that at its top level.
 * @param {() => Promise<unknown>} load
 */
function importInTurn(load) {
  return new Promise((resolve) => {
    later(() => {
      const job = begin("import()");
      const loaded = load();
      core.onActivity = () => {
        core.onActivity = null;
        finish(job);
      };
      const done = () => later(() => resolve(loaded));
      loaded.then(done, done);
    });
  });
}

/** What comes over a socket could not be played again, so none opens. */
function installSockets() {
  for (const name of ["WebSocket", "EventSource"]) {
    const real = realm[name];
    realm[name] = class extends EventTarget {
      static CONNECTING = 0;
      static OPEN = 1;
      static CLOSING = 2;
      static CLOSED = real.CLOSED;
      CONNECTING = 0;
      OPEN = 1;
      CLOSED = real.CLOSED;
      readyState = 0;
      /** @param {string} url */
      constructor(url, protocol = "") {
        super();
        this.url = String(url);
        // A dev server's client reloads the page when its socket closes.
        if (settings.isServed && (/vite/.test(String(protocol)) || URL.parse(url, location.href)?.host === location.host)) return;
        note("log", `failed to connect to ${url}: a ${name} cannot be played again, so none opens`);
        after(1000, () => {
          this.readyState = real.CLOSED;
          for (const event of [new Event("error"), new CloseEvent("close", { code: 1006 })]) {
            fire(this, event);
            /** @type {any} */ (this)["on" + event.type]?.(event);
          }
        });
      }
      send() {}
      close() {}
    };
  }
  replace(realm.ServiceWorkerContainer?.prototype, "register", () => new Promise(nothing));
}

function installLoads() {
  installPromises();
  installStreams();
  installReader("XMLHttpRequest", "send");
  installReader("FileReader", "readAsText readAsDataURL readAsArrayBuffer readAsBinaryString");
  installDatabases();
  installSockets();
}
