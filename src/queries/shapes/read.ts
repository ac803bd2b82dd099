import { checkArray, checkObject, isLength, readLength } from '../../base/checks.js';
import { POINT } from '../../geometry/convex/core.js';
import { Hull, MOST_HULL_POINTS } from '../../geometry/convex/hull.js';
import { checkLength, writeCoordinates, type PerQuery, type Size } from '../items/read.js';
import type { ConvexShape } from './types.js';

/** A shape for each item: one hull, turned and grown. */
export interface ShapeBatch {
  readonly hull: Hull;
  /** Unit quaternions, four numbers each. */
  readonly rotation: PerQuery<Float64Array>;
  /** With the shape's own. */
  readonly radius: PerQuery<Float64Array>;
}

export const RADIUS = {
  create: (length: number): Float64Array => new Float64Array(length),
  isValid: isLength,
  read: readLength,
  usual: 0,
};

export const UNTURNED: PerQuery<Float64Array> = { values: /* @__PURE__ */ Float64Array.of(0, 0, 0, 1), step: 0 };

/** A quaternion that was written to three places passes, and is made unit. */
const UNIT_ENOUGH = 0.002;

/** So that a shape's axes are found once. A hull is taken from here only while the shape still has its points. */
const hulls = /* @__PURE__ */ new WeakMap<ConvexShape, Hull>();
/** A crowd has many shapes that are alike, and with one hull for all a core need not be loaded again. */
let latest = POINT;

/** Adds the shape's radius to `radii`. */
export function readShape(shape: ConvexShape, radii: Float64Array): Hull {
  checkObject('shape', shape, 'a shape, such as capsuleShape gives');
  const { points, radius = 0 } = shape;
  readLength('shape.radius', radius);
  for (let i = 0; i < radii.length; i++) radii[i] += radius;
  checkArray('shape.points', points);
  if (!isSame(latest.points, points)) latest = hullOf(shape, points);
  return latest;
}

function hullOf(shape: ConvexShape, points: ArrayLike<number>): Hull {
  const known = hulls.get(shape);
  if (known && isSame(known.points, points)) return known;
  if (points.length % 3 !== 0 || points.length < 3 || points.length > 3 * MOST_HULL_POINTS) {
    throw new RangeError(
      `shape.points has ${points.length} numbers, but must have three for each of 1 to ${MOST_HULL_POINTS} points`,
    );
  }
  const copy = new Float64Array(points.length);
  writeCoordinates('shape.points', points, copy);
  const hull = copy.some(Boolean) ? new Hull(copy) : POINT;
  hulls.set(shape, hull);
  return hull;
}

function isSame(known: Float64Array, points: ArrayLike<number>): boolean {
  for (let i = 0; i < known.length; i++) if (known[i] !== points[i]) return false;
  return known.length === points.length;
}

/** Without a `size` there is just one. */
export function readRotation(given: unknown, size?: Size): PerQuery<Float64Array> {
  if (given === undefined) return UNTURNED;
  checkArray('rotation', given, size ? undefined : 4);
  const isOne = !size || given.length === 4;
  if (!isOne) checkLength('rotation', given, size, 4);
  const values = new Float64Array(isOne ? 4 : 4 * size.count);
  writeCoordinates('rotation', given, values);
  for (let at = 0; at < values.length; at += 4) {
    const length = Math.sqrt(values[at] ** 2 + values[at + 1] ** 2 + values[at + 2] ** 2 + values[at + 3] ** 2);
    if (Math.abs(length - 1) > UNIT_ENOUGH)
      throw new RangeError(`rotation[${at}..${at + 3}] has length ${length}, but must be a unit quaternion`);
    for (let i = at; i < at + 4; i++) values[i] /= length;
  }
  return { values, step: isOne ? 0 : 1 };
}
