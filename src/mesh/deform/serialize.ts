// What version 2 of the saved form adds for a mesh that changes shape: see docs/mesh-format.md.

import { MAX_VERTICES } from '../../base/limits.js';
import type { MeshData } from '../mesh-data.js';
import { Deformable } from './deformable.js';
import { INFLUENCES } from './skin.js';

/** The counts of vertices and of influences. */
const HEAD_BYTES = 8;
/** A weight and a joint. */
const INFLUENCE_BYTES = 6;

export function deformableBytes({ vertexCount, indices, skin }: Deformable): Uint8Array {
  const atWeights = HEAD_BYTES + indices.byteLength;
  const influences = skin ? INFLUENCES * vertexCount : 0;
  const { buffer } = new Uint8Array(atWeights + INFLUENCE_BYTES * influences);
  new Uint32Array(buffer).set([vertexCount, skin ? INFLUENCES : 0]);
  new Uint32Array(buffer, HEAD_BYTES).set(indices);
  new Float32Array(buffer, atWeights).set(skin?.weights ?? []);
  new Uint16Array(buffer, atWeights + 4 * influences).set(skin?.joints ?? []);
  return new Uint8Array(buffer);
}

export function readDeformable(rest: MeshData, buffer: ArrayBuffer): Deformable {
  const [vertexCount, perVertex] = new Uint32Array(buffer);
  const atWeights = HEAD_BYTES + 12 * rest.numbers.length;
  const influences = perVertex * vertexCount;
  if (vertexCount > MAX_VERTICES || buffer.byteLength !== atWeights + INFLUENCE_BYTES * influences)
    throw new RangeError('its counts do not match its length');
  const weights = new Float32Array(buffer, atWeights, influences);
  const joints = new Uint16Array(buffer, atWeights + weights.byteLength);
  const indices = new Uint32Array(buffer.slice(HEAD_BYTES, atWeights));
  return new Deformable(rest, indices, vertexCount, perVertex > 0 ? { joints, weights } : undefined);
}
