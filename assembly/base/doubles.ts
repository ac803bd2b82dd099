// Two float64 numbers at a time, for sums that must round just as JavaScript's do.

export function both(at: usize): v128 {
  return v128.load64_splat(at);
}

export function pair(one: usize, other: usize): v128 {
  return v128.load64_lane(other, both(one), 1);
}

export function swapped(two: v128): v128 {
  return v128.shuffle<f64>(two, two, 1, 0);
}

export function plus(a: v128, b: v128): v128 {
  return f64x2.add(a, b);
}

export function minus(a: v128, b: v128): v128 {
  return f64x2.sub(a, b);
}

export function product(a: v128, b: v128): v128 {
  return f64x2.mul(a, b);
}

export function dot(ax: v128, ay: v128, az: v128, bx: v128, by: v128, bz: v128): v128 {
  return plus(plus(product(ax, bx), product(ay, by)), product(az, bz));
}

/** a * b - c * d */
export function cross(a: v128, b: v128, c: v128, d: v128): v128 {
  return minus(product(a, b), product(c, d));
}

/** n · (u × v) */
export function triple(nx: v128, ny: v128, nz: v128, ux: v128, uy: v128, uz: v128, vx: v128, vy: v128, vz: v128): v128 {
  return dot(nx, ny, nz, cross(uy, vz, uz, vy), cross(uz, vx, ux, vz), cross(ux, vy, uy, vx));
}

/** Between 0 and 1, and 0 for 0 over 0. */
export function clampedRatio(part: v128, whole: v128): v128 {
  return f64x2.pmin(f64x2.splat(1), f64x2.pmax(f64x2.splat(0), f64x2.div(part, whole)));
}
