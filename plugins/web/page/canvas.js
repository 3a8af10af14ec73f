// Canvases: what is drawn goes into the frame's digest, and a WebGL buffer is cleared by frames, not when the browser renders.

const drawing2D = "fillRect strokeRect clearRect fill stroke fillText strokeText drawImage putImageData".split(" ");
const placing2D = "translate rotate setTransform moveTo arc rect".split(" ");
const drawingGL = "clear drawArrays drawElements drawArraysInstanced drawElementsInstanced drawRangeElements blitFramebuffer".split(" ");

/**
 * These run thousands of times in a frame, so they do without a proxy.
 * @param {any} prototype
 * @param {string} name
 * @param {boolean} draws
 * @param {(context: any, ...args: any[]) => void} [before] gets the first four arguments
 */
function digestCalls(prototype, name, draws, before) {
  const real = prototype?.[name];
  if (!real) return;
  prototype[name] = {
    /** @type {(this: any, ...args: any[]) => unknown} */
    [name](a, b, c, d, e, f, g) {
      before?.(this, a, b, c, d);
      mix(a), mix(b), mix(c), mix(d), mix(e), mix(f), mix(g);
      return draws && core.onDraw ? reportDraw(this, name, real, [...arguments]) : apply(real, this, arguments);
    },
  }[name];
}

/** @type {(context: any, name: string, real: Function, args: any[]) => unknown} */
const reportDraw = (context, name, real, args) => core.onDraw?.(context, name, args, () => apply(real, context, args));

/** @typedef {{keepsBuffer: boolean, isOffscreen: boolean, drawnIn: number}} Surface */

/** @type {WeakMap<object, Surface>} */
const surfaces = new WeakMap();
/** @type {Set<any>} the WebGL contexts that may have work left to do */
const busyContexts = new Set();

/** Does what the browser would have when it showed the last frame. @param {any} gl */
function clearBuffer(gl) {
  const [color, mask, depth, writesDepth, scissors] = [gl.COLOR_CLEAR_VALUE, gl.COLOR_WRITEMASK, gl.DEPTH_CLEAR_VALUE, gl.DEPTH_WRITEMASK, gl.SCISSOR_TEST].map((name) => gl.getParameter(name));
  if (!color) return; // the context is lost
  gl.disable(gl.SCISSOR_TEST);
  gl.clearColor(0, 0, 0, 0);
  gl.colorMask(true, true, true, true);
  gl.clearDepth(1);
  gl.depthMask(true);
  const { onDraw } = core;
  core.onDraw = null;
  gl.clear(gl.COLOR_BUFFER_BIT | gl.DEPTH_BUFFER_BIT | gl.STENCIL_BUFFER_BIT);
  core.onDraw = onDraw;
  gl.clearColor(...color);
  gl.colorMask(...mask);
  gl.clearDepth(depth);
  gl.depthMask(writesDepth);
  if (scissors) gl.enable(gl.SCISSOR_TEST);
}

/** @param {any} gl */
function beforeDrawGL(gl) {
  const surface = surfaces.get(gl);
  if (!surface || surface.isOffscreen || surface.drawnIn === core.frame) return;
  surface.drawnIn = core.frame;
  busyContexts.add(gl);
  if (!surface.keepsBuffer) clearBuffer(gl);
}

/** @type {(gl: any, x: number, y: number) => Uint8Array} from the bottom left */
function readGL(gl, x, y) {
  const pixel = new Uint8Array(4);
  gl.readPixels(x, y, 1, 1, gl.RGBA, gl.UNSIGNED_BYTE, pixel);
  return pixel;
}

/** @type {(gl: any, a: unknown, b: unknown, data: any) => void} */
function digestData(_gl, _a, _b, data) {
  for (let i = min(data?.length ?? 0, 16); i-- > 0; ) mix(data[i]);
}

const realClear = realm.CanvasRenderingContext2D?.prototype.clearRect;

/**
 * The browser never rasterises what is drawn before a clearRect of a whole canvas. This tells it of a fill that hides as much.
 * @type {(context: any, x: number, y: number, width: number, height: number) => void}
 */
function dropCovered(context, x, y, width, height) {
  if (!(x <= 0 && y <= 0 && width > 100) || !context.canvas.localName || core.onDraw) return;
  const { canvas, fillStyle } = context;
  const isWhole = x + width >= canvas.width && y + height >= canvas.height && !clipped.has(context) && context.getTransform().isIdentity;
  const isOpaque = fillStyle[0] === "#" && context.globalAlpha === 1 && context.globalCompositeOperation === "source-over" && context.filter === "none";
  if (isWhole && isOpaque) apply(realClear, context, [0, 0, canvas.width, canvas.height]);
}

/** @type {WeakSet<object>} the contexts that have ever had a clip */
const clipped = new WeakSet();

function installCanvas() {
  digestCalls(realm.CanvasRenderingContext2D?.prototype, "clip", false, (context) => void clipped.add(context));
  for (const Context of [realm.CanvasRenderingContext2D, realm.OffscreenCanvasRenderingContext2D]) {
    for (const name of [...drawing2D, ...placing2D]) digestCalls(Context?.prototype, name, drawing2D.includes(name), name === "fillRect" ? dropCovered : undefined);
  }
  for (const { prototype } of [WebGLRenderingContext, WebGL2RenderingContext]) {
    for (const name of drawingGL) digestCalls(prototype, name, true, beforeDrawGL);
    for (const name of ["uniformMatrix4fv", "bufferSubData"]) digestCalls(prototype, name, false, digestData);
    digestCalls(prototype, "bindFramebuffer", false, (gl, target, buffer) => {
      const surface = surfaces.get(gl);
      if (surface && target !== gl.READ_FRAMEBUFFER) surface.isOffscreen = Boolean(buffer);
    });
    replace(prototype, "getExtension", (gl, args, real) => {
      if (/parallel_shader|timer_query|multi_draw/.test(args[0])) return null; // they tell real time, or draw unseen
      const extension = apply(real, gl, args);
      if (args[0] !== "ANGLE_instanced_arrays" || !extension || hasOwn(extension, "drawArraysInstancedANGLE")) return extension;
      for (const name of ["drawArraysInstancedANGLE", "drawElementsInstancedANGLE"]) {
        replace(extension, name, (self, given, draw) => (beforeDrawGL(gl), core.onDraw ? core.onDraw(gl, name, given, () => apply(draw, self, given)) : apply(draw, self, given)));
      }
      return extension;
    });
  }
  for (const Canvas of [realm.HTMLCanvasElement, OffscreenCanvas]) {
    replace(Canvas?.prototype, "getContext", (self, args, real) => {
      const [kind, options] = args;
      const isGL = /webgl/.test(kind);
      const chosen = { ...options, desynchronized: false, ...(isGL && { preserveDrawingBuffer: true, failIfMajorPerformanceCaveat: false }) };
      const context = apply(real, self, args.length > 0 ? [kind, chosen] : []);
      if (context && isGL && !surfaces.has(context)) surfaces.set(context, { keepsBuffer: Boolean(options?.preserveDrawingBuffer), isOffscreen: false, drawnIn: -1 });
      return context;
    });
  }
  // WebGL draws in another process. Left to fall behind, it would make the next picture take for ever.
  let isSlow = false;
  eachFrame("afterDraw", () => {
    if (busyContexts.size === 0 || (core.frame % 4 !== 0 && !isSlow)) return;
    const began = realNow();
    for (const gl of busyContexts) gl.isContextLost() || (surfaces.get(gl)?.isOffscreen ? gl.isTexture(gl.getParameter(gl.TEXTURE_BINDING_2D)) : readGL(gl, 0, 0));
    busyContexts.clear();
    isSlow = realNow() - began > 20;
  });
}
