/**
 * Exact collision queries for triangle meshes, in parallel on WebGPU.
 *
 * @packageDocumentation
 */

export { boxHitsBox } from './geometry/single/box.js';
export { sphereHitsSphere } from './geometry/single/sphere.js';
export { segmentHitsTriangle, triangleHitsTriangle } from './geometry/single/triangle.js';
export type { SegmentHit, TriangleHit } from './geometry/single/types.js';
export type { Box, Mat4Like, Sphere, Triangle, Vec3, Vec3Like } from './geometry/types.js';
export { castStructsWgsl } from './gpu/programs.js';
export { buildMesh } from './mesh/build-mesh.js';
export { deserializeMesh, serializeMesh } from './mesh/serialize.js';
export type { Geometry, Mesh, MeshOptions } from './mesh/types.js';
export * from './scene/query-types.js';
export { createWorld } from './world/create-world.js';
export type * from './world/types.js';
