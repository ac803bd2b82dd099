import { excessAlong } from '../patches.js';
import { Topology } from '../topology.js';
import type { Deformable } from './deformable.js';
import type { DeformedMesh } from './deformed-mesh.js';

/** For a mesh that is closed and wound one way at rest, the pairs of vertices that lie at one place there. */
const knownSeams = /* @__PURE__ */ new WeakMap<Deformable, number[] | undefined>();

/** Whether the mesh is sure to be closed and wound one way: it was at rest, and none of its seams has opened. */
export function isSealed({ deformable, form: { vertices } }: DeformedMesh): boolean {
  if (!knownSeams.has(deformable)) knownSeams.set(deformable, findSeams(deformable));
  const seams = knownSeams.get(deformable);
  for (let i = 0; seams && i < seams.length; i += 2) {
    for (let axis = 0; axis < 3; axis++)
      if (vertices[3 * seams[i] + axis] !== vertices[3 * seams[i + 1] + axis]) return false;
  }
  return seams !== undefined;
}

function findSeams({ rest, indices }: Deformable): number[] | undefined {
  const topology = new Topology(rest);
  for (let edge = 0; edge < topology.edgeCount; edge++) if (excessAlong(topology, edge, () => 1) !== 0) return;
  const twins = new Map<number, number>();
  topology.vertices.forEach((welded, side) => {
    const vertex = indices[3 * topology.places[(side / 3) | 0] + (side % 3)];
    if (vertex !== indices[welded]) twins.set(vertex, indices[welded]);
  });
  return [...twins].flat();
}
