// The distance between two triangles, to the last bit as the solver of clearances has it: this is its placing of them,
// and `findBetween` of src/geometry/nearest.ts. Parallel faces tie by the million, and no error bound could part those.

import { both, clampedRatio, cross, dot, minus, pair, plus, product, swapped, triple } from '../base/doubles';
import { COPY, DESK, SLIVER, TRIANGLE } from '../generated';

// The placed corners by axis: a triangle's three, then its first again.
const NEXT: usize = 8;
const Y: usize = 4 * NEXT;
const Z: usize = 2 * Y;
const FIRST = memory.data(6 * <i32>Y, 16);
const SECOND = FIRST + 3 * Y;

export function placeFirst(triangle: usize, copy: usize): void {
  place(triangle, copy, DESK.linearA, FIRST, false);
}

export function placeSecond(triangle: usize, copy: usize): void {
  place(triangle, copy, DESK.linearB, SECOND, true);
}

function place(triangle: usize, copy: usize, linear: usize, into: usize, isShifted: bool): void {
  placeCorners(triangle + TRIANGLE.a, triangle + TRIANGLE.b, copy, linear, into, isShifted);
  placeCorners(triangle + TRIANGLE.c, triangle + TRIANGLE.a, copy, linear, into + 2 * NEXT, isShifted);
}

function placeCorners(one: usize, other: usize, copy: usize, linear: usize, into: usize, isShifted: bool): void {
  const xy = v128.shuffle<f32>(v128.load(one), v128.load(other), 0, 4, 1, 5);
  const zs = v128.shuffle<f32>(v128.load(one), v128.load(other), 2, 6, 3, 7);
  const x = plus(f64x2.promote_low_f32x4(xy), both(copy + COPY.offset));
  const y = plus(f64x2.promote_low_f32x4(v128.shuffle<f32>(xy, xy, 2, 3, 2, 3)), both(copy + COPY.offset + 8));
  const z = plus(f64x2.promote_low_f32x4(zs), both(copy + COPY.offset + 16));
  v128.store(into, placeAlong(0, x, y, z, linear, isShifted));
  v128.store(into, placeAlong(1, x, y, z, linear, isShifted), Y);
  v128.store(into, placeAlong(2, x, y, z, linear, isShifted), Z);
}

function placeAlong(axis: usize, x: v128, y: v128, z: v128, linear: usize, isShifted: bool): v128 {
  const row = linear + 24 * axis;
  const turned = dot(both(row), both(row + 8), both(row + 16), x, y, z);
  return isShifted ? plus(turned, both(DESK.shift + 8 * axis)) : turned;
}

/** `leastSquaredIfLevel` of the same file, as a distance. */
export function leastDistanceIfLevel(): f64 {
  const axis = isLevel(0) ? 0 : isLevel(Y) ? Y : Z;
  if (!isLevel(axis)) return 0;
  const i = axis === Z ? 0 : axis + Y;
  const j = 3 * Y - axis - i;
  const gap = minus(both(SECOND + axis), both(FIRST + axis));
  const normal = cross(edge(1, i), edge(2, j), edge(1, j), edge(2, i));
  const area = product(normal, normal);
  const height = f64x2.div(product(normal, gap), area);
  const overFace = v128.and(product(product(height, height), area), f64x2.gt(area, f64x2.splat(0)));
  return rootOfLeast(lesser(product(gap, gap), overFace));
}

function isLevel(axis: usize): bool {
  return !v128.any_true(f64x2.ne(plus(f64x2.abs(edge(1, axis)), f64x2.abs(edge(2, axis))), f64x2.splat(0)));
}

/** In both triangles, from the first corner to another. */
function edge(corner: usize, axis: usize): v128 {
  return way(FIRST, SECOND, FIRST + corner * NEXT, SECOND + corner * NEXT, axis);
}

function rootOfLeast(squares: v128): f64 {
  return sqrt(f64x2.extract_lane(lesser(squares, swapped(squares)), 0));
}

export function placedDistance(): f64 {
  let least = lesser(lesser(cornersToFaces(0), cornersToFaces(NEXT)), cornersToFaces(2 * NEXT));
  for (let from = FIRST; from < FIRST + 3 * NEXT; from += NEXT)
    least = lesser(least, edgesToEdges(from, from, SECOND, SECOND + NEXT));
  const last = SECOND + 2 * NEXT;
  least = lesser(least, edgesToEdges(FIRST, FIRST + NEXT, last, last));
  least = lesser(least, edgesToEdges(FIRST + 2 * NEXT, FIRST + 2 * NEXT, last, last));
  return rootOfLeast(least);
}

/** Squared: the second's corner over the first's face, and the other way round. Infinite where its foot is not on the face. */
function cornersToFaces(corner: usize): v128 {
  const ux = edge(1, 0);
  const uy = edge(1, Y);
  const uz = edge(1, Z);
  const vx = edge(2, 0);
  const vy = edge(2, Y);
  const vz = edge(2, Z);
  const wx = way(FIRST, SECOND, SECOND + corner, FIRST + corner, 0);
  const wy = way(FIRST, SECOND, SECOND + corner, FIRST + corner, Y);
  const wz = way(FIRST, SECOND, SECOND + corner, FIRST + corner, Z);
  const nx = cross(uy, vz, uz, vy);
  const ny = cross(uz, vx, ux, vz);
  const nz = cross(ux, vy, uy, vx);
  const area = dot(nx, ny, nz, nx, ny, nz);
  const noise = product(product(f64x2.splat(SLIVER), dot(ux, uy, uz, ux, uy, uz)), dot(vx, vy, vz, vx, vy, vz));
  const towardC = triple(nx, ny, nz, ux, uy, uz, wx, wy, wz);
  const towardB = triple(nx, ny, nz, wx, wy, wz, vx, vy, vz);
  const isBehind = f64x2.lt(lesser(towardB, towardC), f64x2.splat(0));
  const isOff = v128.or(v128.or(f64x2.le(area, noise), isBehind), f64x2.gt(plus(towardB, towardC), area));
  const height = f64x2.div(dot(nx, ny, nz, wx, wy, wz), area);
  return v128.bitselect(f64x2.splat(Infinity), product(product(height, height), area), isOff);
}

/** Squared: the edge from corner `a0` to that from `c0`, and the edge from `a1` to that from `c1`. */
function edgesToEdges(a0: usize, a1: usize, c0: usize, c1: usize): v128 {
  const ux = way(a0, a1, a0 + NEXT, a1 + NEXT, 0);
  const uy = way(a0, a1, a0 + NEXT, a1 + NEXT, Y);
  const uz = way(a0, a1, a0 + NEXT, a1 + NEXT, Z);
  const vx = way(c0, c1, c0 + NEXT, c1 + NEXT, 0);
  const vy = way(c0, c1, c0 + NEXT, c1 + NEXT, Y);
  const vz = way(c0, c1, c0 + NEXT, c1 + NEXT, Z);
  const wx = way(a0, a1, c0, c1, 0);
  const wy = way(a0, a1, c0, c1, Y);
  const wz = way(a0, a1, c0, c1, Z);
  const nx = cross(uy, vz, uz, vy);
  const ny = cross(uz, vx, ux, vz);
  const nz = cross(ux, vy, uy, vx);
  const uv = dot(ux, uy, uz, vx, vy, vz);
  const guess = clampedRatio(triple(nx, ny, nz, wx, wy, wz, vx, vy, vz), dot(nx, ny, nz, nx, ny, nz));
  const t = clampedRatio(minus(product(guess, uv), dot(vx, vy, vz, wx, wy, wz)), dot(vx, vy, vz, vx, vy, vz));
  const s = clampedRatio(plus(product(t, uv), dot(ux, uy, uz, wx, wy, wz)), dot(ux, uy, uz, ux, uy, uz));
  const x = minus(plus(pair(c0, c1), product(t, vx)), plus(pair(a0, a1), product(s, ux)));
  const y = minus(plus(pair(c0 + Y, c1 + Y), product(t, vy)), plus(pair(a0 + Y, a1 + Y), product(s, uy)));
  const z = minus(plus(pair(c0 + Z, c1 + Z), product(t, vz)), plus(pair(a0 + Z, a1 + Z), product(s, uz)));
  return dot(x, y, z, x, y, z);
}

function lesser(a: v128, b: v128): v128 {
  return f64x2.pmin(a, b);
}

function way(from0: usize, from1: usize, to0: usize, to1: usize, axis: usize): v128 {
  return minus(pair(to0 + axis, to1 + axis), pair(from0 + axis, from1 + axis));
}
