import { Document } from '@gltf-transform/core';
import { KHRMeshPrimitiveRestart } from '@gltf-transform/extensions';
import { addDocument, locateTriangle } from 'octohit/gltf';
import { addObject } from 'octohit/three';
import * as THREE from 'three';
import { Lensflare } from 'three/addons/objects/Lensflare.js';
import { ShadowMesh } from 'three/addons/objects/ShadowMesh.js';
import { toTrianglesDrawMode } from 'three/addons/utils/BufferGeometryUtils.js';
import { castDown, cubeGeometry, documentOf, expectTops } from '../../support/binding-checks.js';
import { expect, testBackends } from '../harness/index.js';

const [STRIP, FAN] = [5, 6];

testBackends("a shader's stand-in is no body, and what hangs on it is", async (world) => {
  const solid = new THREE.Mesh(cubeGeometry(2)).translateX(10);
  const binding = addObject(world, new THREE.Scene().add(new Lensflare().add(solid), new ShadowMesh(solid)));
  await expectTops(world, { 0: null, 10: 1 });
  expect(binding.bodies).to.have.length(1);
});

testBackends('invisible materials, layers and a hidden ancestor of the root hide nothing', async (world) => {
  const meshes = [0, 10, 20].map((x) => new THREE.Mesh(cubeGeometry(2)).translateX(x));
  meshes[0].material.visible = false;
  meshes[1].layers.disableAll();
  new THREE.Group().add(meshes[2]).visible = false;
  for (const mesh of meshes) addObject(world, mesh);
  await expectTops(world, { 0: 1, 10: 1, 20: 1 });
});

/** Squares of side 2 at x = 0 and 4, their corners counter-clockwise. */
const TWO_SQUARES = [0, 4].flatMap((x) => [x - 1, -1, 0, x + 1, -1, 0, x + 1, 1, 0, x - 1, 1, 0]);

testBackends('strips and fans start again at a restart', async (world) => {
  for (const Indices of [Uint8Array, Uint16Array, Uint32Array]) {
    const restart = Indices.of(-1)[0];
    const cases = [
      [STRIP, [0, 1, 3, 2, restart, 4, 5, 7, 6], [0, 1, undefined, 2, 3]],
      [FAN, [restart, 0, 1, 2, 3, restart, 1, 4, restart, restart, 4, 5, 6, 7, restart], [1, 0, undefined, 3, 2]],
    ];
    for (const [mode, indices, triangles] of cases) {
      // With 256 vertices, only the extension says that 255 is none of them.
      const { document, node, primitive } = documentOf(
        [...TWO_SQUARES, ...Array(744).fill(0)],
        Indices.from(indices),
        mode,
      );
      document.createExtension(KHRMeshPrimitiveRestart).setRequired(true);
      const binding = addDocument(world, document);
      const hits = await castDown(world, [-0.75, 0.75, 2, 3.25, 4.75]);
      expect(hits.map((hit) => hit?.triangle)).to.deep.equal(triangles);
      expect(hits.some((hit) => hit?.backFace)).to.equal(false);
      expect(locateTriangle(node, 3)).to.include({ primitive, triangle: 3 });
      expect(() => locateTriangle(node, 4)).to.throw('the node has 4 triangles');
      binding.remove();
    }
  }
});

testBackends('without the extension, an index of 255 names a vertex that is there', async (world) => {
  const positions = [...Array(744).fill(0), ...TWO_SQUARES];
  addDocument(world, documentOf(positions, Uint8Array.of(252, 253, 255, 254), STRIP).document);
  await expectTops(world, { 3.25: 0, 4.75: 0 });
});

testBackends("a strip with a restart is taken as three's loader leaves it", async (world) => {
  const strip = new THREE.BufferGeometry()
    .setAttribute('position', new THREE.Float32BufferAttribute(TWO_SQUARES, 3))
    .setIndex(new THREE.Uint16BufferAttribute([0, 1, 3, 2, 0xffff, 4, 5, 7, 6], 1));
  addObject(world, new THREE.Mesh(toTrianglesDrawMode(strip, THREE.TriangleStripDrawMode)));
  const hits = await castDown(world, [-0.75, 0.75, 2, 3.25, 4.75]);
  expect(hits.map((hit) => hit?.triangle)).to.deep.equal([0, 1, undefined, 5, 6]);
});

testBackends("a world that wasn't awaited is refused with the cure", (world) => {
  const promise = Promise.resolve(world);
  expect(() => addObject(promise, new THREE.Scene())).to.throw(TypeError, 'await createWorld()');
  expect(() => addDocument(promise, new Document())).to.throw(TypeError, 'await createWorld()');
});
