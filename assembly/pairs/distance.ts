// The distance between two triangles, to the last bit as the solver of clearances has it: this is its placing of them,
// and `findBetween` of src/geometry/nearest.ts. Parallel faces tie by the million, and no error bound could part those.

import { clampedRatio, cross, dot, minus, plus, product, triple } from '../base/doubles';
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

export function placedDistance(): f64 {
  let least = lesser(lesser(cornersToFaces(0), cornersToFaces(NEXT)), cornersToFaces(2 * NEXT));
  for (let edge = FIRST; edge < FIRST + 3 * NEXT; edge += NEXT)
    least = lesser(least, edgesToEdges(edge, edge, SECOND, SECOND + NEXT));
  const last = SECOND + 2 * NEXT;
  least = lesser(least, edgesToEdges(FIRST, FIRST + NEXT, last, last));
  least = lesser(least, edgesToEdges(FIRST + 2 * NEXT, FIRST + 2 * NEXT, last, last));
  return sqrt(f64x2.extract_lane(lesser(least, v128.shuffle<f64>(least, least, 1, 0)), 0));
}

/** Squared: the second's corner over the first's face, and the other way round. Infinite where its foot is not on the face. */
function cornersToFaces(corner: usize): v128 {
  const ux = way(FIRST, SECOND, FIRST + NEXT, SECOND + NEXT, 0);
  const uy = way(FIRST, SECOND, FIRST + NEXT, SECOND + NEXT, Y);
  const uz = way(FIRST, SECOND, FIRST + NEXT, SECOND + NEXT, Z);
  const vx = way(FIRST, SECOND, FIRST + 2 * NEXT, SECOND + 2 * NEXT, 0);
  const vy = way(FIRST, SECOND, FIRST + 2 * NEXT, SECOND + 2 * NEXT, Y);
  const vz = way(FIRST, SECOND, FIRST + 2 * NEXT, SECOND + 2 * NEXT, Z);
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

function both(at: usize): v128 {
  return v128.load64_splat(at);
}

function pair(one: usize, other: usize): v128 {
  return one === other ? both(one) : v128.load64_lane(other, both(one), 1);
}

function way(from0: usize, from1: usize, to0: usize, to1: usize, axis: usize): v128 {
  return minus(pair(to0 + axis, to1 + axis), pair(from0 + axis, from1 + axis));
}
