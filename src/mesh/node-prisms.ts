// A long triangle that runs aslant fills next to none of its box, and nor do its neighbours. In a mesh of those, each node
// also gets a prism round all that is under it, along the axes of its longest triangle.

import { defineRecord } from '../base/record.js';
import { FLOAT64_SLACK } from '../geometry/rounding.js';
import { CORNER_STEP, TRIANGLE } from '../tree/octree.js';
import { hasLooseBoxes } from './loose-boxes.js';
import type { MeshData } from './mesh-data.js';

/**
 * Four slabs, a lane each: one across each edge of a triangle, then one across its face. An axis is a unit vector, or
 * else 0 and rules nothing out. A prism is as large as a node, so each lies the same way on from its node.
 * assembly/probes/prism.ts has the same fields.
 */
export const PRISM = defineRecord({ x: 'vec4f', y: 'vec4f', z: 'vec4f', low: 'vec4f', high: 'vec4f' });

const FACE_LANE = 3;
/** Eight roundings to nearest, as a share of the mesh's reach. Storing a bound takes one. */
const BOUND_ERROR = 2 ** -21;

const fitted = /* @__PURE__ */ new WeakMap<MeshData, Uint32Array<ArrayBuffer>>();

/** The length of `prismsOf`, without fitting them. */
export function prismWordsOf(mesh: MeshData): number {
  return hasLooseBoxes(mesh) ? mesh.nodes.words.length : 0;
}

/** A prism for each node, in stored space. For a mesh that has loose boxes. */
export function prismsOf(mesh: MeshData): Uint32Array<ArrayBuffer> {
  let words = fitted.get(mesh);
  if (words) return words;
  words = new Uint32Array(mesh.nodes.words.length);
  fitUnder(mesh, 0, new Float32Array(words.buffer));
  fitted.set(mesh, words);
  return words;
}

/** Returns the place after the last triangle under the node. They run on from its first. */
function fitUnder(mesh: MeshData, node: number, prisms: Float32Array): number {
  const { nodes } = mesh;
  const first = nodes.firstTriangle(node);
  let end = first + nodes.triangleCount(node);
  for (let i = 0; i < nodes.childCount(node); i++) end = fitUnder(mesh, nodes.firstChild(node) + i, prisms);

  const corners = mesh.triangles.subarray(first * TRIANGLE.size, end * TRIANGLE.size);
  const prism = node * PRISM.size;
  writeAxes(corners, findLongest(corners), prisms, prism);
  const pad = BOUND_ERROR * mesh.reach + FLOAT64_SLACK * mesh.arm;
  for (let lane = 0; lane <= FACE_LANE; lane++) writeBounds(corners, pad, prisms, prism + lane);
  return end;
}

/** Where the longest triangle starts. Its first corner's two edges are enough to tell. */
function findLongest(corners: Float32Array): number {
  let longest = 0;
  let greatest = 0;
  for (let at = 0; at < corners.length; at += TRIANGLE.size) {
    for (let other = at + TRIANGLE.b; other <= at + TRIANGLE.c; other += CORNER_STEP) {
      const x = corners[other] - corners[at],
        y = corners[other + 1] - corners[at + 1],
        z = corners[other + 2] - corners[at + 2];
      if (x * x + y * y + z * z <= greatest) continue;
      greatest = x * x + y * y + z * z;
      longest = at;
    }
  }
  return longest;
}

function writeAxes(corners: Float32Array, triangle: number, prisms: Float32Array, prism: number): void {
  const normalX = (prisms[prism + PRISM.x + FACE_LANE] = corners[triangle + TRIANGLE.normalX]),
    normalY = (prisms[prism + PRISM.y + FACE_LANE] = corners[triangle + TRIANGLE.normalY]),
    normalZ = (prisms[prism + PRISM.z + FACE_LANE] = corners[triangle + TRIANGLE.normalZ]);
  for (let edge = 0; edge < FACE_LANE; edge++) {
    const from = triangle + CORNER_STEP * edge;
    const to = triangle + CORNER_STEP * ((edge + 1) % 3);
    const edgeX = corners[to] - corners[from],
      edgeY = corners[to + 1] - corners[from + 1],
      edgeZ = corners[to + 2] - corners[from + 2];
    const x = normalY * edgeZ - normalZ * edgeY,
      y = normalZ * edgeX - normalX * edgeZ,
      z = normalX * edgeY - normalY * edgeX;
    const squared = x * x + y * y + z * z;
    // A sliver's edge may run along its normal, and would give an axis that is not square to it.
    if (4 * squared <= edgeX * edgeX + edgeY * edgeY + edgeZ * edgeZ) continue;
    const length = Math.sqrt(squared);
    prisms[prism + PRISM.x + edge] = x / length;
    prisms[prism + PRISM.y + edge] = y / length;
    prisms[prism + PRISM.z + edge] = z / length;
  }
}

/** The corners' heights along the axis as it is stored, so the slab holds them however rounding has turned that. */
function writeBounds(corners: Float32Array, pad: number, prisms: Float32Array, slab: number): void {
  const x = prisms[slab + PRISM.x],
    y = prisms[slab + PRISM.y],
    z = prisms[slab + PRISM.z];
  let low = Infinity,
    high = -Infinity;
  for (let at = 0; at < corners.length; at += CORNER_STEP) {
    const height = x * corners[at] + y * corners[at + 1] + z * corners[at + 2];
    if (height < low) low = height;
    if (height > high) high = height;
  }
  const width = pad * (Math.abs(x) + Math.abs(y) + Math.abs(z));
  prisms[slab + PRISM.low] = low - width;
  prisms[slab + PRISM.high] = high + width;
}
