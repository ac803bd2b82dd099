// A mesh's vertex buffers and morph targets.

import type { FloatArray, Mesh, MorphTarget } from '@babylonjs/core';
import { checksumOf } from '../binding/checksum.js';
import { idOf } from '../binding/shape.js';

export function onlyOnGpu(what: string): TypeError {
  return new TypeError(`its ${what} only on the GPU, as after clearCachedData or an update at an offset`);
}

/** Babylon unpacks what is interleaved or quantised. */
export function readBuffer(mesh: Mesh, kind: string): { data: FloatArray; size: number } {
  const [data, buffer] = [mesh.getVerticesData(kind), mesh.getVertexBuffer(kind)];
  if (!data || !buffer) throw onlyOnGpu(`${kind} buffer is`);
  return { data, size: buffer.getSize() };
}

/** Babylon keeps no count of edits, so a buffer that can be updated is read through. */
export function bufferState(mesh: Mesh, kind: string): string {
  const buffer = mesh.getVertexBuffer(kind);
  const data = buffer?.isUpdatable() ? mesh.getVerticesData(kind) : null;
  return data ? checksumOf([Array.isArray(data) ? new Float64Array(data) : data]) : `${idOf(buffer)}`;
}

/** Skinning on the CPU makes the position buffer updatable and writes each pose into it. These are from before. */
function unskinnedPositions(mesh: Mesh): FloatArray | undefined {
  const isOverwritten = mesh.useBones && !mesh.computeBonesUsingShaders && mesh.isVertexBufferUpdatable('position');
  return (isOverwritten && mesh.setPositionsForCPUSkinning()) || undefined;
}

/** The targets that move some vertex. */
export function morphsOf({ morphTargetManager: manager }: Mesh): MorphTarget[] {
  if (!manager?.enablePositionMorphing) return [];
  const targets = Array.from({ length: manager.numTargets }, (_, i) => manager.getTarget(i));
  return targets.filter((target) => target.influence !== 0 && target.hasPositions);
}

/** Differs whenever `positionReader` would give anything else. */
export function positionState(mesh: Mesh, morphs: MorphTarget[]): string {
  const rest = idOf(unskinnedPositions(mesh)) || bufferState(mesh, 'position');
  return [rest, ...morphs.flatMap((target) => [idOf(target.getPositions()), target.influence])].join();
}

export function positionReader(mesh: Mesh, morphs: MorphTarget[]): (vertex: number) => number[] {
  const unskinned = unskinnedPositions(mesh);
  const { data, size } = unskinned ? { data: unskinned, size: 3 } : readBuffer(mesh, 'position');
  const needed = 3 * mesh.getTotalVertices();
  const targets = morphs.map((target) => {
    const goal = target.getPositions() ?? [];
    if (goal.length < needed)
      throw new RangeError(`morph target "${target.name}" has ${goal.length} numbers, but the mesh needs ${needed}`);
    return { goal, influence: target.influence };
  });
  const position = [0, 0, 0];
  return (vertex) => {
    for (let axis = 0; axis < 3; axis++) {
      const rest = axis < size ? data[size * vertex + axis] : 0;
      position[axis] = rest;
      for (const { goal, influence } of targets) position[axis] += influence * (goal[3 * vertex + axis] - rest);
    }
    return position;
  };
}
