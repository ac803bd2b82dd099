/**
 * Exact collision queries for triangle meshes, in parallel on WebGPU.
 *
 * @packageDocumentation
 */

export type { VisibilityOptions, VisibleTriangles, VisibleTrianglesOptions } from './cpu/visibility-types.js';
export * from './geometry/single/index.js';
export type { Box, Mat4Like, Sphere, Triangle, Vec3, Vec3Like } from './geometry/types.js';
export { castStructsWgsl } from './gpu/programs.js';
export { buildMesh } from './mesh/build-mesh.js';
export { octreeBoxes, type OctreeBox } from './mesh/octree-boxes.js';
export { deserializeMesh, serializeMesh } from './mesh/serialize.js';
export type { Geometry, Mesh, MeshOptions } from './mesh/types.js';
export * from './scene/query-types.js';
export { createWorld } from './world/create-world.js';
export type * from './world/types.js';
