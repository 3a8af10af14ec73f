import { find } from "./dom.js";

/** The plot's own units, in both directions. */
const size = 100;

/**
 * Plots frame times from zero up. The median sits no higher than halfway, so that a steady game looks steady.
 * @param {HTMLElement} figure
 * @param {number[]} times in milliseconds, oldest first
 */
export function plotFrameTimes(figure, times) {
  const samples = times.filter((ms) => Number.isFinite(ms) && ms > 0);
  figure.hidden = samples.length < 2;
  if (figure.hidden) return;
  const sorted = samples.toSorted((a, b) => a - b);
  const median = sorted[sorted.length >> 1];
  const worst = sorted[sorted.length - 1];
  const top = Math.max(2 * median, 1.05 * worst);
  /** @param {number} ms */
  const height = (ms) => (size * (1 - ms / top)).toFixed(1);

  const line = `M${samples.map((ms, i) => `${((size * i) / (samples.length - 1)).toFixed(2)} ${height(ms)}`).join("L")}`;
  find(figure, ".line").setAttribute("d", line);
  find(figure, ".area").setAttribute("d", `${line}V${size}H0Z`);
  find(figure, ".median").setAttribute("d", `M0 ${height(median)}H${size}`);
  find(figure, ".summary").textContent = `median ${median.toFixed(1)} ms · worst ${worst.toFixed(1)} ms`;
}
