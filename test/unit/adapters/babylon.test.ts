import { Bone } from '@babylonjs/core/Bones/bone.js';
import { Buffer, VertexBuffer } from '@babylonjs/core/Buffers/buffer.js';
import { Material } from '@babylonjs/core/Materials/material.js';
import { MultiMaterial } from '@babylonjs/core/Materials/multiMaterial.js';
import { StandardMaterial } from '@babylonjs/core/Materials/standardMaterial.js';
import { Matrix, Vector3 } from '@babylonjs/core/Maths/math.vector.js';
import { CreateBox } from '@babylonjs/core/Meshes/Builders/boxBuilder.js';
import { CreateLines } from '@babylonjs/core/Meshes/Builders/linesBuilder.js';
import { CreateTorus } from '@babylonjs/core/Meshes/Builders/torusBuilder.js';
import { Mesh } from '@babylonjs/core/Meshes/mesh.js';
import { SubMesh } from '@babylonjs/core/Meshes/subMesh.js';
import { TransformNode } from '@babylonjs/core/Meshes/transformNode.js';
import { addNode } from 'octohit/babylon';
import { describe, expect, test } from 'vitest';
import { character, expectPicksAgree, setUp } from './babylon-scenes.js';
import { castDown, meshCountOf } from './raycaster.js';

const namesOf = (binding) => binding.bodies.map((body) => binding.sourceOf(body).object.name).sort();
const instancesOf = (binding) => binding.bodies.map((body) => binding.sourceOf(body).instance);
const topAt = (world, x: number, y: number, options?) => castDown(world, x, y, options)?.point[2];
const sidesOf = (hits) => [...new Set(hits.map(({ backFace }) => (backFace ? 'back' : 'front')))];
const materialWith = (scene, settings) => Object.assign(new StandardMaterial('', scene), settings);

function meshFrom(scene, positions: number[], indices?, fillMode = Material.TriangleFillMode) {
  const mesh = new Mesh('made', scene);
  mesh.isUnIndexed = !indices;
  mesh.setVerticesData('position', positions);
  if (indices) mesh.setIndices(indices);
  mesh.material = materialWith(scene, { fillMode });
  return mesh;
}

describe.each([false, true])('animate: %s', (animate) => {
  test.each([false, true])('meshes, clones and both kinds of instance; right-handed: %s', async (isRight) => {
    const { scene, world } = await setUp(isRight);
    const group = new TransformNode('group', scene);
    group.scaling.set(1, 0.7, -1.2);
    const ring = CreateTorus('ring', { diameter: 2, tessellation: 8 }, scene);
    const [clone, instance] = [ring.clone('clone', group), ring.createInstance('instance')];
    clone.position.y = 2;
    clone.rotation.x = 0.6;
    instance.position.y = -2;
    instance.scaling.x = -1;
    const boxes = CreateBox('boxes', {}, scene);
    boxes.parent = group;
    const buffer = new Float32Array(
      [-2, 0, 2].flatMap((x) => [...Matrix.RotationY(x).setTranslationFromFloats(x, 0, 2).m]),
    );
    boxes.thinInstanceSetBuffer('matrix', buffer, 16, false);
    boxes.thinInstanceGetWorldMatrices();
    const binding = addNode(world, scene, { animate });
    const { bodies } = binding;
    expect([bodies.length, meshCountOf(binding)]).toEqual([6, 2]);
    expect(sidesOf(expectPicksAgree(world, binding, scene))).toEqual(['front']);

    group.rotation.y = 1;
    instance.position.x = 1;
    buffer[13] = 1.5;
    boxes.thinInstanceBufferUpdated('matrix');
    binding.sync();
    expect(binding.bodies).toEqual(bodies);
    expectPicksAgree(world, binding, scene);
  });

  test('thin instances come and go', async () => {
    const { scene, world } = await setUp();
    const box = CreateBox('box', {}, scene);
    const binding = addNode(world, box, { animate });
    const after = (change: () => unknown) => (change(), binding.sync(), instancesOf(binding));
    expect(after(() => box.thinInstanceAdd([2, 4, 6].map((x) => Matrix.Translation(x, 0, 0))))).toEqual([0, 1, 2]);
    expect(after(() => box.thinInstanceSetMatrixAt(1, Matrix.Scaling(0, 0, 0)))).toEqual([0, 2]);
    expect(after(() => (box.thinInstanceCount = 1))).toEqual([0]);
    expect([0, 2, 6].map((x) => topAt(world, x, 0))).toEqual([undefined, 0.5, undefined]);
    expect(after(() => (box.thinInstanceCount = 0))).toEqual([undefined]);
  });

  test('sub-meshes, with gaps', async () => {
    const { scene, world } = await setUp();
    const box = CreateBox('box', { size: 4 }, scene);
    const multi = (box.material = new MultiMaterial('multi', scene));
    multi.subMaterials = [materialWith(scene, {}), null, materialWith(scene, { wireframe: true })];
    box.subMeshes = [];
    [24, 12, 6].forEach((start, material) => new SubMesh(material, 0, 24, start, 6, box));
    const hits = expectPicksAgree(world, addNode(world, scene, { animate }), scene);
    expect(new Set(hits.map(({ triangle }) => triangle))).toEqual(new Set([2, 3, 8, 9]));
  });

  test('unindexed, and interleaved and quantised', async () => {
    const { scene, world } = await setUp();
    meshFrom(scene, [-3, -3, 1, 3, -3, 1, 0, 3, 1, -3, -3, 2, 3, -3, 2, 0, 3, 3]).name = 'unindexed';
    const packed = new Mesh('packed', scene);
    const data = Int16Array.of(7, -32767, -32767, 0, 7, 32767, -32767, 0, 7, 0, 32767, -20000);
    const buffer = new Buffer(scene.getEngine(), data, false, 8, false, false, true);
    const layout = { stride: 8, offset: 2, size: 3, type: VertexBuffer.SHORT, normalized: true, useBytes: true };
    packed.setVerticesBuffer(new VertexBuffer(scene.getEngine(), buffer, 'position', layout), true, 3);
    packed.setIndices([0, 1, 2]);
    packed.scaling.setAll(3);
    const binding = addNode(world, scene, { animate });
    expect(new Set(expectPicksAgree(world, binding, scene).map(({ body }) => body)).size).toBe(2);
  });

  test.each([4, 6])('a skin of %i influences, with a morph target and an instance', async (influences) => {
    const { scene, world } = await setUp();
    const { mesh, skeleton, bulge, bend } = character(scene, influences);
    mesh.position.set(1, -2, 0);
    mesh.scaling.set(1.5, 1, -1.5);
    mesh.createInstance('twin').position.set(-1, -1, 2);
    bend(0.2);
    const binding = addNode(world, scene, { animate });
    const { bodies } = binding;
    expect(meshCountOf(binding)).toBe(1);
    expect(sidesOf(expectPicksAgree(world, binding, scene))).toEqual(['front']);

    // The root bone and the node carry the rig in either mode.
    skeleton.bones[0].position = new Vector3(0.5, 1, 0);
    mesh.rotation.y = 1;
    binding.sync();
    expect(binding.bodies).toEqual(bodies);
    expectPicksAgree(world, binding, scene);

    for (const influence of [0.6, 0]) {
      bend(influence - 0.3);
      bulge.influence = influence;
      binding.sync({ reshape: !animate });
      expect(binding.bodies[0] === bodies[0]).toBe(animate);
      expectPicksAgree(world, binding, scene);
    }
  });

  test('bones that follow nodes under a mirrored root, as from the glTF loader', async () => {
    const { scene, world } = await setUp();
    const { mesh, skeleton } = character(scene);
    const root = (mesh.parent = new Mesh('__root__', scene));
    root.scaling.set(2, 1, -2);
    root.rotation.y = Math.PI;
    const joints = [...skeleton.bones];
    joints.forEach((bone, i) => (bone._index = i));
    const above = new Bone('armature', skeleton, null, Matrix.Identity(), null, null, -1);
    joints[0].setParent(above);
    skeleton.sortBones();
    const nodes = joints.map((bone) => {
      const node = new TransformNode(bone.name, scene);
      node.position.y = 0.5;
      bone.linkTransformNode(node);
      return node;
    });
    const binding = addNode(world, root, { animate });
    nodes[0].position.y = -1;
    nodes[2].rotation.z = 0.7;
    binding.sync({ reshape: !animate });
    expect(sidesOf(expectPicksAgree(world, binding, scene))).toEqual(['front']);
  });

  test('a mirrored root bone turns the skin inside out, as it is drawn', async () => {
    const { scene, world } = await setUp();
    character(scene).skeleton.bones[0].scaling = new Vector3(-2, 1, 2);
    expect(sidesOf(expectPicksAgree(world, addNode(world, scene, { animate }), scene))).toEqual(['back']);
  });

  test('a mesh that is skinned on the CPU is not skinned twice', async () => {
    const { scene, world } = await setUp();
    const { mesh, skeleton } = character(scene);
    mesh.computeBonesUsingShaders = false;
    skeleton.bones[0].position = new Vector3(0, 0.5, 3);
    mesh.applySkeleton(skeleton);
    addNode(world, scene, { animate });
    expect(topAt(world, 0, 1.2)).toBeCloseTo(3.5, 5);
  });

  test('a root bone’s travel is motion, and carries what hangs on it', async () => {
    const { scene, world } = await setUp();
    const { mesh, skeleton } = character(scene);
    const sword = CreateBox('sword', {}, scene);
    sword.position.y = -5;
    sword.attachToBone(skeleton.bones[0], mesh);
    const binding = addNode(world, scene, { animate });
    skeleton.bones[0].position = new Vector3(10, 0.5, 0);
    mesh.position.z = 0.25;
    binding.sync({ moving: true });
    expect(topAt(world, 10, -4.5)).toBeCloseTo(0.75, 5);
    expect(world.castSegment([5, 1.2, 0], [5, 1.2, 0.1], { moving: true })?.body).toBe(binding.bodies[0]);
  });

  test('updated vertices and indices', async () => {
    const { scene, world } = await setUp();
    const box = CreateBox('box', { updatable: true }, scene);
    const binding = addNode(world, scene, { animate });
    const [body] = binding.bodies;
    box.updateMeshPositions((data) => data.forEach((value, i) => (data[i] = 2 * value)), false);
    binding.sync();
    expect(topAt(world, 0.1, 0.2)).toBe(animate ? 1 : 0.5);
    binding.sync({ reshape: true });
    expect(topAt(world, 0.1, 0.2)).toBe(1);
    box.setIndices(box.getIndices().slice(6));
    binding.sync();
    expect([topAt(world, 0.1, 0.2), binding.bodies[0] === body]).toEqual([-1, animate]);
  });

  test('errors name the node, and change nothing', async () => {
    const { scene, world } = await setUp();
    const { mesh, bulge } = character(scene);
    const add = (root) => () => addNode(world, root, { animate });
    bulge.influence = 1;
    bulge.setPositions([0, 0, 0]);
    expect(add(mesh)).toThrow('Mesh "tube": morph target "bulge" has 3 numbers');
    expect(add(meshFrom(scene, [0, 0, 0, 1, NaN, 0, 0, 1, 0]))).toThrow('Mesh "made": vertex 1 holds NaN');
    expect(add(meshFrom(scene, [0, 0, 0, 1, 0, 0, 0, 1, 0], [0, 1, 3]))).toThrow('Mesh "made": an index is 3');
    const box = CreateBox('box', {}, scene);
    box.thinInstanceAdd([Matrix.Identity(), Matrix.Translation(NaN, 0, 0)]);
    expect(add(box)).toThrow(/^Mesh "box", instance 1: .*NaN/);
    box.geometry.clearCachedData();
    expect(add(box)).toThrow(/^Mesh "box".*only on the GPU/);
    for (const root of [undefined, null, {}, scene.meshes]) expect(add(root)).toThrow(/Scene or Node/);
    expect(castDown(world, 0, 0)).toBeNull();
  });
});

// Babylon's builders make a box that is seen from outside. Each of these changes makes it draw the inside instead.
describe.each([false, true])('the drawn side; right-handed: %s', (isRight) => {
  const other = (box) => 1 - box.sideOrientation;
  const mirror = Matrix.Scaling(1, 1, -1);
  test.each<[string, string, (box, scene) => unknown]>([
    ['as built', 'front', () => 0],
    ['a mirrored node', 'front', (box) => (box.scaling.z = -1)],
    ['flipFaces', 'back', (box) => box.flipFaces()],
    ['the mesh’s orientation', 'back', (box) => (box.sideOrientation = other(box))],
    ['the material’s', 'back', (box, scene) => (box.material = materialWith(scene, { sideOrientation: other(box) }))],
    ['cullBackFaces off', 'back', (box, scene) => (box.material = materialWith(scene, { cullBackFaces: false }))],
    ['a mirrored thin instance', 'back', (box) => box.thinInstanceAdd(mirror)],
    [
      'the same with both sides drawn',
      'front',
      (box, scene) => (box.thinInstanceAdd(mirror), (box.material = materialWith(scene, { backFaceCulling: false }))),
    ],
  ])('%s: %s', async (_, side, change) => {
    const { scene, world } = await setUp(isRight);
    const box = CreateBox('box', { size: 3 }, scene);
    const binding = addNode(world, scene);
    change(box, scene);
    binding.sync();
    expect(sidesOf(expectPicksAgree(world, binding, scene))).toEqual([side]);
    expect(castDown(world, 0.1, 0.2).faceNormal[2]).toBe(side === 'front' ? 1 : -1);
  });
});

test('each sub-material has its own side', async () => {
  const { scene, world } = await setUp();
  const box = CreateBox('box', {}, scene);
  const multi = (box.material = new MultiMaterial('multi', scene));
  multi.subMaterials = [materialWith(scene, {}), materialWith(scene, { cullBackFaces: false })];
  box.subMeshes = [];
  [0, 6].forEach((start, material) => new SubMesh(material, 0, 24, start, 6, box));
  addNode(world, scene);
  expect([1, -1].map((z) => world.castSegment([0.1, 0.2, z], [0.1, 0.2, 0]).backFace)).toEqual([false, true]);
});

test.each([
  [Uint16Array, 0xffff],
  [Uint32Array, 0xffffffff],
])('strips keep one front across a restart (%#)', async (Kind, restart) => {
  const { scene, world } = await setUp();
  const zigzag = Array.from({ length: 10 }, (_, i) => [(i % 5) - 2, (i < 5 ? -3 : 0.5) + 2.5 * ((i % 5) % 2), 0]);
  meshFrom(scene, zigzag.flat(), Kind.from([0, 1, 2, 3, 4, restart, 5, 6, 7, 8, 9]), Material.TriangleStripDrawMode);
  const hits = expectPicksAgree(world, addNode(world, scene), scene, { weights: false });
  expect(new Set(hits.map(({ triangle }) => triangle)).size).toBe(6);
  expect(new Set(hits.map(({ faceNormal }) => faceNormal[2]))).toEqual(new Set([1]));
});

test('a fan', async () => {
  const { scene, world } = await setUp();
  meshFrom(scene, [0, 0, 0, 1, 0, 0, 0, 1, 0, -1, 0, 0], undefined, Material.TriangleFanDrawMode);
  addNode(world, scene);
  expect([0.2, -0.2].map((x) => castDown(world, x, 0.2))).toMatchObject([
    { triangle: 0, backFace: true },
    { triangle: 1, backFace: true },
  ]);
});

test('what is left out', async () => {
  const { scene, world } = await setUp();
  const box = (name: string, parent?) => Object.assign(CreateBox(name, {}, scene), { parent: parent ?? null });
  CreateLines('lines', { points: [Vector3.Zero(), Vector3.Up(), Vector3.One()] }, scene).createInstance('more lines');
  box('points').material = materialWith(scene, { pointsCloud: true });
  new Mesh('empty', scene);
  box('fine').addLODLevel(10, box('coarse'));
  const [invisible, disabled, gone] = [box('invisible'), box('disabled'), box('gone')];
  invisible.isVisible = false;
  disabled.setEnabled(false);
  box('child', invisible);
  invisible.createInstance('instance');
  box('under', disabled);
  box('cloud', new TransformNode('sky', scene));
  const filter = ({ name }) => name !== 'sky';
  const [drawn, all, one] = [
    addNode(world, scene, { filter }),
    addNode(world, scene, { filter, includeHidden: true }),
    addNode(world, gone),
  ];
  expect(namesOf(drawn)).toEqual(['child', 'fine', 'gone', 'instance']);
  expect(namesOf(all)).toEqual(['child', 'disabled', 'fine', 'gone', 'instance', 'invisible', 'under']);
  gone.dispose();
  disabled.setEnabled(true);
  for (const binding of [drawn, one]) binding.sync();
  expect([namesOf(drawn), namesOf(one)]).toEqual([['child', 'disabled', 'fine', 'instance', 'under'], []]);
  scene.dispose();
  drawn.sync();
  expect(drawn.bodies).toEqual([]);
});

test('frozen matrices stay, the root’s ancestors count, and cleared data is not missed', async () => {
  const { scene, world } = await setUp();
  const [top, box] = [new TransformNode('top', scene), CreateBox('box', {}, scene)];
  box.parent = top;
  const binding = addNode(world, box, { filter: (node) => node !== top });
  box.geometry.clearCachedData();
  const after = (change: () => unknown) => (change(), binding.sync(), topAt(world, 0.1, 0.2));
  expect(after(() => (top.position.z = 1))).toBe(1.5);
  expect(after(() => box.freezeWorldMatrix(Matrix.Translation(0, 0, 7)))).toBe(7.5);
  expect(after(() => (top.position.z = box.position.z = 2))).toBe(7.5);
  expect(after(() => box.unfreezeWorldMatrix())).toBe(4.5);
});
