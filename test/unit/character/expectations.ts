import { expect } from 'vitest';
import type { Frame } from './scenes.js';

export function expectNear(actual: number[], expected: number[], tolerance = 1e-5): void {
  const error = Math.max(...expected.map((value, i) => Math.abs(actual[i] - value)));
  expect(error, `[${actual}] should be [${expected}]`).toBeLessThanOrEqual(tolerance);
}

export const highest = (frames: Frame[]) => Math.max(...frames.map(({ position }) => position[1]));

/** The whole distance covered, back and forth. */
export const spread = (frames: Frame[]) => frames.reduce((sum, { travel }) => sum + Math.hypot(...travel), 0);
