/**
 * Checks for engineers: clashes with their depth, and the soundness of a mesh.
 * @module octohit/inspect
 */

export { findClashes } from './find-clashes.js';
export { inspectMesh } from './inspect-mesh.js';
export { findSelfIntersections } from './self-intersections.js';
export type { Clash, ClashOptions, MeshReport } from './types.js';
