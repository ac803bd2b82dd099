import type { Vec3 } from '../types.js';
import { crossProduct, dotProduct, lengthOf, minus, normalized, vec3At } from '../vectors.js';

export const MOST_HULL_POINTS = 64;

/** Points this share of the hull's size off a plane are in it, and directions this near each other are one. */
const ALIKE = 2 ** -26;

/** Unit directions, three numbers each. One stands for its opposite too, and a spare one does no harm. */
export interface Axes {
  readonly normals: Float64Array;
  readonly edges: Float64Array;
}

/** The convex hull of a few points, which may be flat, thin or repeated. */
export class Hull {
  /** How far it goes from its origin. */
  readonly reach: number;
  private known: Axes | undefined;

  constructor(readonly points: Float64Array) {
    let squared = 0;
    for (let at = 0; at < points.length; at += 3)
      squared = Math.max(squared, points[at] ** 2 + points[at + 1] ** 2 + points[at + 2] ** 2);
    this.reach = Math.sqrt(squared) * (1 + 16 * Number.EPSILON);
  }

  /** With a radius, a capsule. */
  get isSegment(): boolean {
    return this.points.length === 6;
  }

  /** Found at the first need, since only a hull that meets a triangle has any use for them. */
  get axes(): Axes {
    return (this.known ??= findAxes(this.points));
  }
}

/** It tries every three points. Unlike a hull that is built up point by point, that has no degenerate case. */
function findAxes(coordinates: Float64Array): Axes {
  const points = Array.from({ length: coordinates.length / 3 }, (_, i) => vec3At(coordinates, 3 * i));
  const spokes = points.map((point) => minus(point, points[0]));
  const longest = spokes.reduce((a, b) => (lengthOf(b) > lengthOf(a) ? b : a));
  const tolerance = ALIKE * lengthOf(longest);
  const [normals, edges]: number[][][] = [[], []];
  addDirection(edges, longest);

  function addFace(corners: Vec3[]): void {
    const sides = corners.map((corner, i) => minus(corners[(i + 1) % 3], corner));
    const normal = crossProduct(sides[0], sides[1]);
    if (!isOnOneSide(points, corners[0], normal, tolerance)) return;
    addDirection(normals, normal);
    const level = dotProduct(corners[0], normal);
    const near = tolerance * lengthOf(normal);
    const inFace = points.filter((point) => Math.abs(dotProduct(point, normal) - level) <= near);
    sides.forEach((side, i) => {
      if (isOnOneSide(inFace, corners[i], crossProduct(side, normal), tolerance)) addDirection(edges, side);
    });
  }

  for (let a = 0; a < points.length; a++)
    for (let b = 0; b < a; b++) for (let c = 0; c < b; c++) addFace([points[a], points[b], points[c]]);
  return { normals: Float64Array.from(normals.flat()), edges: Float64Array.from(edges.flat()) };
}

function isOnOneSide(points: Vec3[], origin: Vec3, normal: number[], tolerance: number): boolean {
  const level = dotProduct(origin, normal);
  const near = tolerance * lengthOf(normal);
  let sides = 0;
  for (let i = 0; i < points.length && sides !== 3; i++) {
    const height = dotProduct(points[i], normal) - level;
    sides |= +(height > near) | (+(height < -near) << 1);
  }
  return near > 0 && sides !== 3;
}

function addDirection(directions: number[][], way: number[]): void {
  const unit = normalized(way);
  if (lengthOf(way) > 0 && directions.every((known) => lengthOf(crossProduct(known, unit)) > ALIKE))
    directions.push(unit);
}
