// The motion that `setTransform` describes, worked out without quaternions, and the first touch within it.
import type { Point } from './random.js';
import { pointAt } from './shapes.js';
import { add, cross, distance, dot, length, mix, subtract, times, unit } from './vectors.js';

type Numbers = ArrayLike<number>;

const columnsOf = (matrix: Numbers) => [0, 4, 8].map((at): Point => [matrix[at], matrix[at + 1], matrix[at + 2]]);
const apply = ([x, y, z]: Point[], point: Numbers) =>
  add(add(times(x, point[0]), times(y, point[1])), times(z, point[2]));

/** The orthogonal factor of the polar decomposition: the limit of averaging a matrix with its inverse transpose. */
function orthogonalFactor(columns: Point[]): Point[] {
  for (let round = 0; round < 60; round++) {
    const [x, y, z] = columns;
    const cofactors = [cross(y, z), cross(z, x), cross(x, y)];
    columns = columns.map((column, i) => mix(column, times(cofactors[i], 1 / dot(x, cofactors[0])), 0.5));
  }
  return columns;
}

/** Where one point of a body is at each time from 0 to 1. */
export interface Path {
  at(time: number): Point;
  /** No less than the point's speed relative to the body's origin. */
  speed: number;
}

export class Motion {
  /** How far the body's origin goes. */
  readonly travel: Point;
  private readonly origin: Point;
  private readonly axis: Point;
  private readonly angle: number;

  /** The turn must be short of 180 degrees, where its direction is not defined. */
  constructor(
    private readonly previous: Numbers,
    private readonly transform: Numbers,
  ) {
    this.origin = pointAt(previous, 4);
    this.travel = subtract(pointAt(transform, 4), this.origin);
    const [from, to] = [previous, transform].map((matrix) => orthogonalFactor(columnsOf(matrix)));
    const twiceSine = from.map((column, i) => cross(column, to[i])).reduce(add);
    const twiceCosine = from.reduce((sum, column, i) => sum + dot(column, to[i]), -1);
    this.angle = Math.atan2(length(twiceSine), twiceCosine);
    this.axis = this.angle ? unit(twiceSine) : [1, 0, 0];
  }

  pathOf(localPoint: Numbers): Path {
    // With the turn undone, only the stretch is left, and that is linear in time.
    const first = apply(columnsOf(this.previous), localPoint);
    const last = this.turn(apply(columnsOf(this.transform), localPoint), -1);
    return {
      at: (time) => add(add(this.origin, times(this.travel, time)), this.turn(mix(first, last, time), time)),
      speed: this.angle * Math.max(length(first), length(last)) + distance(first, last),
    };
  }

  private turn(point: Point, time: number): Point {
    const [along, angle] = [times(this.axis, dot(this.axis, point)), this.angle * time];
    return add(mix(along, point, Math.cos(angle)), times(cross(this.axis, point), Math.sin(angle)));
  }
}

/** A gap that counts as none, for scenes a few units across. */
const TOUCHING = 1e-9;
/** `firstTouch` stops that gap short of the touch, so a right answer may be this much later. */
export const REFERENCE_LEAD = 1e-6;

/**
 * The first time at which a gap closes, or Infinity if it is open until `until`. Poses are sampled so
 * finely that a gap that shrinks no faster than `speed` cannot close and open again between two of them.
 */
export function firstTouch(gapAt: (time: number) => number, speed: number, until = 1): number {
  for (let time = 0; time <= until;) {
    const gap = gapAt(time);
    if (gap <= TOUCHING) return time;
    time += gap / speed;
  }
  return Infinity;
}
