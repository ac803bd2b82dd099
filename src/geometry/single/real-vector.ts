import type { Vec3Like } from '../types.js';
import type { Lift, Real } from './real.js';

export type RealVector = readonly [Real, Real, Real];

/** The three numbers of `values` from `first` on. */
export function liftVector(lift: Lift, values: Vec3Like, first = 0): RealVector {
  return [lift(values[first]), lift(values[first + 1]), lift(values[first + 2])];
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

export function square(value: Real): Real {
  return value.times(value);
}
