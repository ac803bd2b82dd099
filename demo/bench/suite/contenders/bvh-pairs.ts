import { Sphere, type Matrix4 } from 'three';
import type { MeshBVH } from 'three-mesh-bvh';
import { oncePerShape, poseOf, triangleCount } from '../shapes.js';
import { pairKey, type ClashJob, type ClearanceJob, type Runner, type Scene } from '../types.js';
import { treeOf } from './bvh-scene.js';

interface Candidate {
  a: number;
  b: number;
  treeA: MeshBVH;
  treeB: MeshBVH;
  bToA: Matrix4;
}

/** The pairs whose bounding spheres come within `gap`. The library gets this broad phase free, outside its time. */
function candidates({ shapes, poses }: Scene, gap: number): Candidate[] {
  const trees = shapes.map(treeOf);
  const spheres = trees.map(({ geometry }, body) => {
    if (!geometry.boundingSphere) geometry.computeBoundingSphere();
    return new Sphere().copy(geometry.boundingSphere as Sphere).applyMatrix4(poseOf(poses, body));
  });
  const near: Candidate[] = [];
  spheres.forEach((sphere, a) => {
    for (let b = a + 1; b < spheres.length; b++) {
      if (sphere.distanceToPoint(spheres[b].center) > spheres[b].radius + gap) continue;
      near.push({ a, b, treeA: trees[a], treeB: trees[b], bToA: poseOf(poses, a).invert().multiply(poseOf(poses, b)) });
    }
  });
  return near;
}

/** The input's number for each triangle of the tree, which reorders them. */
const inputOrder = oncePerShape((shape) => {
  const corners = (indices: ArrayLike<number>, triangle: number): string =>
    pairKey(indices[3 * triangle], indices[3 * triangle + 1], indices[3 * triangle + 2]);
  const byCorners = new Map<string, number[]>();
  for (let triangle = 0; triangle < triangleCount(shape); triangle++) {
    const key = corners(shape.indices, triangle);
    byCorners.set(key, [...(byCorners.get(key) ?? []), triangle]);
  }
  const reordered = treeOf(shape).geometry.index?.array ?? [];
  return Array.from({ length: triangleCount(shape) }, (_, i) => byCorners.get(corners(reordered, i))?.pop() ?? -1);
});

export function bvhClash({ scene }: ClashJob): Runner {
  const near = candidates(scene, 0);
  /** Both bodies and both triangles of each pair. */
  let found: number[] = [];
  return {
    run() {
      found = [];
      for (const { a, b, treeA, treeB, bToA } of near) {
        treeA.bvhcast(treeB, bToA, {
          intersectsTriangles(triangleA, triangleB, indexA, indexB) {
            if (triangleA.intersectsTriangle(triangleB, null, true)) found.push(a, b, indexA, indexB);
            return false;
          },
        });
      }
    },
    answer() {
      const pairs = new Map<string, number>();
      for (let i = 0; i < found.length; i += 4) {
        const [a, b, indexA, indexB] = found.slice(i, i + 4);
        pairs.set(pairKey(a, b, inputOrder(scene.shapes[a])[indexA], inputOrder(scene.shapes[b])[indexB]), 0);
      }
      return { kind: 'pairs', pairs };
    },
  };
}

export function bvhClearance({ scene, within }: ClearanceJob): Runner {
  const near = candidates(scene, within);
  const pairs = new Map<string, number>();

  function distance({ treeA, treeB, bToA }: Candidate): number {
    // Finding one meeting pair of triangles is much cheaper than the search for the nearest.
    const meet = treeA.bvhcast(treeB, bToA, { intersectsTriangles: (a, b) => a.intersectsTriangle(b, null, true) });
    if (meet) return 0;
    return treeA.closestPointToGeometry(treeB.geometry, bToA, undefined, undefined, 0, within)?.distance ?? Infinity;
  }

  return {
    run() {
      pairs.clear();
      for (const candidate of near) {
        const gap = distance(candidate);
        if (gap <= within) pairs.set(pairKey(candidate.a, candidate.b), gap);
      }
    },
    answer: () => ({ kind: 'pairs', pairs }),
  };
}
