// The fractions of crossings that a GPU is sure of, two at a time. It is `toOwn` and `findCrossing` of src/geometry in
// one, and must round just as they do.

import { cross, dot, minus, pair, plus, product } from '../base/doubles';
import { fetch, keepFetched } from '../base/fetch';
import { loadWord } from '../base/words';
import { BODY, CACHED_BODY, COPY, DETERMINANT_ERROR, FRACTION_ERROR, MEMORY, ON_REQUEST } from '../generated';
import { OUTCOMES, POSE, RUN, TRIANGLE, UNDECIDED, UNDERFLOW } from '../generated';
import { trianglesOf } from '../tree/mesh-walk';
import { sceneCache } from '../tree/scene-cache';
import { outcomeWord } from './run';

/** A hit's place among the outcomes, and the addresses of what its fraction is made of. */
@unmanaged
class Hit {
  place: i32;
  /** Its cast's ends are this far into a run's columns. */
  ends: usize;
  triangle: usize;
  frame: usize;
}

/** A body's translation and inverse, as in a pose, then its mesh's offset. The scene's cache may not keep them. */
const TRANSLATION: usize = 0;
const INVERSE: usize = 24;
const OFFSET: usize = 96;
const IS_MOVED: usize = 120;
const FRAME_BYTES: usize = 128;
const UNMOVED = memory.data<f64>([0, 0, 0, 1, 0, 0, 0, 1, 0, 0, 0, 1], 16);

/** So many triangles are fetched together, and are still in the cache when their turn comes. */
const GROUP = 64;
const HIT_BYTES = offsetof<Hit>();
const HITS = memory.data(GROUP * <i32>HIT_BYTES, 16);
const FRAMES = memory.data(GROUP * <i32>FRAME_BYTES, 16);

/** For the outcomes that are hits. One that float64 can't be sure of, or whose mesh isn't here, becomes undecided. */
export function findFractions(count: i32, isFloat32: bool): void {
  for (let first = 0; first < count; first += GROUP) {
    const end = listHits(first, min(count, first + GROUP), isFloat32 ? 12 : 24);
    let fetched = 0;
    for (let at = HITS; at < end; at += HIT_BYTES) fetched ^= fetch(changetype<Hit>(at).triangle, TRIANGLE.size);
    keepFetched(fetched);
    for (let at = HITS; at < end; at += 2 * HIT_BYTES) {
      findTwo(changetype<Hit>(at), changetype<Hit>(min(at + HIT_BYTES, end - HIT_BYTES)), isFloat32);
    }
  }
}

/** Returns the end of HITS. */
function listHits(from: i32, to: i32, pointBytes: usize): usize {
  let end = HITS;
  let body = UNDECIDED;
  let frame = FRAMES - FRAME_BYTES;
  let triangles: usize = 0;
  for (let place = from; place < to; place++) {
    const next = outcomeWord(place, OUTCOMES.bodies);
    if (next === UNDECIDED) continue;
    if (next !== body) triangles = writeFrame((body = next), (frame += FRAME_BYTES));
    if (triangles === 0) {
      leave(place);
      continue;
    }
    const hit = changetype<Hit>(end);
    hit.place = place;
    hit.ends = MEMORY.run + pointBytes * outcomeWord(place, OUTCOMES.casts);
    hit.triangle = triangles + TRIANGLE.size * outcomeWord(place, OUTCOMES.triangles);
    hit.frame = frame;
    end += HIT_BYTES;
  }
  return end;
}

/** Returns the address of the body's triangles, or 0 if they aren't here. */
function writeFrame(body: i32, frame: usize): usize {
  const cached = sceneCache.body(body);
  const copy = loadWord(cached + CACHED_BODY.copy);
  // A deformed mesh's triangles are written only as walks come to them.
  if (copy <= <u32>ON_REQUEST || loadWord(copy + COPY.vertices) !== 0) return 0;
  const pose = cached + CACHED_BODY.row + BODY.map;
  let isMoved = false;
  for (let at: usize = 0; at < OFFSET; at += 8) {
    const value = load<f64>(pose + (at < INVERSE ? POSE.translation - TRANSLATION : POSE.inverse - INVERSE) + at);
    store<f64>(frame + at, value);
    if (value !== load<f64>(UNMOVED + at)) isMoved = true;
  }
  for (let at: usize = 0; at < 24; at += 8) store<f64>(frame + at, load<f64>(copy + at, COPY.offset), OFFSET);
  store<i32>(frame, isMoved, IS_MOVED);
  return trianglesOf(copy);
}

function leave(place: i32): void {
  store<i32>(4 * place, UNDECIDED, MEMORY.outcomes + OUTCOMES.bodies);
}

function findTwo(one: Hit, other: Hit, isFloat32: bool): void {
  const f = one.frame;
  const g = other.frame;
  const s = one.triangle;
  const t = other.triangle;
  const offsetX = pair(f + OFFSET, g + OFFSET);
  const offsetY = pair(f + OFFSET + 8, g + OFFSET + 8);
  const offsetZ = pair(f + OFFSET + 16, g + OFFSET + 16);
  const ax = plus(floats(s, t, TRIANGLE.a), offsetX);
  const ay = plus(floats(s, t, TRIANGLE.a + 4), offsetY);
  const az = plus(floats(s, t, TRIANGLE.a + 8), offsetZ);
  const ux = minus(plus(floats(s, t, TRIANGLE.b), offsetX), ax);
  const uy = minus(plus(floats(s, t, TRIANGLE.b + 4), offsetY), ay);
  const uz = minus(plus(floats(s, t, TRIANGLE.b + 8), offsetZ), az);
  const vx = minus(plus(floats(s, t, TRIANGLE.c), offsetX), ax);
  const vy = minus(plus(floats(s, t, TRIANGLE.c + 4), offsetY), ay);
  const vz = minus(plus(floats(s, t, TRIANGLE.c + 8), offsetZ), az);

  const p = one.ends;
  const q = other.ends;
  let sx = coordinates(p + RUN.starts, q + RUN.starts, 0, isFloat32);
  let sy = coordinates(p + RUN.starts, q + RUN.starts, 1, isFloat32);
  let sz = coordinates(p + RUN.starts, q + RUN.starts, 2, isFloat32);
  let ex = coordinates(p + RUN.ends, q + RUN.ends, 0, isFloat32);
  let ey = coordinates(p + RUN.ends, q + RUN.ends, 1, isFloat32);
  let ez = coordinates(p + RUN.ends, q + RUN.ends, 2, isFloat32);
  if (load<i32>(f, IS_MOVED) | load<i32>(g, IS_MOVED)) {
    const fromX = fromPlace(sx, f, g, 0);
    const fromY = fromPlace(sy, f, g, 8);
    const fromZ = fromPlace(sz, f, g, 16);
    sx = rowTimes(f, g, 0, fromX, fromY, fromZ);
    sy = rowTimes(f, g, 24, fromX, fromY, fromZ);
    sz = rowTimes(f, g, 48, fromX, fromY, fromZ);
    const toX = fromPlace(ex, f, g, 0);
    const toY = fromPlace(ey, f, g, 8);
    const toZ = fromPlace(ez, f, g, 16);
    ex = rowTimes(f, g, 0, toX, toY, toZ);
    ey = rowTimes(f, g, 24, toX, toY, toZ);
    ez = rowTimes(f, g, 48, toX, toY, toZ);
  }
  sx = minus(sx, ax);
  sy = minus(sy, ay);
  sz = minus(sz, az);
  ex = minus(ex, ax);
  ey = minus(ey, ay);
  ez = minus(ez, az);

  const nx = cross(uy, vz, uz, vy);
  const ny = cross(uz, vx, ux, vz);
  const nz = cross(ux, vy, uy, vx);
  const before = f64x2.abs(dot(nx, ny, nz, sx, sy, sz));
  const across = plus(before, f64x2.abs(dot(nx, ny, nz, ex, ey, ez)));
  const termX = termOf(sx, ex, product(uy, vz), product(uz, vy));
  const termY = termOf(sy, ey, product(uz, vx), product(ux, vz));
  const termZ = termOf(sz, ez, product(ux, vy), product(uy, vx));
  const error = plus(product(f64x2.splat(DETERMINANT_ERROR), plus(plus(termX, termY), termZ)), f64x2.splat(UNDERFLOW));
  const isNarrow = f64x2.gt(product(across, f64x2.splat(FRACTION_ERROR)), error);
  const sure = i64x2.bitmask(v128.and(isNarrow, f64x2.lt(across, f64x2.splat(Infinity))));
  const fractions = f64x2.div(before, across);
  v128.store64_lane(8 * one.place, fractions, 0, MEMORY.outcomes + OUTCOMES.fractions);
  v128.store64_lane(8 * other.place, fractions, 1, MEMORY.outcomes + OUTCOMES.fractions);
  if (!(sure & 1)) leave(one.place);
  if (!(sure & 2)) leave(other.place);
}

function floats(one: usize, other: usize, at: usize): v128 {
  return f64x2.promote_low_f32x4(v128.load32_lane(other + at, v128.load32_splat(one + at), 1));
}

function coordinates(one: usize, other: usize, axis: usize, isFloat32: bool): v128 {
  return isFloat32 ? floats(one, other, 4 * axis) : pair(one + 8 * axis, other + 8 * axis);
}

function fromPlace(places: v128, frame: usize, otherFrame: usize, axis: usize): v128 {
  return minus(places, pair(frame + TRANSLATION + axis, otherFrame + TRANSLATION + axis));
}

function rowTimes(frame: usize, otherFrame: usize, row: usize, x: v128, y: v128, z: v128): v128 {
  const one = frame + INVERSE + row;
  const other = otherFrame + INVERSE + row;
  return dot(pair(one, other), pair(one + 8, other + 8), pair(one + 16, other + 16), x, y, z);
}

function termOf(start: v128, end: v128, part: v128, otherPart: v128): v128 {
  const parts = plus(plus(f64x2.abs(part), f64x2.abs(otherPart)), f64x2.splat(UNDERFLOW));
  return product(plus(f64x2.abs(start), f64x2.abs(end)), parts);
}
