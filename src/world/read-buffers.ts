import { STORAGE } from '../gpu/buffers.js';
import { HIT_BYTES, SEGMENT_BYTES } from '../gpu/gpu-backend.js';
import { ALL_LAYERS, checkCount, checkObject, readBits, readFlag } from '../base/checks.js';
import { describe } from '../base/describe.js';
import type { GpuCastQuery } from '../scene/query-types.js';

export function readBufferCasts(query: GpuCastQuery): GpuCastQuery {
  checkObject('query', query);
  const { segments, hits, count, mask = ALL_LAYERS, marginMask = ALL_LAYERS } = query;
  checkCount(count);
  checkBuffer('segments', segments, count, SEGMENT_BYTES);
  checkBuffer('hits', hits, count, HIT_BYTES);
  if (segments === hits) throw new RangeError('segments and hits must be different buffers');
  const moving = readFlag('moving', query.moving, false);
  return {
    segments,
    hits,
    count,
    mask: readBits('mask', mask),
    marginMask: readBits('marginMask', marginMask),
    moving,
  };
}

function checkBuffer(name: string, buffer: Partial<GPUBuffer> | undefined, count: number, stride: number): void {
  if (typeof buffer?.size !== 'number' || typeof buffer.usage !== 'number') {
    throw new TypeError(`${name} is ${describe(buffer)}, but must be a GPUBuffer`);
  }
  if (!(buffer.usage & STORAGE)) throw new RangeError(`${name} must have the usage STORAGE`);
  if (buffer.size < count * stride) {
    throw new RangeError(`${name} has ${buffer.size} bytes, but a count of ${count} needs ${count * stride}`);
  }
}
