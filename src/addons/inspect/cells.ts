// Divides one body's surface into cells that each lie on one side of another's.

import { toWorld } from '../../geometry/pose.js';
import type { Vec3 } from '../../geometry/types.js';
import { crossProduct, vec3At } from '../../geometry/vectors.js';
import { DisjointSets } from '../../mesh/disjoint-sets.js';
import type { MeshData } from '../../mesh/mesh-data.js';
import { weldCorners } from '../../mesh/topology.js';
import { ContactSolver } from '../../queries/contacts/solver.js';
import type { Cell } from './farthest.js';
import { between, cutPolygon, cutSegments, heightsOver, isAcross, type Polygon, type Segment } from './polygon.js';
import type { Surface } from './surface.js';

/** By a triangle's place, the lines along which the other body meets it. */
export type Cuts = Map<number, Segment[]>;

/** A part of a triangle, and the cuts that it still needs. */
type Piece = [Polygon, Segment[]];

const FEW_SEGMENTS = 32;
/** The most of a piece's segments that one half may keep. */
const MOST_SHARE = 0.75;

/** Finds the cuts of both bodies. */
export class CutFinder extends ContactSolver {
  readonly cuts: [Cuts, Cuts] = [new Map<number, Segment[]>(), new Map<number, Segment[]>()];

  protected override record(...triangles: [number, number]): void {
    const { meeting } = this;
    for (const at of [0, 3]) toWorld(this.a.pose, meeting, at, at);
    const segment: Segment = [vec3At(meeting, 0), vec3At(meeting, 3)];
    this.cuts.forEach((cuts, side) => {
      if (!cuts.get(triangles[side])?.push(segment)) cuts.set(triangles[side], [segment]);
    });
  }
}

const welds = /* @__PURE__ */ new WeakMap<MeshData, Uint32Array>();

/**
 * The cells that may be inside `other`. Uncut triangles that share a corner are on the same side, so one test does for
 * each connected stretch of them.
 */
export function* cellsOf(surface: Surface, other: Surface, cuts: Cuts, blur: number): Generator<Cell> {
  const { mesh } = surface.body;
  const corners = welds.get(mesh) ?? weldCorners(mesh);
  welds.set(mesh, corners);
  const uncut = surface.trianglesNear(other).filter((triangle) => !cuts.has(triangle));
  const stretches = new DisjointSets(uncut.length);
  const firstAt = new Map<number, number>();
  uncut.forEach((triangle, i) => {
    for (let at = 3 * triangle; at < 3 * triangle + 3; at++) {
      const first = firstAt.get(corners[at]);
      if (first === undefined) firstAt.set(corners[at], i);
      else stretches.join(first, i);
    }
  });
  const regions = new Map<number, Cell['region']>();
  for (let i = 0; i < uncut.length; i++) {
    const stretch = stretches.leaderOf(i);
    const region = regions.get(stretch) ?? { counts: undefined };
    if (region.counts === undefined) regions.set(stretch, region);
    if (region.counts !== false) yield { polygon: surface.cornersOf(uncut[i]), region };
  }
  for (const [triangle, segments] of cuts) yield* divide(surface.cornersOf(triangle), segments, blur);
}

function* divide(triangle: Polygon, all: Segment[], blur: number): Generator<Cell> {
  const normal = crossProduct(between(triangle[0], triangle[1]), between(triangle[0], triangle[2]));
  const waiting: Piece[] = [[triangle, all]];
  for (let next = waiting.pop(); next; next = waiting.pop()) {
    const [polygon, segments] = next;
    if (segments.length === 0) {
      yield { polygon, region: { counts: undefined } };
      continue;
    }
    // A cut along a round outline leaves all the rest of it on one side, so many segments are first shared out.
    const halves = segments.length > FEW_SEGMENTS ? halve(next, blur) : undefined;
    if (halves) {
      waiting.push(...halves);
      continue;
    }
    const [chosen] = segments.splice(segments.length >> 1, 1);
    waiting.push(...cutPiece(next, chosen[0], crossProduct(between(...chosen), normal), blur));
  }
}

/** Across the way that the segments spread most. Undefined if most of them would be on one side, or on both. */
function halve(piece: Piece, blur: number): Piece[] | undefined {
  const [, segments] = piece;
  const [{ axis, middle }] = [0, 1, 2]
    .map((axis) => {
      const places = Float64Array.from(segments, ([from, to]) => (from[axis] + to[axis]) / 2).sort();
      return { axis, middle: places[places.length >> 1], spread: places[places.length - 1] - places[0] };
    })
    .sort((a, b) => b.spread - a.spread);
  const across: Vec3 = [0, 0, 0];
  across[axis] = 1;
  const halves = cutPiece(piece, [middle, middle, middle], across, blur);
  return halves.every(([, { length }]) => length < MOST_SHARE * segments.length) ? halves : undefined;
}

/** By a plane, if that passes through it. */
function cutPiece([polygon, segments]: Piece, origin: Vec3, across: Vec3, blur: number): Piece[] {
  const heights = heightsOver(polygon, origin, across);
  if (!isAcross(heights, blur)) return [[polygon, segments]];
  const sides = cutSegments(segments, origin, across, blur);
  return cutPolygon(polygon, heights).map((part, side) => [part, sides[side]]);
}
