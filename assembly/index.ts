// The CPU's filter as WebAssembly SIMD. src/search/wasm/module.ts declares these for JavaScript.
// It allocates nothing: each object is placed by `memory.data`, so its address is a constant.
// The build inlines small functions that have no loop or call. `@inline` marks other hot ones.

export { findFractions } from './casts/fractions';
export { exceeds } from './casts/range';
export { linkRecords, listRecords } from './casts/records';
export { boundNodes, fitAllNodes, fitNode } from './deform/refit';
export { skin } from './deform/skin';
export { listSuspects } from './deform/suspects';
export { nextBody, startMovingBox, startRestingBox } from './searches/bodies';
export { runCasts } from './searches/casts';
export { nextMovingPair, startMovingPair } from './searches/moving-pairs';
export { nextNearerPair, nextRestingPair, startRestingPair } from './searches/resting-pairs';
export { nextTriangle, startBox, startLine, startPoint, startCapsule } from './searches/triangles';
export { forgetScene } from './tree/scene-cache';

export function firstFreeByte(): usize {
  return __heap_base;
}
