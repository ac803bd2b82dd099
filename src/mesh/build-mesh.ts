import { checkInteger, checkObject, readFlag } from '../base/checks.js';
import { MAX_TRIANGLE_NUMBER, MAX_VERTICES } from '../base/limits.js';
import { Warnings } from '../base/warnings.js';
import { Deformable } from './deform/deformable.js';
import { RigidMesh } from './mesh-data.js';
import { publishMesh } from './public-mesh.js';
import { thicken } from '../tree/box.js';
import { MAX_DEPTH, MAX_LEAF_SIZE } from '../tree/node-layout.js';
import { CORNER_STEP, TRIANGLE } from '../tree/octree.js';
import { readGeometry, type CheckedGeometry } from './read-geometry.js';
import { solidFirst } from './solid-triangles.js';
import { shapeTree } from '../tree/shape-tree.js';
import type { Geometry, Mesh, MeshOptions } from './types.js';

/** Triangles whose corners are looked up together. */
const BATCH = 1024;

const warnings = /* @__PURE__ */ new Warnings();
const MEANT_INDICES = 'the field is called indices, and without it every three vertices are a triangle';

/** Builds a mesh's octree and its flat triangle and plane arrays. It needs no device, so it can run in a worker. */
export function buildMesh(geometry: Geometry, options: MeshOptions = {}): Mesh {
  checkObject('options', options);
  const { maxDepth = MAX_DEPTH, leafSize = MAX_LEAF_SIZE, skin } = options;
  const deforms = readFlag('deformable', options.deformable, false) || skin !== undefined;
  checkInteger('maxDepth', maxDepth, 0);
  checkInteger('leafSize', leafSize, 1);
  checkObject('geometry', geometry);
  if (!geometry.indices)
    warnings.expectNone('buildMesh', geometry, { index: MEANT_INDICES, cells: MEANT_INDICES, faces: MEANT_INDICES });
  const checked = readGeometry(geometry);
  const clockwise = readFlag('clockwise', geometry.clockwise, false);
  if (clockwise) turnOver(checked.corners);
  const { firstTriangle = 0 } = geometry;
  checkInteger('firstTriangle', firstTriangle, 0);
  if (firstTriangle + checked.corners.length / 3 > MAX_TRIANGLE_NUMBER) {
    throw new RangeError(`firstTriangle is ${firstTriangle}, but the limit for numbers is ${MAX_TRIANGLE_NUMBER}`);
  }
  if (deforms && checked.vertexCount > MAX_VERTICES) {
    throw new RangeError(`positions has ${checked.vertexCount} vertices, but the limit is ${MAX_VERTICES}`);
  }
  const triangles = new Float32Array((checked.corners.length / 3) * TRIANGLE.size);
  // Until the tree has its shape, this memory holds the triangles' boxes: fresh pages are slow to come by.
  const { numbers, solidCount } = solidFirst(checked, triangles);
  const solid = numbers.subarray(0, solidCount);
  if (deforms) thicken(triangles.subarray(0, 6 * solidCount));
  const levels = Math.min(Math.max(maxDepth, 1), MAX_DEPTH);
  const shape = shapeTree(triangles, solid, Math.min(leafSize, MAX_LEAF_SIZE), levels);
  numbers.set(shape.order);

  writeInOrder(checked, numbers, triangles);
  const indices = deforms && indicesInOrder(geometry, numbers);
  if (indices && clockwise) turnOver(indices);
  if (firstTriangle > 0) numbers.set(numbers.map((number) => number + firstTriangle));
  const mesh = new RigidMesh(triangles, numbers, checked.offset, shape.slots);
  mesh.clockwise = clockwise;
  if (indices) mesh.deformable = new Deformable(mesh, indices, checked.vertexCount, skin);
  return publishMesh(mesh);
}

/** Inside the engine every front is counter-clockwise, so that no query has to ask. */
function turnOver(corners: Int32Array | Uint32Array): void {
  for (let at = 1; at < corners.length; at += 3) {
    const second = corners[at];
    corners[at] = corners[at + 1];
    corners[at + 1] = second;
  }
}

function indicesInOrder({ indices }: Geometry, numbers: Uint32Array): Uint32Array<ArrayBuffer> {
  return new Uint32Array(3 * numbers.length).map((_, i) => {
    const corner = 3 * numbers[Math.floor(i / 3)] + (i % 3);
    return indices ? indices[corner] : corner;
  });
}

function writeInOrder({ vertices, corners }: CheckedGeometry, numbers: Uint32Array, triangles: Float32Array): void {
  // In two passes, since short loops let the processor wait for many scattered reads at once.
  const batch = new Int32Array(3 * Math.min(BATCH, numbers.length));
  for (let first = 0, at = 0; first < numbers.length; first += BATCH) {
    const count = Math.min(BATCH, numbers.length - first);
    for (let i = 0; i < count; i++) {
      const corner = 3 * numbers[first + i];
      batch[3 * i] = corners[corner];
      batch[3 * i + 1] = corners[corner + 1];
      batch[3 * i + 2] = corners[corner + 2];
    }
    for (let i = 0; i < 3 * count; i++, at += CORNER_STEP) {
      const vertex = batch[i];
      triangles[at] = vertices[vertex];
      triangles[at + 1] = vertices[vertex + 1];
      triangles[at + 2] = vertices[vertex + 2];
      // A triangle without area gets no normal, and must not keep part of a box.
      triangles[at + TRIANGLE.normalX] = 0;
    }
  }
}
