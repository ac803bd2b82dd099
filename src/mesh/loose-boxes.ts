import { boxArea } from '../tree/box.js';
import { lowestBit, NODE } from '../tree/node-layout.js';
import { DeformedMesh } from './deform/deformed-mesh.js';
import type { MeshData } from './mesh-data.js';

/** Game levels and ships stay under 10. */
const MANY_LEAVES = 48;
const SAMPLED_NODES = 512;

const box = /* @__PURE__ */ new Float64Array(6);
const verdicts = /* @__PURE__ */ new WeakMap<MeshData, boolean>();

/** Whether a line through the mesh meets so many leaves' boxes that its triangles must fill little of them. */
export function hasLooseBoxes(mesh: MeshData): boolean {
  // Prisms take too long to fit again each frame.
  if (mesh instanceof DeformedMesh || mesh.solidCount <= MANY_LEAVES) return false;
  let isLoose = verdicts.get(mesh);
  if (isLoose === undefined) verdicts.set(mesh, (isLoose = meetsManyLeaves(mesh)));
  return isLoose;
}

function meetsManyLeaves({ nodes, box: whole }: MeshData): boolean {
  const count = nodes.words.length / NODE.size;
  const step = Math.ceil(count / SAMPLED_NODES);
  let area = 0;
  // From the end, since the first few are the largest and would count for too much.
  for (let node = count - 1; node >= step - 1; node -= step) {
    for (let slots = nodes.filledSlots(node); slots !== 0; slots &= slots - 1) {
      if (nodes.child(node, lowestBit(slots)) >= 0) continue;
      nodes.childBox(node, lowestBit(slots), box, 0);
      area += boxArea(box, 0);
    }
  }
  return step * area > MANY_LEAVES * boxArea(whole, 0);
}
