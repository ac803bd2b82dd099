import { KHRNodeVisibility } from '@gltf-transform/extensions';
import { addDocument } from 'octohit/gltf';
import { addObject } from 'octohit/three';
import * as THREE from 'three';
import { clone } from 'three/addons/utils/SkeletonUtils.js';
import { castDown, expectTops, rounded, timeOfTouch } from '../../support/binding-checks.js';
import { gltfRig, threeRig } from '../../support/rigs.js';
import { expect, testBackends } from '../harness/index.js';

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
