import type { Vec3, Vec3Like } from '../types.js';
import type { SegmentHit } from './types.js';

/** Gives either end exactly, and keeps a coordinate that both ends share. */
export function pointAlong(start: Vec3Like, end: Vec3Like, fraction: number): Vec3 {
  const mix = (from: number, to: number): number => (from === to ? from : from * (1 - fraction) + to * fraction);
  return [mix(start[0], end[0]), mix(start[1], end[1]), mix(start[2], end[2])];
}

/** The hit at a fraction that rounding may have put just outside 0 to 1. */
export function hitAlong(start: Vec3Like, end: Vec3Like, roundedFraction: number): SegmentHit {
  const fraction = Math.max(0, Math.min(1, roundedFraction));
  return { fraction, point: pointAlong(start, end, fraction) };
}
