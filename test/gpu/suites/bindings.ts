import { Document } from '@gltf-transform/core';
import { KHRMeshPrimitiveRestart, KHRNodeVisibility } from '@gltf-transform/extensions';
import { addDocument, locateTriangle } from 'octohit/gltf';
import { addObject } from 'octohit/three';
import * as THREE from 'three';
import { Lensflare } from 'three/addons/objects/Lensflare.js';
import { ShadowMesh } from 'three/addons/objects/ShadowMesh.js';
import { toTrianglesDrawMode } from 'three/addons/utils/BufferGeometryUtils.js';
import { clone } from 'three/addons/utils/SkeletonUtils.js';
import { gltfRig, threeRig } from '../../support/rigs.js';
import { box } from '../../support/shapes.js';
import { expect, testBackends } from '../harness/index.js';

const [STRIP, FAN] = [5, 6];
const rounded = (value: number) => Math.round(value * 1e4) / 1e4 + 0;

/** The hit, or undefined, of a cast down the z axis at each x. */
async function castDown(world, places: number[], y = 0.25) {
  const ends = (z: number) => places.flatMap((x) => [x, y, z]);
  const hits = [...(await world.castSegments({ start: ends(100), end: ends(-100) }))];
  return places.map((_, i) => hits.find((hit) => hit.query === i));
}

/** `tops` gives the height expected at each x, or null for a miss. */
async function expectTops(world, tops: Record<number, number | null>) {
  const places = Object.keys(tops).map(Number);
  const hits = await castDown(world, places);
  expect(Object.fromEntries(hits.map((hit, i) => [places[i], hit ? rounded(hit.point[2]) : null]))).to.deep.equal(tops);
}

/** When a moving body first comes within 0.5 of a shot that waits at x. */
async function timeOfTouch(world, x: number) {
  const point = [x, 0.25, 0];
  const [hit] = await world.castSegments({ start: point, end: point, radius: 0.5, moving: true });
  return hit ? rounded(hit.fraction) : null;
}

const cubeGeometry = (side: number) => new THREE.BoxGeometry(side, side, side);
const at = (x: number) => new THREE.Matrix4().setPosition(x, 0, 0);

/** A cube of side 2 that a morph target stretches to a height of 6. */
function morphingCube() {
  const geometry = cubeGeometry(2);
  geometry.morphAttributes.position = [cubeGeometry(2).scale(1, 1, 3).attributes.position];
  return new THREE.Mesh(geometry);
}

function documentOf(positions, indices, mode = 4) {
  const document = new Document();
  const floats = (numbers) => document.createAccessor().setType('VEC3').setArray(Float32Array.from(numbers));
  const primitive = document.createPrimitive().setMode(mode).setAttribute('POSITION', floats(positions));
  primitive.setIndices(document.createAccessor().setArray(indices));
  const node = document.createNode().setMesh(document.createMesh().addPrimitive(primitive));
  return { document, scene: document.createScene().addChild(node), node, primitive, floats };
}

function morphingDocument() {
  const { positions, indices } = box(1);
  const made = documentOf(positions, Uint16Array.from(indices));
  const shifts = made.floats(Array.from(positions, (value, i) => (i % 3 === 2 ? 2 * value : 0)));
  made.primitive.addTarget(made.document.createPrimitiveTarget().setAttribute('POSITION', shifts));
  return made;
}

// Stale shapes

for (const indexed of [true, false]) {
  testBackends(`a batch ${indexed ? 'with' : 'without'} an index is followed as it reuses its room`, async (world) => {
    const batch = new THREE.BatchedMesh(4, 200, 200);
    const geometryOf = (side: number) => (indexed ? cubeGeometry(side) : cubeGeometry(side).toNonIndexed());
    const add = (side: number, x: number) => {
      const id = batch.addGeometry(geometryOf(side));
      batch.setMatrixAt(batch.addInstance(id), at(x));
      return id;
    };
    const [small, large] = [add(2, 0), add(6, 10)];
    const binding = addObject(world, batch);
    batch.deleteGeometry(small).optimize();
    binding.sync();
    await expectTops(world, { 0: null, 10: 3 });

    for (const [id, side] of [
      [large, 4],
      [0, 8],
    ]) {
      batch.deleteGeometry(id).optimize();
      add(side, 10);
      binding.sync();
      await expectTops(world, { 10: side / 2 });
    }

    const [untouched] = binding.bodies;
    const other = add(2, 20);
    binding.sync();
    batch.setGeometryAt(other, geometryOf(5));
    binding.sync();
    await expectTops(world, { 10: 4, 20: 2.5 });
    expect(binding.bodies[0]).to.equal(untouched);
  });
}

testBackends('a batch is followed through an optimize that marks no buffer, as in r170', async (world) => {
  const batch = new THREE.BatchedMesh(2, 200, 200);
  const ids = [2, 6].map((side) => batch.addGeometry(cubeGeometry(side)));
  for (const id of ids) batch.setMatrixAt(batch.addInstance(id), at(10 * id));
  const binding = addObject(world, batch);
  for (const attribute of [batch.geometry.index, batch.geometry.attributes.position]) {
    Object.defineProperty(attribute, 'needsUpdate', { writable: true });
  }
  batch.deleteGeometry(ids[0]).optimize();
  binding.sync();
  await expectTops(world, { 0: null, 10: 3 });
});

testBackends('new objects and instances get edited geometry, and old bodies get it at reshape', async (world) => {
  const interleaved = cubeGeometry(2);
  const buffer = new THREE.InterleavedBuffer(interleaved.attributes.position.array, 3);
  interleaved.setAttribute('position', new THREE.InterleavedBufferAttribute(buffer, 3, 0));
  for (const geometry of [cubeGeometry(2), interleaved]) {
    const instanced = new THREE.InstancedMesh(geometry, undefined, 2);
    instanced.setMatrixAt(1, at(10));
    instanced.count = 1;
    const hidden = Object.assign(new THREE.Mesh(geometry).translateX(20), { visible: false });
    const scene = new THREE.Scene().add(instanced, hidden);
    const binding = addObject(world, scene);
    const [old] = binding.bodies;
    geometry.scale(1, 1, 3);
    binding.sync();
    instanced.count = 2;
    hidden.visible = true;
    scene.add(new THREE.Mesh(geometry).translateX(30));
    binding.sync();
    binding.sync();
    await expectTops(world, { 0: 1, 10: 3, 20: 3, 30: 3 });
    expect(binding.bodies[0]).to.equal(old);

    geometry.index.array.fill(0, 24, 30); // The top.
    geometry.index.needsUpdate = true;
    scene.add(new THREE.Mesh(geometry).translateX(40));
    binding.sync();
    await expectTops(world, { 30: 3, 40: -3 });
    binding.sync({ reshape: true });
    await expectTops(world, { 0: -3, 10: -3, 20: -3, 30: -3, 40: -3 });
    binding.remove();
  }
});

testBackends('a mesh that is shown again has the pose it took while hidden', async (world) => {
  const mesh = morphingCube();
  const { document, node } = morphingDocument();
  node.setTranslation([10, 0, 0]);
  const bindings = [addObject(world, mesh), addDocument(world, document)];
  for (const scale of [0, 1]) {
    mesh.scale.setScalar(scale);
    node.setScale([scale, scale, scale]);
    for (const binding of bindings) binding.sync();
    mesh.morphTargetInfluences[0] = 1;
    node.setWeights([1]);
  }
  await expectTops(world, { 0: 3, 10: 3 });
});

testBackends('a new node gets edited accessors', async (world) => {
  const { positions, indices } = box(1);
  const { document, scene, node, primitive } = documentOf(positions, Uint16Array.from(indices));
  const binding = addDocument(world, document);
  primitive.getAttribute('POSITION').setArray(Float32Array.from(box(3).positions));
  scene.addChild(document.createNode().setMesh(node.getMesh()).setTranslation([10, 0, 0]));
  binding.sync();
  await expectTops(world, { 0: 1, 10: 3 });
  binding.sync({ reshape: true });
  await expectTops(world, { 0: 3, 10: 3 });
});

// Motion

testBackends('a body that is replaced keeps its motion, and then rests', async (world) => {
  const [morphing, swapped, { document, node }] = [morphingCube(), morphingCube(), morphingDocument()];
  const cases = [
    [() => addObject(world, morphing), true, () => morphing.translateX(100).morphTargetInfluences.fill(1)],
    [() => addObject(world, swapped), false, () => (swapped.translateX(100).geometry = new THREE.BoxGeometry(2, 2, 6))],
    [() => addDocument(world, document), true, () => node.setTranslation([100, 0, 0]).setWeights([1])],
  ];
  for (const [bind, reshape, change] of cases) {
    const binding = bind();
    change();
    binding.sync({ moving: true, reshape });
    expect(await timeOfTouch(world, 50)).to.equal(0.485);
    await expectTops(world, { 0: null, 100: 3 });
    binding.sync({ moving: true, reshape });
    expect(await timeOfTouch(world, 50)).to.equal(null);
    binding.remove();
  }
});

testBackends('a body that is replaced jumps without `moving`, or into its mirror image', async (world) => {
  for (const moving of [false, true]) {
    const mesh = morphingCube();
    const binding = addObject(world, mesh);
    mesh.translateX(100).morphTargetInfluences.fill(1);
    if (moving) mesh.scale.x = -1;
    binding.sync({ moving, reshape: true });
    expect(await timeOfTouch(world, 50)).to.equal(null);
    await expectTops(world, { 100: 3 });
    binding.remove();
  }
});

// Skins

testBackends('a glTF skin follows its joints alone', async (world) => {
  const { document, rig, node, hip, knee } = gltfRig();
  const binding = addDocument(world, document);
  for (const change of [() => node.setTranslation([50, 0, 9]), () => node.setMatrix([...Array(15).fill(0), 1])]) {
    change();
    for (const reshape of [false, true]) {
      binding.sync({ reshape });
      await expectTops(world, { 0: 0, 4: 0, 50: null });
    }
  }
  const { bodies } = binding;
  rig.setTranslation([20, 0, 1]);
  binding.sync();
  await expectTops(world, { 0: null, 20: 1, 24: 1 });
  hip.setTranslation([10, 7, 1]).setRotation([0, 1, 0, 0]);
  knee.setTranslation([4, 0, 3]);
  binding.sync();
  await expectTops(world, { 20: null, 26: 2, 30: 2 });
  expect(binding.bodies).to.equal(bodies);
  binding.sync({ reshape: true });
  await expectTops(world, { 26: -1, 30: 2 });

  hip.setScale([0, 0, 0]);
  binding.sync();
  expect(binding.bodies).to.deep.equal([]);
  hip.setScale([1, 1, 1]);
  rig.setExtension(
    'KHR_node_visibility',
    document.createExtension(KHRNodeVisibility).createVisibility().setVisible(false),
  );
  binding.sync();
  expect(binding.bodies).to.deep.equal([]);
});

testBackends('a skin with two root joints follows them, and outlives one', async (world) => {
  const { document, rig, hip, knee } = gltfRig();
  const binding = addDocument(world, document);
  rig.addChild(knee.setTranslation([4, 7, 0]));
  binding.sync();
  hip.setTranslation([20, 7, 1]);
  knee.setTranslation([24, 7, 1]);
  binding.sync();
  await expectTops(world, { 0: null, 20: 1, 24: 1 });
  knee.setScale([0, 0, 0]);
  binding.sync();
  await expectTops(world, { 20: 1, 24: null });
  knee.setScale([1, 1, 1]);
  hip.setScale([0, 0, 0]);
  binding.sync();
  await expectTops(world, { 20: null, 24: 1 });
});

testBackends("a SkinnedMesh in 'attached' mode is where three draws it", async (world) => {
  for (const root of ['scene', 'mesh']) {
    const parts = threeRig();
    const { rig, mesh, hip, knee } = parts;
    const binding = addObject(world, parts[root]);
    mesh.position.x = 50;
    mesh.rotation.y = 1;
    for (const reshape of [false, true]) {
      binding.sync({ reshape });
      await expectTops(world, { 0: 0, 4: 0, 50: null });
    }
    const { bodies } = binding;
    rig.position.set(20, 0, 1);
    binding.sync();
    await expectTops(world, { 0: null, 20: 1, 24: 1 });
    hip.position.set(10, 7, 1);
    hip.rotation.y = Math.PI;
    knee.position.z = 3;
    binding.sync();
    await expectTops(world, { 20: null, 26: 2, 30: 2 });
    expect(binding.bodies).to.equal(bodies);
    binding.sync({ reshape: true });
    await expectTops(world, { 26: -1, 30: 2 });
    // three inverts the mesh's own matrix, and so draws nothing.
    mesh.scale.setScalar(0);
    binding.sync();
    expect(binding.bodies).to.deep.equal([]);
  }
});

testBackends("a SkinnedMesh in 'detached' mode moves with its node and with its bones", async (world) => {
  const { scene, mesh, hip } = threeRig();
  mesh.bindMode = THREE.DetachedBindMode;
  const binding = addObject(world, scene);
  mesh.position.x = 50;
  hip.position.x = 10;
  for (const reshape of [false, true]) {
    binding.sync({ reshape });
    await expectTops(world, { 0: null, 60: 0, 64: 0 });
  }
  const drawn = mesh.localToWorld(mesh.getVertexPosition(0, new THREE.Vector3()));
  expect(drawn.toArray()).to.deep.equal([59, -1, 0]);
});

testBackends('a rig that runs and changes pose sweeps its path, and its node sweeps none', async (world) => {
  const [three, gltf] = [threeRig(), gltfRig()];
  const cases = [
    [() => addObject(world, three.scene), (part, x) => three[part === 'node' ? 'mesh' : part].translateX(x)],
    [
      () => addDocument(world, gltf.document),
      (part, x) =>
        gltf[part].setTranslation([gltf[part].getTranslation()[0] + x, ...gltf[part].getTranslation().slice(1)]),
    ],
  ];
  for (const [bind, shift] of cases) {
    const binding = bind();
    shift('node', 100);
    shift('knee', 1);
    binding.sync({ moving: true, reshape: true });
    expect([await timeOfTouch(world, 50), await timeOfTouch(world, -50)]).to.deep.equal([null, null]);
    shift('hip', 100);
    shift('knee', 1);
    binding.sync({ moving: true, reshape: true });
    expect(await timeOfTouch(world, 50)).to.equal(0.425);
    binding.remove();
  }
});

testBackends("a skin's localPoint is in its node's space", async (world) => {
  const [three, gltf] = [threeRig(), gltfRig()];
  const cases = [
    [() => addObject(world, three.scene), (part, to) => three[part].position.fromArray(to), 'mesh'],
    [() => addDocument(world, gltf.document), (part, to) => gltf[part].setTranslation(to), 'node'],
  ];
  const localPointAt = async (x: number) => (await castDown(world, [x]))[0].localPoint.map(rounded);
  for (const [bind, place, node] of cases) {
    place(node, [1, 2, 3]);
    place('hip', [10, 7, 0]);
    const binding = bind();
    const { bodies } = binding;
    expect(await localPointAt(10)).to.deep.equal([9, -1.75, -3]);
    place('rig', [20, 0, 5]);
    binding.sync();
    expect(await localPointAt(30)).to.deep.equal([9, -1.75, -3]);
    place(node, [-1, 0, 0]);
    place('hip', [15, 7, 0]);
    binding.sync();
    expect(await localPointAt(35)).to.deep.equal([9, -1.75, -3]);
    expect(binding.bodies).to.equal(bodies);
    binding.sync({ reshape: true });
    expect(await localPointAt(35)).to.deep.equal([16, 0.25, 0]);
    binding.remove();
  }
});

testBackends('a rig that is turned and scaled as a whole keeps its localPoint, and sweeps its path', async (world) => {
  const { scene, rig, mesh } = threeRig();
  rig.rotation.set(0.1, 0.2, 0.3);
  rig.scale.set(3, 5, 7);
  const binding = addObject(world, scene);
  rig.rotation.set(-0.3, 0.1, 0);
  rig.position.x = 100;
  binding.sync({ moving: true });
  const [hit] = await castDown(world, [100]);
  expect(
    mesh
      .localToWorld(new THREE.Vector3(...hit.localPoint))
      .toArray()
      .map(rounded),
  ).to.deep.equal(hit.point.map(rounded));
  expect(await timeOfTouch(world, 50)).to.be.within(0.3, 0.5);
});

testBackends('clones of a rig share their mesh', (world) => {
  const { rig } = threeRig();
  const meshes = [0, 16, 32].map((x) => {
    const binding = addObject(world, clone(rig).translateX(x));
    return binding.sourceOf(binding.bodies[0]).mesh;
  });
  expect(new Set(meshes).size).to.equal(1);
});

// Matrices kept by hand

testBackends("world matrices that three's renderer would leave alone are left alone", async (world) => {
  const freezes = [
    (scene) => (scene.matrixWorldAutoUpdate = false),
    (scene) => scene.traverse((object) => (object.matrixAutoUpdate = false)),
    (scene) => scene.traverse((object) => (object.matrixWorldAutoUpdate = !object.isMesh)),
  ];
  for (const freeze of freezes) {
    for (const depth of [0, 1, 2]) {
      const mesh = new THREE.Mesh(cubeGeometry(2));
      const group = new THREE.Group().add(mesh);
      const scene = new THREE.Scene().add(group);
      scene.updateMatrixWorld();
      freeze(scene);
      mesh.matrixWorld.copy(at(10));
      const binding = addObject(world, [scene, group, mesh][depth]);
      await expectTops(world, { 0: null, 10: 1 });
      mesh.matrixWorld.copy(at(20));
      binding.sync();
      await expectTops(world, { 10: null, 20: 1 });
      expect(mesh.matrixWorld.elements).to.deep.equal(at(20).elements);
      binding.remove();
    }
  }
});

testBackends('in a frozen scene, edited local matrices are followed and edited world matrices kept', async (world) => {
  for (const depth of [0, 1, 2]) {
    const [mesh, kept] = [0, 1].map(() => new THREE.Mesh(cubeGeometry(2)));
    const group = new THREE.Group().add(mesh);
    const scene = new THREE.Scene().add(group, kept);
    mesh.position.x = 5;
    scene.updateMatrixWorld();
    scene.traverse((object) => (object.matrixAutoUpdate = false));
    mesh.matrix.copy(at(10));
    kept.matrixWorld.copy(at(-10));
    const binding = addObject(world, [scene, group, mesh][depth]);
    await expectTops(world, { 5: null, 10: 1 });
    for (const [edit, x] of [
      [() => mesh.matrix.copy(at(5)), 5],
      [() => group.matrix.copy(at(20)), 25],
      [() => mesh.matrixWorld.copy(at(40)), 40],
      [() => group.matrixWorld.copy(at(70)), 40],
      [() => mesh.matrix.copy(at(1)), 71],
    ]) {
      edit();
      binding.sync();
      binding.sync();
      await expectTops(world, { [x]: 1, [-10]: depth === 0 ? 1 : null });
    }
    expect(kept.matrixWorld.elements).to.deep.equal(at(-10).elements);
    binding.remove();
  }
});

testBackends('an object that is put under another in a frozen scene goes along', async (world) => {
  const frozen = (object, x) => Object.assign(object, { matrixAutoUpdate: false, matrix: at(x) });
  const [near, far] = [10, 20].map((x) => frozen(new THREE.Group(), x));
  const binding = addObject(world, frozen(new THREE.Scene(), 0).add(near, far));
  const mesh = frozen(new THREE.Mesh(cubeGeometry(2)), 0);
  for (const [parent, tops] of [
    [near, { 10: 1, 20: null }],
    [far, { 10: null, 20: 1 }],
  ]) {
    parent.add(mesh);
    binding.sync();
    await expectTops(world, tops);
  }
});

testBackends("bones' world matrices that are kept by hand are used as they are", async (world) => {
  const { scene, mesh, hip, knee } = threeRig();
  scene.matrixWorldAutoUpdate = false;
  hip.matrixWorld.setPosition(0, 7, 2);
  knee.matrixWorld.setPosition(4, 7, 5);
  addObject(world, mesh);
  await expectTops(world, { 0: 2, 4: 5 });
  expect([hip, knee].map((bone) => bone.matrixWorld.elements[14])).to.deep.equal([2, 5]);
});

testBackends('a local matrix that is kept by hand is followed, in a scene or in none', async (world) => {
  for (const parent of [new THREE.Scene(), undefined]) {
    const mesh = Object.assign(new THREE.Mesh(cubeGeometry(2)), { matrixAutoUpdate: false });
    parent?.add(mesh);
    const binding = addObject(world, mesh);
    mesh.matrix.copy(at(10));
    binding.sync();
    await expectTops(world, { 0: null, 10: 1 });
    binding.remove();
  }
});

// What counts as a surface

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
