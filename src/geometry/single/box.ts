import type { Box, Vec3Like } from '../types.js';
import { hitAlong } from './along.js';
import { checkFinite, checkObject } from '../../base/checks.js';
import { checkSegment } from './shape-checks.js';
import { cross, difference, dot, liftVector, type RealVector } from '../real-vector.js';
import { exactly, type Lift, type Real } from '../real.js';
import type { SegmentHit } from './types.js';

const AXES = [0, 1, 2] as const;
const IDENTITY = [1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1] as const;
/** A float32 inverse leaves the last row a few roundings off (0, 0, 0, 1). */
const LAST_ROW_SLACK = 2 ** -18;

/** A box's transform: where its axes and its origin go. */
interface Frame {
  axes: readonly [RealVector, RealVector, RealVector];
  origin: RealVector;
}

function frameOf(lift: Lift, { transform = IDENTITY }: Box): Frame {
  return {
    axes: [liftVector(lift, transform, 0), liftVector(lift, transform, 4), liftVector(lift, transform, 8)],
    origin: liftVector(lift, transform, 12),
  };
}

function faceNormals({ axes: [x, y, z] }: Frame): Frame['axes'] {
  return [cross(y, z), cross(z, x), cross(x, y)];
}

function checkBox(box: Box, name: string): void {
  checkObject(name, box, 'a box: { min, max, transform? }');
  const { min, max, transform } = box;
  checkFinite(name, min, 3, '.min');
  checkFinite(name, max, 3, '.max');
  for (const i of AXES) {
    if (min[i] > max[i]) throw new RangeError(`${name}.min[${i}] is ${min[i]}, above ${name}.max[${i}], ${max[i]}`);
  }
  if (transform === undefined) return;
  checkFinite(name, transform, 16, '.transform');
  for (let i = 3; i < 16; i += 4) {
    if (Math.abs(transform[i] - IDENTITY[i]) <= LAST_ROW_SLACK) continue;
    throw new RangeError(
      `${name}.transform[${i}] is ${transform[i]}, but must be ${IDENTITY[i]} in an affine, column-major matrix`,
    );
  }
  const handedness = exactly((lift) => {
    const [x, y, z] = frameOf(lift, box).axes;
    return dot(x, cross(y, z)).sign();
  });
  if (handedness === 0) throw new RangeError(`${name}.transform is singular`);
}

/** Gives a function that tells how far a point is beyond each of the six faces, in units of that face's own. */
function faceHeights(lift: Lift, box: Box): (point: Vec3Like) => Real[] {
  const frame = frameOf(lift, box);
  // The normals are the rows of the inverse times the determinant, so the limits are multiplied by it too.
  const normals = faceNormals(frame);
  const determinant = dot(frame.axes[0], normals[0]);
  const [low, high] = determinant.sign() < 0 ? [box.max, box.min] : [box.min, box.max];
  return (point) => {
    const relative = difference(liftVector(lift, point), frame.origin);
    const heights: Real[] = [];
    for (const i of AXES) {
      const local = dot(normals[i], relative);
      heights.push(lift(low[i]).times(determinant).minus(local), local.minus(lift(high[i]).times(determinant)));
    }
    return heights;
  };
}

/** Whether a point is in a solid box or on it. */
export function pointHitsBox(point: Vec3Like, box: Box): boolean {
  checkFinite('point', point, 3);
  checkBox(box, 'box');
  if (box.transform === undefined) return AXES.every((i) => box.min[i] <= point[i] && point[i] <= box.max[i]);
  return exactly((lift) => faceHeights(lift, box)(point).every((height) => height.sign() <= 0));
}

/** The fraction `part / whole`, with `whole` positive. */
interface Ratio {
  part: Real;
  whole: Real;
}

function exceeds(a: Ratio, b: Ratio): boolean {
  return a.part.times(b.whole).minus(b.part.times(a.whole)).sign() > 0;
}

/** For a box without a transform: the fraction of a sure hit, null for a sure miss, and undefined for a close case. */
function roundedEntry(start: Vec3Like, end: Vec3Like, { min, max }: Box): number | null | undefined {
  let entry = 0;
  let exit = 1;
  for (let i = 0; i < 3; i++) {
    if (Math.max(start[i], end[i]) < min[i] || Math.min(start[i], end[i]) > max[i]) return null;
    const travel = end[i] - start[i];
    if (travel === 0) continue;
    if (!Number.isFinite(travel)) return undefined;
    entry = Math.max(entry, ((travel > 0 ? min[i] : max[i]) - start[i]) / travel);
    exit = Math.min(exit, ((travel > 0 ? max[i] : min[i]) - start[i]) / travel);
  }
  // Both lie between 0 and 1, and have been rounded three times.
  if (Math.abs(entry - exit) < 2 ** -49) return undefined;
  return entry < exit ? entry : null;
}

function exactEntry(start: Vec3Like, end: Vec3Like, box: Box): number | null {
  return exactly((lift) => {
    const heightsOf = faceHeights(lift, box);
    const atStart = heightsOf(start);
    const atEnd = heightsOf(end);
    let entry: Ratio = { part: lift(0), whole: lift(1) };
    let exit: Ratio = { part: lift(1), whole: lift(1) };
    for (let face = 0; face < 6; face++) {
      const startsOutside = atStart[face].sign() > 0;
      const endsOutside = atEnd[face].sign() > 0;
      if (startsOutside && endsOutside) return null;
      if (!startsOutside && !endsOutside) continue;
      const crossing = { part: atStart[face].abs(), whole: atStart[face].minus(atEnd[face]).abs() };
      if (startsOutside && exceeds(crossing, entry)) entry = crossing;
      if (endsOutside && exceeds(exit, crossing)) exit = crossing;
    }
    return exceeds(entry, exit) ? null : entry.part.over(entry.whole);
  });
}

/** Where a segment first touches a solid box, or null. A start inside hits at 0. */
export function segmentHitsBox(start: Vec3Like, end: Vec3Like, box: Box): SegmentHit | null {
  checkSegment(start, end);
  checkBox(box, 'box');
  let fraction = box.transform ? undefined : roundedEntry(start, end, box);
  if (fraction === undefined) fraction = exactEntry(start, end, box);
  return fraction === null ? null : hitAlong(start, end, fraction);
}

/** The interval that a box covers along `direction`, as its middle and half its length, both doubled. */
function shadow(lift: Lift, box: Box, frame: Frame, direction: RealVector): { middle: Real; reach: Real } {
  let middle = dot(direction, frame.origin).times(lift(2));
  let reach = lift(0);
  for (const i of AXES) {
    const along = dot(direction, frame.axes[i]);
    const min = lift(box.min[i]);
    const max = lift(box.max[i]);
    middle = middle.plus(along.times(max.plus(min)));
    reach = reach.plus(along.abs().times(max.minus(min)));
  }
  return { middle, reach };
}

/** Whether two solid boxes share a point, by the fifteen separating axes. */
export function boxHitsBox(a: Box, b: Box): boolean {
  checkBox(a, 'a');
  checkBox(b, 'b');
  if (a.transform === undefined && b.transform === undefined) {
    return AXES.every((i) => a.min[i] <= b.max[i] && b.min[i] <= a.max[i]);
  }
  return exactly((lift) => {
    const frameA = frameOf(lift, a);
    const frameB = frameOf(lift, b);
    const separates = (direction: RealVector): boolean => {
      const ofA = shadow(lift, a, frameA, direction);
      const ofB = shadow(lift, b, frameB, direction);
      return ofA.middle.minus(ofB.middle).abs().minus(ofA.reach.plus(ofB.reach)).sign() > 0;
    };
    return !(
      faceNormals(frameA).some(separates) ||
      faceNormals(frameB).some(separates) ||
      frameA.axes.some((edgeA) => frameB.axes.some((edgeB) => separates(cross(edgeA, edgeB))))
    );
  });
}
