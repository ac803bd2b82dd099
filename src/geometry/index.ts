/**
 * Tests of one shape against another, exact and at once on the CPU.
 *
 * @packageDocumentation
 */

export { boundingBoxOf, boundingSphereOf } from './single/bounds.js';
export { boxHitsBox, pointHitsBox, segmentHitsBox } from './single/box.js';
export { segmentHitsPlane, segmentReachesPlane } from './single/plane.js';
export { classifySpheres, segmentHitsSphere, sphereHitsSphere } from './single/sphere.js';
export { segmentHitsTrianglePlanes, trianglePlanes } from './single/triangle-planes.js';
export { segmentHitsTriangle, triangleHitsTriangle } from './single/triangle.js';
export type { Plane, SegmentHit, SphereRelation, TriangleHit, TrianglePlanes, VertexLayout } from './single/types.js';
export type { Box, Mat4Like, Sphere, Triangle, Vec3, Vec3Like } from './types.js';
