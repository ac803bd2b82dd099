import type { Point } from './random.js';

type Numbers = ArrayLike<number>;

export const add = (a: Numbers, b: Numbers): Point => [a[0] + b[0], a[1] + b[1], a[2] + b[2]];
export const subtract = (a: Numbers, b: Numbers): Point => [a[0] - b[0], a[1] - b[1], a[2] - b[2]];
export const times = (a: Numbers, factor: number): Point => [a[0] * factor, a[1] * factor, a[2] * factor];
export const dot = (a: Numbers, b: Numbers) => a[0] * b[0] + a[1] * b[1] + a[2] * b[2];
export const length = (a: Numbers) => Math.sqrt(dot(a, a));
export const distance = (a: Numbers, b: Numbers) => length(subtract(a, b));
export const unit = (a: Numbers) => times(a, 1 / length(a));
export const mix = (a: Numbers, b: Numbers, share: number) => add(a, times(subtract(b, a), share));

export const cross = (a: Numbers, b: Numbers): Point => [
  a[1] * b[2] - a[2] * b[1],
  a[2] * b[0] - a[0] * b[2],
  a[0] * b[1] - a[1] * b[0],
];

/** Twice the area long, on the side from which the corners run counter-clockwise. */
export const areaNormal = ([a, b, c]: Numbers[]) => cross(subtract(b, a), subtract(c, a));
