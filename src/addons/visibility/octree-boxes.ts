import type { Vec3 } from '../../geometry/types.js';
import { clearBox, growBox } from '../../tree/box.js';
import { checkInteger, checkObject } from '../../base/checks.js';
import type { MeshData } from '../../mesh/mesh-data.js';
import { meshData } from '../../mesh/public-mesh.js';
import { MAX_DEPTH } from '../../tree/node-layout.js';
import type { Mesh } from '../../mesh/types.js';

/** One box of an octree, in the mesh's own space. */
export interface OctreeBox {
  min: Vec3;
  max: Vec3;
  /** 0 for the root. */
  depth: number;
  /** It holds triangles, and no further boxes. */
  leaf: boolean;
}

/**
 * Walks the boxes of a mesh's octree, each before those inside it, down to `maxDepth` (default: all).
 * They are for drawing: another release may cut the same mesh differently.
 */
export function octreeBoxes(mesh: Mesh, options: { maxDepth?: number | undefined } = {}): IterableIterator<OctreeBox> {
  const data = meshData(mesh);
  checkObject('options', options);
  const { maxDepth = MAX_DEPTH } = options;
  if (maxDepth !== Infinity) checkInteger('maxDepth', maxDepth, 0);
  return walk(data, maxDepth);
}

function* walk({ nodes, offset, solidCount }: MeshData, maxDepth: number): IterableIterator<OctreeBox> {
  if (solidCount === 0) return;
  const box = new Float64Array(6);
  const corner = (at: number): Vec3 => [box[at] + offset[0], box[at + 1] + offset[1], box[at + 2] + offset[2]];
  const slotsOf = (node: number): number[] =>
    [0, 1, 2, 3, 4, 5, 6, 7].filter((slot) => (nodes.filledSlots(node) >> slot) & 1);

  function* children(node: number, depth: number): IterableIterator<OctreeBox> {
    if (depth > maxDepth) return;
    for (const slot of slotsOf(node)) {
      const child = nodes.child(node, slot);
      nodes.childBox(node, slot, box, 0);
      yield { min: corner(0), max: corner(3), depth, leaf: child < 0 };
      if (child >= 0) yield* children(child, depth + 1);
    }
  }

  // A box is stored in its parent, so the root has none but the one around its children.
  const childBox = new Float64Array(6);
  clearBox(box, 0);
  for (const slot of slotsOf(0)) {
    nodes.childBox(0, slot, childBox, 0);
    growBox(box, 0, childBox, 0);
  }
  yield { min: corner(0), max: corner(3), depth: 0, leaf: false };
  yield* children(0, 1);
}
