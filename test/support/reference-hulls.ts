// Convex shapes as the float64 references see them: every three points that bound the hull are a face of it.
import { boxShape, capsuleShape, type ConvexShape } from 'octohit';
import { pointToTriangle, triangleToTriangle } from './distances.js';
import type { Point, Random } from './random.js';
import { pointsOf } from './shapes.js';
import { add, areaNormal, cross, distance, dot, length, subtract, times, unit } from './vectors.js';

export type Quaternion = [number, number, number, number];
export const UNTURNED: Quaternion = [0, 0, 0, 1];

export function randomTurn(random: Random): Quaternion {
  const half = random.between(0, Math.PI);
  return [...times(random.direction(), Math.sin(half)), Math.cos(half)];
}

/** Turns that map the lattice to itself without rounding. */
export const latticeTurn = (random: Random) =>
  random.pick<Quaternion>([UNTURNED, [1, 0, 0, 0], [0.5, 0.5, 0.5, 0.5], [0.5, -0.5, 0.5, -0.5]]);

function turn(point: Point, quaternion: Quaternion): Point {
  const twice = times(cross(quaternion, point), 2);
  return add(add(point, times(twice, quaternion[3])), cross(quaternion, twice));
}

const cloud = (count: number, point: () => number[]) => Array.from({ length: count }, point).flat();

/** Each makes a shape that is about 1 across. */
export const HULLS: Record<string, (random: Random) => ConvexShape> = {
  capsule: (random) => capsuleShape(random.between(0.02, 0.25), random.between(0.5, 1.2)),
  box: (random) => boxShape(random.pointInBox([0.05, 0.05, 0.05], [0.4, 0.4, 0.4])),
  needle: (random) => ({ points: cloud(2, () => random.point(0.5)) }),
  cloud: (random) => ({ points: cloud(64, () => random.point(0.3)), radius: random.pick([0, 0.05]) }),
  gem: (random) => ({ points: cloud(12, () => times(random.direction(), 0.4)) }),
  sheet: (random) => ({ points: cloud(5, () => random.point(0.5).with(1, 0)) }),
  wafer: (random) => ({ points: cloud(6, () => random.pointInBox([-0.5, -0.5, 0], [0.5, 0.5, 1e-5])) }),
  row: (random) => ({ points: cloud(5, () => times([1, -2, 0.5], random.integer(-16, 16) / 64)) }),
  repeats(random) {
    const corners = pointsOf(cloud(4, () => random.point(0.5)));
    return { points: cloud(8, () => random.pick(corners)) };
  },
  'off-origin': (random) => ({ points: cloud(5, () => add([1, -0.5, 0.3], random.point(0.3))) }),
  'off-origin point': (random) => ({ points: random.point(), radius: 0.1 }),
};

/** The same on a lattice of halves, where faces and edges meet those of a mesh exactly. */
export const LATTICE_HULLS: Record<string, (random: Random) => ConvexShape> = {
  capsule: () => capsuleShape(0.5, 2),
  box: () => boxShape([0.5, 1, 0.5]),
  square: () => boxShape([0.5, 0, 1]),
  needle: () => ({ points: [0, 0, -1, 0, 0, 0, 0, 0, 1] }),
  cloud: (random) => ({ points: cloud(6, () => times(random.latticePoint(1), 0.5)) }),
};

export class ReferenceHull {
  readonly points: Point[];
  readonly radius: number;
  /** Indices into the points. A hull with no area has a face for each pair. */
  readonly faces: number[][] = [];
  readonly isSolid: boolean = false;

  constructor(readonly shape: ConvexShape) {
    const points = (this.points = [...new Map(pointsOf(shape.points).map((at) => [at.join(), at])).values()]);
    this.radius = shape.radius ?? 0;
    for (let a = 0; a < points.length; a++) {
      for (let b = 0; b < a; b++) {
        for (let c = 0; c < b; c++) {
          const normal = unit(areaNormal([points[a], points[b], points[c]]));
          const hasAny = (side: number) => points.some((at) => side * dot(subtract(at, points[a]), normal) > 1e-12);
          const [above, below] = [hasAny(1), hasAny(-1)];
          this.isSolid ||= above || below;
          if (!Number.isNaN(normal[0]) && !(above && below)) this.faces.push(above ? [a, c, b] : [a, b, c]);
        }
      }
    }
    if (this.faces.length === 0) this.faces = points.flatMap((_, a) => points.slice(a).map((_, i) => [a, a + i, a]));
  }

  /** As the engine is given it, on a stage of this scale. */
  scaled(scale: number): ConvexShape {
    return { points: Array.from(this.shape.points, (value) => value * scale), radius: this.radius * scale };
  }

  turned(rotation: Quaternion): TurnedHull {
    return new TurnedHull(this, rotation);
  }
}

const sidesOf = (corners: Point[]) => corners.map((corner, i) => subtract(corners[(i + 1) % 3], corner));

function sphereAround(points: Point[]): { center: Point; reach: number } {
  const center = times(points.reduce(add), 1 / points.length);
  return { center, reach: Math.max(...points.map((at) => distance(at, center))) };
}

/** A hull without its radius. Triangles and points are given relative to its origin. */
export class TurnedHull {
  readonly points: Point[];
  readonly center: Point;
  readonly reach: number;
  private readonly faces;
  private readonly edges: Point[];
  /** Each mode and each backend asks about the same triangles. */
  private readonly gaps = new Map<string, number>();
  private readonly isSolid: boolean;

  constructor({ points, faces, isSolid }: ReferenceHull, rotation: Quaternion) {
    this.points = points.map((at) => turn(at, rotation));
    ({ center: this.center, reach: this.reach } = sphereAround(this.points));
    this.isSolid = isSolid;
    const pairs = faces.flatMap((face) => face.map((from, i) => [from, face[(i + 1) % 3]].sort()));
    const distinct = new Map(pairs.map((pair) => [pair.join(), pair]));
    this.edges = [...distinct.values()].map(([from, to]) => subtract(this.points[to], this.points[from]));
    this.faces = faces
      .map((face) => face.map((i) => this.points[i]))
      .map((corners) => ({ corners, normal: areaNormal(corners), ...sphereAround(corners) }));
  }

  distanceToPoint(point: Point): number {
    return this.holds(point) ? 0 : Math.min(...this.faces.map(({ corners }) => pointToTriangle(point, corners)));
  }

  distanceTo(triangle: Point[]): number {
    if (triangle.some((at) => this.holds(at))) return 0;
    let least = Math.min(...this.points.map((at) => pointToTriangle(at, triangle)));
    for (const { corners, normal, center, reach } of this.faces) {
      const isTurnedAway = this.isSolid && triangle.every((at) => dot(subtract(at, corners[0]), normal) < 0);
      if (!isTurnedAway && pointToTriangle(center, triangle) - reach < least)
        least = Math.min(least, triangleToTriangle(corners, triangle));
    }
    return least;
  }

  /** From the triangle's highest corner up to the hull's lowest point. */
  gapAlong(up: Point, triangle: Point[]): number {
    let lowest = Infinity;
    for (const at of this.points) lowest = Math.min(lowest, dot(at, up));
    return lowest - Math.max(dot(triangle[0], up), dot(triangle[1], up), dot(triangle[2], up));
  }

  /** The distance, or if the two cross, less than 0 by the shortest move that parts them. */
  gapTo(triangle: Point[]): number {
    const key = triangle.join();
    if (!this.gaps.has(key)) {
      const apart = this.distanceTo(triangle);
      this.gaps.set(key, apart > 1e-12 ? apart : this.widestGapTo(triangle));
    }
    return this.gaps.get(key);
  }

  private widestGapTo(triangle: Point[]): number {
    let widest = -Infinity;
    const tryWay = (way: Point) => {
      const size = length(way);
      if (size === 0) return;
      const gap = Math.max(this.gapAlong(way, triangle), this.gapAlong(times(way, -1), triangle));
      widest = Math.max(widest, gap / size);
    };
    tryWay(areaNormal(triangle));
    for (const { normal } of this.faces) tryWay(normal);
    for (const side of sidesOf(triangle)) for (const edge of this.edges) tryWay(cross(edge, side));
    return widest;
  }

  private holds(point: Point): boolean {
    return this.isSolid && this.faces.every(({ corners, normal }) => dot(subtract(point, corners[0]), normal) <= 0);
  }
}

export const seenFrom = (origin: Point, triangle: Point[]) => triangle.map((corner) => subtract(corner, origin));
