import { copyDoubles } from '../../base/arrays.js';
import type { Nearest } from '../nearest.js';
import { multiply } from '../pose.js';
import { Hull, MOST_HULL_POINTS } from './hull.js';
import { Simplex } from './simplex.js';

/** The tests of shapes take a triangle at the start of `p`, and the shape's origin here. */
export const CENTRE = 9;
/** After those, `findNearest` needs room for a segment's ends. */
const ENDS = 12;
export const TEST_SIZE = 18;

export const POINT = /* @__PURE__ */ new Hull(/* @__PURE__ */ new Float64Array(3));

const simplex = /* @__PURE__ */ new Simplex();

/** What is left of a shape without its radius: a hull, as it is turned in the world. A sphere's is a point. */
export class Core {
  hull = POINT;
  count = 1;
  readonly points = new Float64Array(3 * MOST_HULL_POINTS);
  /** Row-major. */
  readonly turn = new Float64Array(9);
  /** Its least and greatest height, from its origin, as `project` left them. */
  low = 0.5;
  high = 0.5;
  isFirstLowest = true;
  private isUnturned = false;

  get isPoint(): boolean {
    return this.hull === POINT;
  }

  /** `rotations` has a unit quaternion at `at`. */
  load(hull: Hull, rotations: Float64Array, at: number): void {
    const isUnturned = rotations[at] === 0 && rotations[at + 1] === 0 && rotations[at + 2] === 0;
    if (hull === this.hull && (hull === POINT || (isUnturned && this.isUnturned))) return;
    this.isUnturned = isUnturned;
    this.place(hull, rotations, at);
  }

  private place(hull: Hull, rotations: Float64Array, at: number): void {
    const { turn, points } = this;
    const x = rotations[at],
      y = rotations[at + 1],
      z = rotations[at + 2],
      w = rotations[at + 3];
    turn[0] = 1 - 2 * (y * y + z * z);
    turn[1] = 2 * (x * y - z * w);
    turn[2] = 2 * (x * z + y * w);
    turn[3] = 2 * (x * y + z * w);
    turn[4] = 1 - 2 * (x * x + z * z);
    turn[5] = 2 * (y * z - x * w);
    turn[6] = 2 * (x * z - y * w);
    turn[7] = 2 * (y * z + x * w);
    turn[8] = 1 - 2 * (x * x + y * y);
    this.hull = hull;
    this.count = hull.points.length / 3;
    copyDoubles(hull.points, 0, points, 0, hull.points.length);
    for (let i = 0; i < hull.points.length; i += 3) multiply(turn, 0, points, i, i);
  }

  /** Along the three numbers at `at`. */
  project(directions: Float64Array, at: number): void {
    const { points } = this;
    const x = directions[at],
      y = directions[at + 1],
      z = directions[at + 2];
    const first = x * points[0] + y * points[1] + z * points[2];
    let low = first,
      high = first;
    for (let i = 3; i < 3 * this.count; i += 3) {
      const height = x * points[i] + y * points[i + 1] + z * points[i + 2];
      if (height < low) low = height;
      if (height > high) high = height;
    }
    this.isFirstLowest = low === first;
    this.low = low;
    this.high = high;
  }

  /**
   * Finds the nearest points and the direction from the triangle, and projects the core on that. Returns false if
   * there is none, since they meet. Where they do and it returns true, the gap along the direction is not positive.
   *
   * The fast ways for a point and a segment compare distances. Where two tie, the direction can lean enough to hide a gap
   * of 10⁻⁶ of the triangle, so a touch that the distance doesn't bear out is looked at again with `isCareful`.
   */
  findNearest(p: Float64Array, nearest: Nearest, isCareful = false): boolean {
    const { points, count } = this;
    const isSegment = count === 2 && !isCareful;
    if (this.isPoint && !isCareful) {
      nearest.findToPoint(p, 0, CENTRE);
      this.low = this.high = 0;
      return nearest.findDirection();
    }
    if (isSegment) {
      p[ENDS] = p[CENTRE] + points[0];
      p[ENDS + 1] = p[CENTRE + 1] + points[1];
      p[ENDS + 2] = p[CENTRE + 2] + points[2];
      p[ENDS + 3] = p[CENTRE] + points[3];
      p[ENDS + 4] = p[CENTRE + 1] + points[4];
      p[ENDS + 5] = p[CENTRE + 2] + points[5];
      nearest.findToSegment(p, 0, ENDS);
    }
    if (!(isSegment ? nearest.findDirection() : simplex.findNearest(p, points, count, nearest))) return false;
    this.project(nearest.direction, 0);
    return true;
  }

  /** For a core that meets the triangle: leaves a point of both in `nearest`. */
  findCommonPoint(p: Float64Array, nearest: Nearest): void {
    if (this.count === 2) simplex.findNearest(p, this.points, 2, nearest);
  }
}
