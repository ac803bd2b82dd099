import { buildMesh } from 'octohit';
import { expect, test } from 'vitest';
import { findMisfit } from '../../src/backends/gpu/capacity.js';
import { ROW_BYTES } from '../../src/backends/gpu/layout.js';
import { MeshStore } from '../../src/backends/gpu/mesh-store.js';
import type { MeshData } from '../../src/mesh/mesh-data.js';
import { PRISM, prismsOf, prismWordsOf } from '../../src/mesh/node-prisms.js';
import { meshData } from '../../src/mesh/public-mesh.js';
import { Scene } from '../../src/scene/scene.js';
import { NODE } from '../../src/tree/node-layout.js';
import { CORNER_STEP, TRIANGLE } from '../../src/tree/octree.js';
import { Random } from '../support/random.js';
import { box, shapeOfTriangles, sphere } from '../support/shapes.js';
import { add, times } from '../support/vectors.js';

/** Slivers that all run along one diagonal. */
function straws(scale: number): MeshData {
  const random = new Random(1);
  const straw = (): number[][] => {
    const start = random.point(0.1);
    const end = add(start, [1, 1, 1]);
    return [start, end, add(end, random.point(10 ** -random.integer(2, 6)))].map((corner) => times(corner, scale));
  };
  return meshData(buildMesh(shapeOfTriangles(Array.from({ length: 500 }, straw))));
}

/** The places of the triangles under a node. */
function trianglesUnder(mesh: MeshData, node: number): number[] {
  const slots = [0, 1, 2, 3, 4, 5, 6, 7].filter((slot) => (mesh.nodes.filledSlots(node) >> slot) & 1);
  return slots.flatMap((slot) => {
    const child = mesh.nodes.child(node, slot);
    return child >= 0 ? trianglesUnder(mesh, child) : Array.from({ length: ~child & 3 }, (_, i) => (~child >> 2) + i);
  });
}

test('ordinary meshes have no prisms', () => {
  for (const shape of [box(), sphere(1, 40)]) expect(prismWordsOf(meshData(buildMesh(shape)))).toBe(0);
});

test.each([2 ** -30, 1, 2 ** 30])('each prism holds all under its node, at a scale of %d', (scale) => {
  const mesh = straws(scale);
  const prisms = new Float32Array(prismsOf(mesh).buffer);
  expect([PRISM.size, prisms.length]).toEqual([NODE.size, prismWordsOf(mesh)]);
  expect(prismsOf(mesh).buffer).toBe(prisms.buffer);
  for (let node = 0; node < prisms.length / PRISM.size; node++) {
    const corners = trianglesUnder(mesh, node).flatMap((triangle) =>
      [0, 1, 2].map((corner) => triangle * TRIANGLE.size + corner * CORNER_STEP),
    );
    for (let slab = node * PRISM.size; slab < node * PRISM.size + 4; slab++) {
      const [x, y, z] = [PRISM.x, PRISM.y, PRISM.z].map((field) => prisms[slab + field]);
      const heights = corners.map(
        (at) => x * mesh.triangles[at] + y * mesh.triangles[at + 1] + z * mesh.triangles[at + 2],
      );
      expect(Math.hypot(x, y, z)).toBeCloseTo(1, 6);
      expect(prisms[slab + PRISM.low]).toBeLessThan(Math.min(...heights));
      expect(prisms[slab + PRISM.high]).toBeGreaterThan(Math.max(...heights));
    }
  }
});

test('the GPU’s capacity check counts the prisms', () => {
  const mesh = straws(1);
  const store = new MeshStore();
  store.rowOf(mesh);
  expect(ROW_BYTES * store.nodeSpace.used).toBeGreaterThan(2 * mesh.nodes.words.byteLength);

  // A real mesh's triangles would fill a binding first.
  const scene = new Scene();
  const limit = 2 ** 20;
  const device = { limits: { maxBufferSize: limit, maxStorageBufferBindingSize: limit } } as GPUDevice;
  const fitsWith = (spareBytes: number): boolean => {
    scene.meshes.totals.nodeWords = (limit - spareBytes) / 4;
    return findMisfit(device, limit, scene, mesh, undefined) === undefined;
  };
  const bytes = ROW_BYTES * store.nodeSpace.used;
  expect([fitsWith(bytes + ROW_BYTES), fitsWith(bytes - 2 * ROW_BYTES)]).toEqual([true, false]);
});
