// Four float32 numbers at a time. A point or a vector has x, y and z in its first three lanes.

/** The most that rounding to float32 changes a number by, as a share of it. Error bounds count in these. */
export const ROUNDING: f32 = 1.0 / 0x1000000;

export function splat(value: f32): v128 {
  return f32x4.splat(value);
}

export function add(a: v128, b: v128): v128 {
  return f32x4.add(a, b);
}

export function sub(a: v128, b: v128): v128 {
  return f32x4.sub(a, b);
}

export function mul(a: v128, b: v128): v128 {
  return f32x4.mul(a, b);
}

export function div(a: v128, b: v128): v128 {
  return f32x4.div(a, b);
}

export function times(a: v128, factor: f32): v128 {
  return mul(a, splat(factor));
}

export function size(a: v128): v128 {
  return f32x4.abs(a);
}

/** One instruction each. They give `a` where `b` is NaN. */
export function lesser(a: v128, b: v128): v128 {
  return f32x4.pmin(a, b);
}

export function greater(a: v128, b: v128): v128 {
  return f32x4.pmax(a, b);
}

export function positive(a: v128): v128 {
  return greater(splat(0), a);
}

export function allX(a: v128): v128 {
  return v128.shuffle<f32>(a, a, 0, 0, 0, 0);
}

export function allY(a: v128): v128 {
  return v128.shuffle<f32>(a, a, 1, 1, 1, 1);
}

export function allZ(a: v128): v128 {
  return v128.shuffle<f32>(a, a, 2, 2, 2, 2);
}

export function allW(a: v128): v128 {
  return v128.shuffle<f32>(a, a, 3, 3, 3, 3);
}

/** (y, z, x, w) */
export function rotated(a: v128): v128 {
  return v128.shuffle<f32>(a, a, 1, 2, 0, 3);
}

export function first(a: v128): f32 {
  return f32x4.extract_lane(a, 0);
}

/** The greatest of x, y and z, in every lane. */
export function greatest(a: v128): v128 {
  return greater(greater(allX(a), allY(a)), allZ(a));
}

export function least(a: v128): v128 {
  return lesser(lesser(allX(a), allY(a)), allZ(a));
}

/** The dot products of four vectors, given by their components, with one. */
export function dots(x: v128, y: v128, z: v128, other: v128): v128 {
  return add(add(mul(x, allX(other)), mul(y, allY(other))), mul(z, allZ(other)));
}

export function squares(x: v128, y: v128, z: v128): v128 {
  return add(add(mul(x, x), mul(y, y)), mul(z, z));
}

/** One component of three points. The fourth lane repeats the third. */
export function xsOf(a: v128, b: v128, c: v128): v128 {
  return v128.shuffle<f32>(v128.shuffle<f32>(a, b, 0, 4, 1, 5), c, 0, 1, 4, 4);
}

export function ysOf(a: v128, b: v128, c: v128): v128 {
  return v128.shuffle<f32>(v128.shuffle<f32>(a, b, 0, 4, 1, 5), c, 2, 3, 5, 5);
}

export function zsOf(a: v128, b: v128, c: v128): v128 {
  return v128.shuffle<f32>(v128.shuffle<f32>(a, b, 2, 6, 3, 7), c, 0, 1, 6, 6);
}

/** Rounds a vector that is given as float64 pairs: x and y, then z. */
export function narrowed(xy: v128, z: v128): v128 {
  return v128.shuffle<i64>(f32x4.demote_f64x2_zero(xy), f32x4.demote_f64x2_zero(z), 0, 2);
}

/** Three float64 numbers, each times `factor`, as a vector. */
export function loadScaled(at: usize, factor: f64): v128 {
  const factors = f64x2.splat(factor);
  return narrowed(f64x2.mul(v128.load(at), factors), f64x2.mul(v128.load64_zero(at, 16), factors));
}

export function loadVector(at: usize): v128 {
  return narrowed(v128.load(at), v128.load64_zero(at, 16));
}

/** What `loadVector` rounds away. */
export function loadRest(at: usize): v128 {
  const xy = v128.load(at);
  const z = v128.load64_zero(at, 16);
  return narrowed(f64x2.sub(xy, throughFloat32(xy)), f64x2.sub(z, throughFloat32(z)));
}

function throughFloat32(doubles: v128): v128 {
  return f64x2.promote_low_f32x4(f32x4.demote_f64x2_zero(doubles));
}

/** From the point at `from` to that at `to`, rounded once it is worked out. */
export function loadWay(from: usize, to: usize): v128 {
  const xy = f64x2.sub(v128.load(to), v128.load(from));
  return narrowed(xy, f64x2.sub(v128.load64_zero(to, 16), v128.load64_zero(from, 16)));
}
