import { copyDoubles } from '../../base/arrays.js';
import { CENTRE } from '../../geometry/convex/core.js';
import { Separation } from '../../geometry/convex/separation.js';
import { triangleNormal } from '../../geometry/normal.js';
import { TRANSLATION } from '../../geometry/pose.js';
import { dot3 } from '../../geometry/vectors.js';
import { enclosureOf } from '../../mesh/enclosure.js';
import type { MeshData } from '../../mesh/mesh-data.js';
import type { Bodies } from '../../scene/bodies.js';
import { Body } from '../../scene/body.js';
import { meshContains } from '../../search/winding.js';
import { DONE } from '../../tree/walk.js';
import type { HitList } from '../items/hit-list.js';
import { Best } from '../items/solver.js';
import { placeTriangle } from '../shapes/place-triangle.js';
import { Placement } from './placement.js';
import type { OverlapBatch } from './read.js';
import type { Overlaps } from './types.js';

export const DEPTHS = ['triangle', 'point', 'normal', 'depth'] as const;

/** A move leads outward if it leaves the face at this slope or more. Two normals this near are one. */
const SLOPE = 2 ** -16;
/** How far off a face its sides are tested, as a share of the mesh's distance from its origin. */
const OFF_FACE = 2 ** -32;

const placement = /* @__PURE__ */ new Placement();
const separation = /* @__PURE__ */ new Separation(placement.core);
const best = /* @__PURE__ */ new Best();
const reader = /* @__PURE__ */ new Body();
const outward = /* @__PURE__ */ new Float64Array(3);
const own = /* @__PURE__ */ new Float64Array(12);

export function findDepths(
  hits: HitList,
  batch: OverlapBatch,
  bodies: Bodies,
): Pick<Overlaps, (typeof DEPTHS)[number]> {
  const { count } = hits;
  const [point, normal, depth] = [3, 3, 1].map((size) => new Float64Array(size * count));
  const triangle = new Uint32Array(count);
  for (let i = 0; i < count; i++) {
    const body = reader.load(bodies, hits.body[i]);
    placement.load(batch, hits.query[i]);
    placement.enter(body);
    copyDoubles(placement.start, 0, separation.p, CENTRE, 3);
    const crossed = findDeepest(body);
    const { isClosed } = enclosureOf(body.mesh);
    if (isClosed && crossed.length > 1) chooseFace(body, crossed);
    triangle[i] = body.mesh.numbers[best.triangle];
    placeTriangle(separation, body.mesh, best.triangle, body.pose);
    for (let axis = 0; axis < 3; axis++)
      point[3 * i + axis] = separation.nearest.onFirst[axis] + body.pose[TRANSLATION + axis];
    if (separation.isApart ? placement.isInside(body) : isClosed) leadOutward(body, crossed);
    copyDoubles(separation.direction, 0, normal, 3 * i, 3);
    depth[i] = Math.max(placement.radius - separation.width, 0);
  }
  reader.clear();
  return { triangle, point, normal, depth };
}

/** Leaves the triangle with the narrowest gap in `best`, and returns those that the core crosses. */
function findDeepest(body: Body): number[] {
  const { triangles, core } = placement;
  const { mesh, pose } = body;
  const slack = triangles.reach - placement.radius;
  const crossed: number[] = [];
  const goThrough = (isByDistance: boolean): void => {
    for (let triangle = triangles.next(mesh); triangle !== DONE; triangle = triangles.next(mesh)) {
      placeTriangle(separation, mesh, triangle, pose);
      if (!separation.isApart) crossed.push(triangle);
      if (best.offer(separation.width, body, triangle) && isByDistance)
        triangles.limit = Math.max(best.key, 0) + core.hull.reach + slack;
    }
  };
  best.key = Infinity;
  if (!core.isPoint) placement.startSearch(body);
  if (!core.isPoint) goThrough(false);
  if (best.key <= triangles.reach) return crossed;
  triangles.limit = Infinity;
  triangles.startNear(mesh, pose, placement.origin, slack);
  goThrough(true);
  return crossed;
}

/** At a ledge the side is as deep as the top, and a thin slab has a far side too. It takes the nearest way out. */
function chooseFace({ mesh, pose }: Body, crossed: number[]): void {
  const slack = placement.triangles.reach - placement.radius;
  const gapOutward = (triangle: number): number => {
    placeTriangle(separation, mesh, triangle, pose);
    findOutward(mesh, triangle);
    separation.measureAlong(outward);
    return separation.ahead;
  };
  let widest = gapOutward(best.triangle);
  const first = outward.slice();
  const level = dot3(first, separation.p);
  for (const triangle of crossed.sort((a, b) => a - b)) {
    const gap = gapOutward(triangle);
    const isFarSide = dot3(outward, first) < -0.5 && dot3(first, separation.nearest.onFirst) < level;
    if (gap <= widest + slack || (separation.width > best.key + slack && !isFarSide)) continue;
    widest = gap;
    best.triangle = triangle;
  }
}

/** For a core that is in a closed body, in whole or in part. `separation` has the deepest triangle. */
function leadOutward({ mesh, pose }: Body, crossed: number[]): void {
  findOutward(mesh, best.triangle);
  const { isApart, direction } = separation;
  // Beneath a sharp groove the core can be in front of the face's plane. The way out is then through the nearest point.
  if (isApart && dot3(direction, outward) > 0) for (let i = 0; i < 3; i++) outward[i] = 0 - direction[i];
  separation.restart(outward, SLOPE);
  if (isApart) return separation.tryAxis(outward);
  separation.tryAxes();
  if (isAlong(separation.direction, outward)) return;
  // A move over an edge leads nowhere if the face goes on beyond that edge.
  const way = separation.direction.slice();
  const { width } = separation;
  const slack = placement.triangles.reach - placement.radius;
  const goesOn = crossed.some((triangle) => {
    placeTriangle(separation, mesh, triangle, pose);
    separation.measureAlong(way);
    return isAlong(separation.face, outward) && separation.ahead < width - slack;
  });
  placeTriangle(separation, mesh, best.triangle, pose);
  separation.restart(outward, SLOPE);
  separation.tryAxis(goesOn ? outward : way);
}

function isAlong(a: Float64Array, b: Float64Array): boolean {
  return 1 - dot3(a, b) ** 2 < SLOPE * SLOPE;
}

/** By what the mesh holds on each side, since a cavity and a mesh that is inside out are wound alike. */
function findOutward(mesh: MeshData, triangle: number): void {
  mesh.corners(triangle, own, 0);
  triangleNormal(own, 0, outward);
  const [inFront, behind] = [1, -1].map((side) => {
    for (let i = 0; i < 3; i++)
      own[9 + i] = (own[i] + own[3 + i] + own[6 + i]) / 3 + side * OFF_FACE * mesh.arm * outward[i];
    return meshContains(mesh, own, 9);
  });
  const facesInward = inFront === behind ? enclosureOf(mesh).facings[triangle] < 0 : inFront;
  for (let i = 0; i < 3; i++) outward[i] = facesInward ? 0 - separation.face[i] : separation.face[i];
}
