import type { Mode } from './kernel-layout.js';

/**
 * The one rule for taking the kernels' word. They leave out only what is proven to miss or to rank behind `limit`,
 * the least that they expected of a likely record. So if the exact `key` of the best record keeps that promise, it is
 * what a full search would give. If not, the CPU must search.
 */
export function recordsSuffice(mode: Mode, key: number, limit: number): boolean {
  return mode === 'all' || key <= limit || (mode === 'any' && key < Infinity);
}
