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
export { castStructsWgsl } from './queries/cast-buffers/records.js';
export { buildMesh } from './mesh/build-mesh.js';
export { deserializeMesh, serializeMesh } from './mesh/serialize.js';
export type { Geometry, Mesh, MeshOptions } from './mesh/types.js';
export type * from './queries/blocked-poses/types.js';
export type * from './queries/cast-buffers/types.js';
export type * from './queries/cast-segments/types.js';
export type * from './queries/clearances/types.js';
export type * from './queries/closest-points/types.js';
export type * from './queries/contacts/types.js';
export type * from './queries/containers/types.js';
export type * from './queries/impacts/types.js';
export type * from './queries/intersections/types.js';
export type * from './queries/items/types.js';
export type * from './queries/overlaps/types.js';
export type * from './queries/pairs/types.js';
export { boxShape, capsuleShape, sphereShape } from './queries/shapes/basic-shapes.js';
export type * from './queries/shapes/types.js';
export * from './scene/types.js';
export { createWorld } from './world/create-world.js';
export type * from './world/types.js';
