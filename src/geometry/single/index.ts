export { boundingBoxOf, boundingSphereOf } from './bounds.js';
export { boxHitsBox, pointHitsBox, segmentHitsBox } from './box.js';
export { segmentHitsPlane, segmentReachesPlane } from './plane.js';
export { classifySpheres, segmentHitsSphere, sphereHitsSphere } from './sphere.js';
export { segmentHitsTrianglePlanes, trianglePlanes } from './triangle-planes.js';
export { segmentHitsTriangle, triangleHitsTriangle } from './triangle.js';
export type { Plane, SegmentHit, SphereRelation, TriangleHit, TrianglePlanes, VertexLayout } from './types.js';
