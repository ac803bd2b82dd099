// Which side of the surface each point is on. Few callers ask, so it waits until they do.

import { copyDoubles } from '../../base/arrays.js';
import { toOwn } from '../../geometry/pose.js';
import { orient3 } from '../../geometry/predicates.js';
import { faceNormal } from '../../mesh/face-normal.js';
import type { Bodies } from '../../scene/bodies.js';
import { Body } from '../../scene/body.js';
import { areLinked, meshContains } from '../../search/winding.js';
import type { HitList } from '../items/hit-list.js';
import { lazyColumns } from '../items/lazy-columns.js';
import type { Coordinates } from '../items/read.js';
import type { PointHits } from './types.js';

const withNormals = lazyColumns<Pick<PointHits, 'faceNormal'>>(['faceNormal']);
const withInside = lazyColumns<Pick<PointHits, 'inside'>>(['inside']);

/** Triangles next to each other in a mesh are mostly neighbours. They are grouped so that a group has about this many points. */
const POINTS_A_GROUP = 8;
const REMEMBERED = 2 ** 16;

export function withSides(
  result: Omit<PointHits, 'faceNormal' | 'inside'>,
  hits: HitList,
  points: Coordinates,
  bodies: Bodies,
): PointHits {
  const body = new Body();
  const normals = (): Pick<PointHits, 'faceNormal'> => {
    const [all, one] = [new Float64Array(3 * hits.count), new Float64Array(3)];
    for (let i = 0; i < hits.count; i++) {
      faceNormal(body.load(bodies, hits.body[i]).mesh, hits.triangle[i], body.pose, one);
      copyDoubles(one, 0, all, 3 * i, 3);
    }
    return { faceNormal: all };
  };
  return withInside(withNormals(result, normals), () => ({ inside: findInside(hits, points, bodies) }));
}

/**
 * The side of the nearest face doesn't settle it, since that face may lie inside another shell of the mesh. But two
 * points with no surface between them are alike. So a point takes the answer of the last one on the same side of the same
 * few triangles, if the way there is clear.
 */
function findInside(hits: HitList, points: Coordinates, bodies: Bodies): Uint8Array {
  const inside = new Uint8Array(hits.count);
  const body = new Body();
  const latest = new Int32Array(Math.min(REMEMBERED, hits.count)).fill(-1);
  // A triangle, this point and the earlier one, in own space.
  const p = new Float64Array(15);
  const carry = (hit: number, at: number): void => {
    for (let axis = 0; axis < 3; axis++) p[at + axis] = points[3 * hits.query[hit] + axis];
    toOwn(body.pose, p, at, at);
  };
  for (let i = 0; i < hits.count; i++) {
    const { mesh } = body.load(bodies, hits.body[i]);
    mesh.corners(hits.triangle[i], p, 0);
    carry(i, 9);
    const slot =
      (2 *
        (Math.floor(hits.triangle[i] / Math.ceil((POINTS_A_GROUP * mesh.solidCount) / hits.count)) + 997 * body.index) +
        +(orient3(p, 0, 3, 6, 9) > 0)) %
      latest.length;
    const earlier = latest[slot];
    latest[slot] = i;
    const isAlike = earlier >= 0 && hits.body[earlier] === body.index;
    if (isAlike) carry(earlier, 12);
    inside[i] = isAlike && areLinked(mesh, p, 9, 12) ? inside[earlier] : +meshContains(mesh, p, 9);
  }
  return inside;
}
