// What version 2 of the saved form adds for a mesh that changes shape or is clockwise: see docs/mesh-format.md.

import { MAX_VERTICES } from '../../base/limits.js';
import type { MeshData, RigidMesh } from '../mesh-data.js';
import { Deformable } from './deformable.js';
import { INFLUENCES } from './skin.js';

/** The counts of vertices and of influences, and the flags. */
const HEAD_BYTES = 8;
/** A weight and a joint. */
const INFLUENCE_BYTES = 6;
const CLOCKWISE = 1;
/** Nothing follows the head. */
const RIGID = 2;

/** Empty where version 1 holds it all. */
export function tailOf({ deformable, clockwise }: MeshData): Uint8Array {
  if (!deformable) return new Uint8Array(clockwise ? Uint16Array.of(0, 0, 0, CLOCKWISE | RIGID).buffer : []);
  const { vertexCount, indices, skin } = deformable;
  const atWeights = HEAD_BYTES + indices.byteLength;
  const influences = skin ? INFLUENCES * vertexCount : 0;
  const { buffer } = new Uint8Array(atWeights + INFLUENCE_BYTES * influences);
  new Uint32Array(buffer).set([vertexCount, (skin ? INFLUENCES : 0) | ((clockwise ? CLOCKWISE : 0) << 16)]);
  new Uint32Array(buffer, HEAD_BYTES).set(indices);
  new Float32Array(buffer, atWeights).set(skin?.weights ?? []);
  new Uint16Array(buffer, atWeights + 4 * influences).set(skin?.joints ?? []);
  return new Uint8Array(buffer);
}

export function readTail(rest: RigidMesh, buffer: ArrayBuffer): void {
  const [vertexCount, word] = new Uint32Array(buffer);
  const [perVertex, flags] = [word & 0xffff, word >>> 16];
  const isRigid = flags === (CLOCKWISE | RIGID);
  if (flags > CLOCKWISE && !isRigid) throw new RangeError(`it has the flags ${flags}`);
  const atWeights = HEAD_BYTES + (isRigid ? 0 : 12 * rest.numbers.length);
  const influences = perVertex * vertexCount;
  if (vertexCount > MAX_VERTICES || buffer.byteLength !== atWeights + INFLUENCE_BYTES * influences)
    throw new RangeError('its counts do not match its length');
  rest.clockwise = flags > 0;
  if (isRigid) return;
  const weights = new Float32Array(buffer, atWeights, influences);
  const joints = new Uint16Array(buffer, atWeights + weights.byteLength);
  const indices = new Uint32Array(buffer.slice(HEAD_BYTES, atWeights));
  rest.deformable = new Deformable(rest, indices, vertexCount, perVertex > 0 ? { joints, weights } : undefined);
}
