import { Document, Logger, NodeIO, Primitive } from '@gltf-transform/core';
import {
  ALL_EXTENSIONS,
  EXTMeshGPUInstancing,
  KHRMeshQuantization,
  KHRNodeVisibility,
} from '@gltf-transform/extensions';
import { createWorld } from 'octohit';
import { addDocument, locateTriangle } from 'octohit/gltf';
import { Box3 } from 'three';
import { beforeEach, expect, test } from 'vitest';
import { torus } from '../../support/shapes.js';
import { loadInThree, sameInDocument } from './gltf-in-three.js';
import { castDown, expectCastsAgree, meshCountOf } from './raycaster.js';

const quiet = new Logger(Logger.Verbosity.ERROR);
const io = new NodeIO().setLogger(quiet).registerExtensions(ALL_EXTENSIONS);
let world, document: Document, scene;
beforeEach(async () => {
  world = await createWorld({ backend: 'cpu' });
  document = new Document().setLogger(quiet);
  document.createBuffer();
  scene = document.createScene();
});

const accessor = (type, array) => document.createAccessor().setType(type).setArray(array);
const floats = (type, numbers) => accessor(type, Float32Array.from(numbers));
const primitive = (positions, mode = Primitive.Mode.TRIANGLES) =>
  document.createPrimitive().setMode(mode).setAttribute('POSITION', floats('VEC3', positions));
const ring = torus(0.6, 0.3, 12, 6);
const ringPrimitive = () => primitive(ring.positions).setIndices(accessor('SCALAR', Uint16Array.from(ring.indices)));
const square = (z = 0) => primitive([-1, -1, z, 1, -1, z, -1, 1, z, 1, 1, z], Primitive.Mode.TRIANGLE_STRIP);
const turn = (angle: number) => [0.6 * Math.sin(angle / 2), 0.8 * Math.sin(angle / 2), 0, Math.cos(angle / 2)];

function addNode(...primitives: Primitive[]) {
  const mesh = document.createMesh();
  for (const each of primitives) mesh.addPrimitive(each);
  const node = document.createNode().setMesh(mesh);
  scene.addChild(node);
  return node;
}

function instance(node, attributes) {
  const instancing = document.createExtension(EXTMeshGPUInstancing).createInstancedMesh();
  for (const [semantic, values] of Object.entries(attributes)) instancing.setAttribute(semantic, values);
  return node.setExtension('EXT_mesh_gpu_instancing', instancing);
}

const documents: Record<string, () => unknown> = {
  'nested, mirrored and sheared': () => {
    const parent = addNode(ringPrimitive()).setScale([1, 2, -0.7]).setRotation(turn(1));
    parent.addChild(document.createNode().setMesh(parent.getMesh()).setTranslation([1, 0, 1]).setRotation(turn(2)));
  },
  'strips, fans and lines in one mesh': () =>
    addNode(
      primitive([0, 0, 0, 1, 0, 0, 0, 1, 0, 1, 1, 0.2, 0, 2, 0, 1, 2, 0.4], Primitive.Mode.TRIANGLE_STRIP),
      primitive([0, 0, 0, 1, 1, 1, 0, 1, 0], Primitive.Mode.LINE_LOOP),
      primitive([0, 0, 1, 1, 0, 1, 1, 1, 1.2, 0, 1, 1, -1, 1, 1.3], Primitive.Mode.TRIANGLE_FAN),
      ringPrimitive(),
    ),
  'sparse and quantised': () => {
    document.createExtension(KHRMeshQuantization).setRequired(true);
    const positions = accessor(
      'VEC3',
      Int16Array.from(ring.positions, (value) => value * 32767),
    ).setNormalized(true);
    addNode(ringPrimitive().setAttribute('POSITION', positions)).setScale([2, 2, 2]);
    addNode(square(1)).getMesh().listPrimitives()[0].getAttribute('POSITION').setSparse(true);
  },
  instances: () =>
    instance(addNode(ringPrimitive()).setScale([1, 2, 1]).setRotation(turn(0.5)), {
      TRANSLATION: floats('VEC3', [0, 0, 0, 1, 0, 1, 0, 1, 2]),
      ROTATION: floats('VEC4', [0, 1, 2].flatMap(turn)),
      SCALE: floats('VEC3', [1, 1, 1, 0.5, 1, 2, -1, 1, 1]),
    }),
  'morph weights of the mesh and of the node': () => {
    const target = document
      .createPrimitiveTarget()
      .setAttribute('POSITION', floats('VEC3', ring.positions.toReversed()));
    const mesh = addNode(ringPrimitive().addTarget(target)).getMesh().setWeights([0.2]);
    scene.addChild(document.createNode().setMesh(mesh).setWeights([0.5]).setTranslation([0, 0, 1]));
  },
  skinned: () => {
    const shares = Array.from({ length: ring.positions.length / 3 }, (_, i) => 0.5 + ring.positions[3 * i] / 2);
    const skinned = ringPrimitive()
      .setAttribute('JOINTS_0', accessor('VEC4', Uint8Array.from(shares.flatMap(() => [0, 1, 0, 0]))))
      .setAttribute(
        'WEIGHTS_0',
        floats(
          'VEC4',
          shares.flatMap((share) => [1 - share, share, 0, 0]),
        ),
      );
    const [hip, knee] = [document.createNode().setTranslation([0, 1, 0]), document.createNode().setRotation(turn(1))];
    scene.addChild(hip.addChild(knee));
    const inverseBinds = floats(
      'MAT4',
      [0, -0.5].flatMap((x) => [1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1, 0, x, 0, 0, 1]),
    );
    const skin = document.createSkin().addJoint(hip).addJoint(knee).setInverseBindMatrices(inverseBinds);
    addNode(skinned).setSkin(skin).setTranslation([9, 9, 9]).setRotation(turn(2));
  },
};

test.for(Object.entries(documents))("%s: casts agree with three's, and the document is unchanged", async ([, fill]) => {
  fill();
  const bytes = await io.writeBinary(document);
  const loaded = await io.readBinary(bytes.slice());
  const before = await io.writeBinary(loaded);
  const binding = addDocument(world, loaded);
  expect(await io.writeBinary(loaded)).toEqual(before);

  const root = await loadInThree(await io.binaryToJSON(bytes));
  const { min, max } = new Box3().setFromObject(root, true);
  expectCastsAgree(world, root, { min: min.toArray(), max: max.toArray() }, sameInDocument(binding));
});

test('strips and fans face the way they are wound', () => {
  addNode(square(), primitive([2, -1, 0, 4, -1, 0, 4, 1, 0, 2, 1, 0], Primitive.Mode.TRIANGLE_FAN));
  addDocument(world, document);
  const hits = [
    [-0.5, -0.5],
    [0.5, 0.5],
    [3.5, -0.5],
    [2.5, 0.5],
  ].map(([x, y]) => castDown(world, x, y));
  expect(hits).toMatchObject([0, 1, 2, 3].map((triangle) => ({ triangle, backFace: false })));
});

test('a node or an instance scaled to zero is left out until it has a size', () => {
  const node = addNode(square()).setMatrix([...Array(15).fill(0), 1]);
  const scales = floats('VEC3', [1, 1, 1, 0, 0, 0]);
  instance(addNode().setMesh(node.getMesh()), { TRANSLATION: floats('VEC3', [3, 0, 0, 6, 0, 0]), SCALE: scales });
  const binding = addDocument(world, document);
  const hits = () => [0, 3, 6].map((x) => castDown(world, x, 0) !== null);
  expect(hits()).toEqual([false, true, false]);
  node.setScale([1, 1, 1]).setRotation([0, 0, 0, 1]);
  scales.setElement(0, [0, 0, 0]).setElement(1, [1, 1, 1]);
  binding.sync();
  expect(hits()).toEqual([true, false, true]);
  expect(meshCountOf(binding)).toBe(1);
});

test('KHR_node_visibility hides a branch, unless includeHidden', () => {
  const hidden = document.createExtension(KHRNodeVisibility).createVisibility().setVisible(false);
  scene.addChild(document.createNode().setExtension('KHR_node_visibility', hidden).addChild(addNode(square())));
  expect([false, true].map((includeHidden) => addDocument(world, document, { includeHidden }).bodies.length)).toEqual([
    0, 1,
  ]);
});

test('one scene is taken: the chosen, the default or the first; without any, every node', () => {
  const first = addNode(square());
  scene = document.createScene();
  const second = addNode(square());
  const nodes = (options?) => {
    const binding = addDocument(world, document, options);
    return binding.bodies.map((body) => [first, second].indexOf(binding.sourceOf(body).object));
  };
  expect([nodes(), nodes({ scene }), nodes({ filter: (node) => node !== first })]).toEqual([[0], [1], []]);
  document.getRoot().setDefaultScene(scene);
  expect(nodes()).toEqual([1]);
  for (const each of document.getRoot().listScenes()) each.dispose();
  expect(nodes()).toEqual([0, 1]);
});

test('bad input names its place', () => {
  const node = addNode(square(NaN)).setName('lid');
  expect(() => addDocument(world, document)).toThrow('node "lid": vertex 0 holds NaN');
  expect(() => addDocument(world, scene)).toThrow('document must be a glTF-Transform Document');
  expect(() => addDocument(world, document, { scene: 0 })).toThrow('options.scene');
  expect(() => locateTriangle(node, 2)).toThrow('triangle is 2, but the node has 2 triangles');
});
