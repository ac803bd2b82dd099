import { triangleNormal } from '../geometry/normal.js';
import { checkInteger, checkObject } from '../base/checks.js';
import { MAX_TRIANGLE_NUMBER } from '../base/limits.js';
import { Warnings } from '../base/warnings.js';
import { MeshData } from './mesh-data.js';
import { publishMesh } from './public-mesh.js';
import { MAX_DEPTH, MAX_LEAF_SIZE } from '../tree/node-layout.js';
import { CORNER_STEP, TRIANGLE } from '../tree/octree.js';
import { readGeometry, type Soup } from './read-geometry.js';
import { shapeTree } from '../tree/shape-tree.js';
import type { Geometry, Mesh, MeshOptions } from './types.js';

const warnings = /* @__PURE__ */ new Warnings();
const MEANT_INDICES = 'the field is called indices, and without it every three vertices are a triangle';

/** Builds a mesh's octree and its flat triangle and plane arrays. It needs no device, so it can run in a worker. */
export function buildMesh(geometry: Geometry, options: MeshOptions = {}): Mesh {
  checkObject('options', options);
  const { maxDepth = MAX_DEPTH, leafSize = MAX_LEAF_SIZE } = options;
  checkInteger('maxDepth', maxDepth, 0);
  checkInteger('leafSize', leafSize, 1);
  checkObject('geometry', geometry);
  if (!geometry.indices)
    warnings.expectNone('buildMesh', geometry, { index: MEANT_INDICES, cells: MEANT_INDICES, faces: MEANT_INDICES });
  const soup = readGeometry(geometry);
  const { firstTriangle = 0 } = geometry;
  checkInteger('firstTriangle', firstTriangle, 0);
  if (firstTriangle + soup.corners.length / 9 > MAX_TRIANGLE_NUMBER) {
    throw new RangeError(`firstTriangle is ${firstTriangle}, but the limit for numbers is ${MAX_TRIANGLE_NUMBER}`);
  }
  const { numbers, solidCount } = solidFirst(soup);
  const solid = numbers.subarray(0, solidCount);
  const levels = Math.min(Math.max(maxDepth, 1), MAX_DEPTH);
  const shape = shapeTree(boundEach(soup.corners, solid), solid, Math.min(leafSize, MAX_LEAF_SIZE), levels);
  numbers.set(shape.order);

  const triangles = inOrder(soup.corners, numbers);
  for (let i = 0; i < numbers.length; i++) numbers[i] += firstTriangle;
  return publishMesh(new MeshData(triangles, numbers, soup.offset, shape.slots));
}

function inOrder(corners: Float32Array, numbers: Uint32Array): Float32Array<ArrayBuffer> {
  const triangles = new Float32Array(numbers.length * TRIANGLE.size);
  for (let i = 0, at = 0; i < numbers.length; i++) {
    for (let from = 9 * numbers[i], end = from + 9; from < end; from += 3, at += CORNER_STEP) {
      triangles[at] = corners[from];
      triangles[at + 1] = corners[from + 1];
      triangles[at + 2] = corners[from + 2];
    }
  }
  return triangles;
}

/** The triangles' numbers, with those of zero area last. */
function solidFirst({ corners, offset }: Soup): { numbers: Uint32Array<ArrayBuffer>; solidCount: number } {
  const numbers = new Uint32Array(corners.length / 9);
  const triangle = new Float64Array(9);
  const normal = new Float64Array(3);
  let solidCount = 0;
  for (let number = 0, last = numbers.length; number < numbers.length; number++) {
    for (let i = 0; i < 9; i++) triangle[i] = corners[9 * number + i] + offset[i % 3];
    numbers[triangleNormal(triangle, 0, normal) ? solidCount++ : --last] = number;
  }
  return { numbers, solidCount };
}

function boundEach(corners: Float32Array, numbers: Uint32Array): Float32Array {
  const boxes = new Float32Array(6 * numbers.length);
  for (let i = 0; i < numbers.length; i++) {
    for (let axis = 0; axis < 3; axis++) {
      const at = 9 * numbers[i] + axis;
      boxes[6 * i + axis] = Math.min(corners[at], corners[at + 3], corners[at + 6]);
      boxes[6 * i + 3 + axis] = Math.max(corners[at], corners[at + 3], corners[at + 6]);
    }
  }
  return boxes;
}
