import type { BatchedMesh } from 'three';
import { checksumOf } from '../binding/checksum.js';
import type { Shape } from '../binding/shape.js';
import { rangeShape, revisionOf } from './shapes.js';

/** By a batch's positions: its geometries' checksums by place, which hold until its buffers are marked as written. */
const checksums = new WeakMap<object, { revision: number; byPlace: Map<string, string> }>();

function checksumsOf({ geometry }: BatchedMesh): Map<string, string> {
  const positions = geometry.getAttribute('position');
  const revision = revisionOf(geometry);
  let known = checksums.get(positions);
  if (known?.revision !== revision) checksums.set(positions, (known = { revision, byPlace: new Map() }));
  return known.byPlace;
}

/** One of the geometries in a batch. A batch reuses ids and ranges, so only their contents tell two apart. */
export function batchedShape(batch: BatchedMesh, geometryId: number): Shape {
  const { geometry } = batch;
  const range = batch.getGeometryRangeAt(geometryId);
  const shape = rangeShape(geometry, range);
  if (!range) return shape;
  const byPlace = checksumsOf(batch);
  // In r170 `optimize` moves geometries without marking the buffers, so the place includes whose it is.
  const place = `${geometryId} ${range.vertexStart} ${shape.key}`;
  let checksum = byPlace.get(place);
  if (checksum === undefined) {
    const { vertexStart, vertexCount, start, count } = range;
    const { array, itemSize } = geometry.getAttribute('position');
    const positions = array.subarray(itemSize * vertexStart, itemSize * (vertexStart + vertexCount));
    const indices = geometry.index ? [geometry.index.array.subarray(start, start + count)] : [];
    byPlace.set(place, (checksum = checksumOf([positions, ...indices])));
  }
  // With the contents in the key, an edit elsewhere in the batch is no reason to read them again.
  return { ...shape, key: `${shape.key} ${checksum}`, revision: 0 };
}

/** Deleted instances leave gaps among the ids, and three's only public sign of one is an exception, or -1 in r170. */
export function geometryIdAt(batch: BatchedMesh, instance: number): number | undefined {
  try {
    const geometryId = batch.getGeometryIdAt(instance);
    return geometryId < 0 ? undefined : geometryId;
  } catch {
    return undefined;
  }
}
