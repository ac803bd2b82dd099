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

/** Finds the cuts of both bodies. */
export class CutFinder extends ContactSolver {
  readonly cuts: [Cuts, Cuts] = [new Map(), new Map()];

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

/** Uncut triangles that share a corner are on the same side, so one test does for each connected stretch of them. */
export function* cellsOf(surface: Surface, cuts: Cuts, blur: number): Generator<Cell> {
  const { mesh } = surface.body;
  const corners = welds.get(mesh) ?? weldCorners(mesh);
  welds.set(mesh, corners);
  const stretches = new DisjointSets(corners.length);
  const isCut = new Uint8Array(mesh.solidCount);
  for (const triangle of cuts.keys()) isCut[triangle] = 1;
  for (let at = 0; at < 3 * mesh.solidCount; at += 3) {
    if (isCut[at / 3]) continue;
    stretches.join(corners[at], corners[at + 1]);
    stretches.join(corners[at], corners[at + 2]);
  }
  const regions = new Map<number, Cell['region']>();
  for (let triangle = 0; triangle < mesh.solidCount; triangle++) {
    if (isCut[triangle]) continue;
    const stretch = stretches.leaderOf(corners[3 * triangle]);
    const region = regions.get(stretch) ?? { counts: undefined };
    if (region.counts === undefined) regions.set(stretch, region);
    if (region.counts !== false) yield { polygon: surface.cornersOf(triangle), region };
  }
  for (const [triangle, segments] of cuts) yield* divide(surface.cornersOf(triangle), segments, blur);
}

function* divide(triangle: Polygon, all: Segment[], blur: number): Generator<Cell> {
  const normal = crossProduct(between(triangle[0], triangle[1]), between(triangle[0], triangle[2]));
  const waiting: [Polygon, Segment[]][] = [[triangle, all]];
  for (const [polygon, segments] of waiting) {
    // Neighbours in the list are neighbours in space, so the middle one halves the rest.
    const [chosen] = segments.splice(segments.length >> 1, 1) as (Segment | undefined)[];
    if (!chosen) {
      yield { polygon, region: { counts: undefined } };
      continue;
    }
    const across: Vec3 = crossProduct(between(...chosen), normal);
    const heights = heightsOver(polygon, chosen[0], across);
    if (!isAcross(heights, blur)) {
      waiting.push([polygon, segments]);
      continue;
    }
    const sides = cutSegments(segments, chosen[0], across, blur);
    cutPolygon(polygon, heights).forEach((part, side) => waiting.push([part, sides[side]]));
  }
}
