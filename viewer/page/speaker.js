/** @import {Sound} from "./protocol.js" */

/** Sound is played this many seconds late, so that a frame which is a little late leaves no gap. */
const leastLag = 0.07;
/** Sound that would be later than this is dropped, so that it keeps up with the picture. */
const mostLag = 0.3;

/** @type {AudioContext | null} */
let context = null;
let end = 0;

/** Whether the person wants to hear the games that they play. */
export function isSoundOn() {
  return localStorage.getItem("sound") !== "off";
}

/** @param {boolean} isOn */
export function setSound(isOn) {
  localStorage.setItem("sound", isOn ? "on" : "off");
}

/**
 * Plays a stretch of sound right after the one before.
 * @param {Sound} sound
 */
export function playSound({ rate, samples }) {
  // At another rate, each stretch would be resampled alone, and click at its ends.
  if (context?.sampleRate !== rate) {
    context?.close();
    context = new AudioContext({ sampleRate: rate });
    end = 0;
  }
  if (context.state !== "running") {
    // A browser lets a page be heard only after a click or a key.
    if (navigator.userActivation?.hasBeenActive ?? true) context.resume();
    return;
  }
  if (end > context.currentTime + mostLag) return;
  if (end < context.currentTime) end = Math.ceil((context.currentTime + leastLag) * rate) / rate;
  const buffer = new AudioBuffer({ length: samples.length, sampleRate: rate });
  buffer.copyToChannel(Float32Array.from(samples, (sample) => sample / 32768), 0);
  const source = new AudioBufferSourceNode(context, { buffer });
  source.connect(context.destination);
  source.start(end);
  end += buffer.duration;
}
