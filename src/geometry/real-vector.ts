import type { Vec3, Vec3Like } from './types.js';
import { liftExact, type Lift, type Real } from './real.js';

export type RealVector = readonly [Real, Real, Real];

/** The three numbers of `values` from `first` on. */
export function liftVector(lift: Lift, values: Vec3Like, first = 0): RealVector {
  return [lift(values[first]), lift(values[first + 1]), lift(values[first + 2])];
}

/** The exact vectors from the point at `origin` to each of the others. */
export function exactOffsets(p: Vec3Like, origin: number, ...others: number[]): RealVector[] {
  const from = liftVector(liftExact, p, origin);
  return others.map((at) => difference(liftVector(liftExact, p, at), from));
}

export function difference(a: RealVector, b: RealVector): RealVector {
  return [a[0].minus(b[0]), a[1].minus(b[1]), a[2].minus(b[2])];
}

export function dot(a: RealVector, b: RealVector): Real {
  return a[0].times(b[0]).plus(a[1].times(b[1])).plus(a[2].times(b[2]));
}

export function cross(a: RealVector, b: RealVector): RealVector {
  return [
    a[1].times(b[2]).minus(a[2].times(b[1])),
    a[2].times(b[0]).minus(a[0].times(b[2])),
    a[0].times(b[1]).minus(a[1].times(b[0])),
  ];
}

/** Of any length, as a unit vector. Zero stays zero. */
export function unit(vector: RealVector): Vec3 {
  const size = vector[0].abs().plus(vector[1].abs()).plus(vector[2].abs());
  if (size.sign() === 0) return [0, 0, 0];
  const scaled = vector.map((value) => value.over(size));
  const length = Math.hypot(...scaled);
  // Adding zero turns -0 into 0.
  return scaled.map((value) => value / length + 0) as Vec3;
}

export function square(value: Real): Real {
  return value.times(value);
}
