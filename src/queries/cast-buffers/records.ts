import { defineRecord, wgslStruct } from '../../base/record.js';

export const CAST_SEGMENT = defineRecord({ start: 'vec3f', radius: 'f32', end: 'vec3f', ignore: 'u32' });

export const CAST_HIT = defineRecord({
  point: 'vec3f',
  fraction: 'f32',
  normal: 'vec3f',
  body: 'u32',
  localPoint: 'vec3f',
  triangle: 'u32',
});

function declareStructs(): string {
  return wgslStruct('CastSegment', CAST_SEGMENT.fields) + wgslStruct('CastHit', CAST_HIT.fields);
}

/** WGSL declarations of `CastSegment` and `CastHit`, the records of `castBuffers`, for the caller's shaders. */
export const castStructsWgsl: string = /* @__PURE__ */ declareStructs();
