import { DeformedMesh } from '../../mesh/deform/deformed-mesh.js';
import type { MeshData } from '../../mesh/mesh-data.js';
import { LAST_CELL, NODE } from '../../tree/node-layout.js';

const SAMPLED_NODES = 31;
const HANDFUL = 8;

const details = /* @__PURE__ */ new WeakMap<MeshData, number>();

/** The size of the mesh's median node, in its own space. Most nodes hold a handful of triangles. */
export function detailOf(mesh: MeshData): number {
  // Its own nodes have their boxes only in the module's memory.
  if (mesh instanceof DeformedMesh) return mesh.radius * Math.sqrt(HANDFUL / mesh.basis.numbers.length);
  let detail = details.get(mesh);
  if (detail !== undefined) return detail;
  const { floats } = mesh.nodes;
  const step = floats.length / NODE.size / SAMPLED_NODES;
  const cells = Float64Array.from(
    { length: SAMPLED_NODES },
    (_, i) => floats[Math.floor(i * step) * NODE.size + NODE.cell],
  );
  details.set(mesh, (detail = LAST_CELL * cells.sort()[SAMPLED_NODES >> 1]));
  return detail;
}
