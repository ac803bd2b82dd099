import code from '../../../shaders/queries/cast_buffers.wesl?ALONE&linked';
import { ALL_LAYERS, checkCount, checkObject, readBits, readFlag } from '../../base/checks.js';
import { describe } from '../../base/describe.js';
import { defineKernel } from '../filters.js';
import type { Query } from '../query.js';
import { CAST_HIT, CAST_SEGMENT } from './records.js';
import type { GpuCastQuery } from './types.js';

type BufferBatch = { [Field in keyof GpuCastQuery]-?: NonNullable<GpuCastQuery[Field]> };

const STORAGE = 0x80;

const queue = defineKernel('castBuffers', code, 'queueCasts');
const searchAtRest = defineKernel('castBuffers', code, 'searchCasts', { MOVING: 0, EXACT: 0 });
const searchInMotion = defineKernel('castBuffers', code, 'searchCasts', { MOVING: 1, EXACT: 0 });

export const castBuffers: Query<GpuCastQuery, BufferBatch, void> = {
  read(query, { runsOnCallersDevice }) {
    if (!runsOnCallersDevice) {
      throw new Error("castBuffers needs a world that runs on the caller's device: pass `device` to createWorld");
    }
    checkObject('query', query);
    const { segments, hits, count, mask = ALL_LAYERS, marginMask = ALL_LAYERS } = query;
    checkCount(count);
    checkBuffer('segments', segments, count, 4 * CAST_SEGMENT.size);
    checkBuffer('hits', hits, count, 4 * CAST_HIT.size);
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
  },
  kernels: [queue, searchAtRest, searchInMotion],
  filter: ({ segments, hits, count, mask, marginMask, moving }, { movingCount }, filters) =>
    filters.betweenBuffers({
      count,
      queue,
      search: moving && movingCount > 0 ? searchInMotion : searchAtRest,
      input: segments,
      inputBytes: 4 * CAST_SEGMENT.size,
      output: hits,
      outputBytes: 4 * CAST_HIT.size,
      params: { mask, marginMask },
    }),
  // The hits are in the caller's buffer, and the CPU never sees them.
  solve: () => ({ result: undefined, rechecked: 0 }),
};

function checkBuffer(name: string, buffer: Partial<GPUBuffer> | undefined, count: number, stride: number): void {
  if (typeof buffer?.size !== 'number' || typeof buffer.usage !== 'number') {
    throw new TypeError(`${name} is ${describe(buffer)}, but must be a GPUBuffer`);
  }
  if (!(buffer.usage & STORAGE)) throw new RangeError(`${name} must have the usage STORAGE`);
  if (buffer.size < count * stride) {
    throw new RangeError(`${name} has ${buffer.size} bytes, but a count of ${count} needs ${count * stride}`);
  }
}
