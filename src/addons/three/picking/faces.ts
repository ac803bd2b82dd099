// Which of a geometry's draws hold a triangle, and from which side their materials show it.

import type { BatchedMesh, Material, Mesh as ThreeMesh } from 'three';
import { geometryIdAt } from '../batch.js';

/** The values of three's `FrontSide` and `BackSide`. */
const [FRONT_SIDE, BACK_SIDE] = [0, 1];

/** A triangle as one material draws it. */
export interface Face {
  /** Where its corners start in the index, or among the vertices where there is none. */
  entry: number;
  materialIndex: number;
}

function shows(material: Material | undefined, isFront: boolean): boolean {
  return material !== undefined && material.side !== (isFront ? BACK_SIDE : FRONT_SIDE);
}

/** Undefined for an instance that is hidden, which the `Raycaster` passes over too, or has been deleted. */
function startInBatch(batch: BatchedMesh, instance: number): number | undefined {
  const geometryId = geometryIdAt(batch, instance);
  if (geometryId === undefined || !batch.getVisibleAt(instance)) return undefined;
  return batch.getGeometryRangeAt(geometryId)?.start;
}

/** More than one where groups overlap. A range that starts off a multiple of three shifts all its triangles. */
export function facesOf(object: ThreeMesh, instance: number | undefined, triangle: number, isFront: boolean): Face[] {
  const { geometry, material } = object;
  const isBatch = instance !== undefined && 'isBatchedMesh' in object;
  const start = isBatch ? startInBatch(object as BatchedMesh, instance) : Math.max(0, geometry.drawRange.start);
  // The geometry may have been swapped for a smaller one since the last sync.
  const length = (geometry.index ?? geometry.attributes.position)?.count ?? 0;
  if (start === undefined || 3 * triangle + 3 > length) return [];
  if (!Array.isArray(material)) {
    return shows(material, isFront) ? [{ entry: 3 * triangle + (start % 3), materialIndex: 0 }] : [];
  }
  const faces: Face[] = [];
  for (const { start: groupStart, count, materialIndex = 0 } of geometry.groups) {
    const first = Math.max(start, groupStart);
    const entry = 3 * triangle + (first % 3);
    const isInGroup = entry >= first && entry + 3 <= groupStart + count;
    if (isInGroup && shows(material[materialIndex], isFront)) faces.push({ entry, materialIndex });
  }
  return faces;
}
