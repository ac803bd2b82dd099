import { addObject } from 'octohit/three';
import * as THREE from 'three';
import { at, cubeGeometry, expectTops } from '../../support/binding-checks.js';
import { threeRig } from '../../support/rigs.js';
import { expect, testBackends } from '../harness/index.js';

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
