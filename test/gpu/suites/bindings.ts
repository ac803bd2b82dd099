import { addDocument } from 'octohit/gltf';
import { addObject } from 'octohit/three';
import * as THREE from 'three';
import { at, cubeGeometry, documentOf, expectTops, timeOfTouch } from '../../support/binding-checks.js';
import { box } from '../../support/shapes.js';
import { expect, testBackends } from '../harness/index.js';

/** A cube of side 2 that a morph target stretches to a height of 6. */
function morphingCube() {
  const geometry = cubeGeometry(2);
  geometry.morphAttributes.position = [cubeGeometry(2).scale(1, 1, 3).attributes.position];
  return new THREE.Mesh(geometry);
}

function morphingDocument() {
  const { positions, indices } = box(1);
  const made = documentOf(positions, Uint16Array.from(indices));
  const shifts = made.floats(Array.from(positions, (value, i) => (i % 3 === 2 ? 2 * value : 0)));
  made.primitive.addTarget(made.document.createPrimitiveTarget().setAttribute('POSITION', shifts));
  return made;
}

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
