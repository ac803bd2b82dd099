import { createWorld } from 'octohit';
import { addObject, meshFromGeometry } from 'octohit/three';
import * as THREE from 'three';
import { Line2 } from 'three/addons/lines/Line2.js';
import { LineGeometry } from 'three/addons/lines/LineGeometry.js';
import { OBJLoader } from 'three/addons/loaders/OBJLoader.js';
import { PLYLoader } from 'three/addons/loaders/PLYLoader.js';
import { STLLoader } from 'three/addons/loaders/STLLoader.js';
import { GaussianSplat } from 'three/addons/objects/GaussianSplat.js';
import { Impostor } from 'three/addons/objects/Impostor.js';
import { LensflareMesh } from 'three/addons/objects/LensflareMesh.js';
import { createGaussianSplatGeometry } from 'three/addons/utils/GaussianSplatUtils.js';
import { QuadMesh } from 'three/webgpu';
import { expect, test } from 'vitest';
import { castDown, expectCastsAgree, meshCountOf, sameInThree } from './raycaster.js';

const material = new THREE.MeshBasicMaterial({ side: THREE.DoubleSide });
const knot = () => new THREE.TorusKnotGeometry(0.5, 0.15, 24, 6);
const meshOf = (geometry: THREE.BufferGeometry) => new THREE.Mesh(geometry, material);
const placed = (x: number, y: number, angle: number, scale = [1, 1, 1]) =>
  new THREE.Matrix4().compose(
    new THREE.Vector3(x, y, 0),
    new THREE.Quaternion().setFromEuler(new THREE.Euler(angle, 2 * angle, 0)),
    new THREE.Vector3(...scale),
  );

/** A knot whose positions are written into the attribute that `make` gives for a vertex count. */
function repacked(make: (count: number) => THREE.BufferAttribute | THREE.InterleavedBufferAttribute) {
  const geometry = knot();
  const source = geometry.attributes.position;
  const target = make(source.count);
  for (let i = 0; i < source.count; i++) target.setXYZ(i, source.getX(i), source.getY(i), source.getZ(i));
  return meshOf(geometry.setAttribute('position', target));
}

function withDrawRange(geometry: THREE.BufferGeometry, start: number, count: number) {
  geometry.setDrawRange(start, count);
  return meshOf(geometry);
}

function batchOf(geometries: THREE.BufferGeometry[]) {
  const batch = new THREE.BatchedMesh(10, 5000, 5000, material);
  // Spare room that is no multiple of three puts the next geometry's start off the grid of triangles.
  const ids = geometries.map((geometry) => batch.addGeometry(geometry, 1000, 1000));
  for (let i = 0; i < 7; i++) batch.setMatrixAt(batch.addInstance(ids[i % ids.length]), placed(i % 3, i >> 1, i));
  return batch.deleteInstance(1).setVisibleAt(3, false);
}

function morphable() {
  const geometry = knot();
  geometry.morphAttributes.position = [knot().scale(2, 1, 0.5).attributes.position];
  return geometry;
}

const scenes: Record<string, () => THREE.Object3D> = {
  'nested, mirrored and sheared': () => {
    const [outer, middle, inner] = [meshOf(knot()), meshOf(knot()), meshOf(knot())];
    outer.applyMatrix4(placed(1, 0, 0.3, [1, 2, 0.7]));
    middle.applyMatrix4(placed(1, 0.5, 1, [-1, 1, 1]));
    inner.applyMatrix4(placed(0, 1, 2));
    return outer.add(middle.add(new THREE.Group().add(inner)));
  },
  'without an index': () => meshOf(knot().toNonIndexed()),
  interleaved: () =>
    repacked(
      (count) =>
        new THREE.InterleavedBufferAttribute(
          new THREE.InterleavedBuffer(new Float32Array(7 * count).fill(NaN), 7),
          3,
          2,
        ),
    ),
  quantised: () => repacked((count) => new THREE.BufferAttribute(new Int16Array(3 * count), 3, true)),
  'quantised and interleaved': () =>
    repacked(
      (count) =>
        new THREE.InterleavedBufferAttribute(new THREE.InterleavedBuffer(new Int8Array(4 * count), 4), 3, 0, true),
    ),
  'four numbers a vertex': () => repacked((count) => new THREE.BufferAttribute(new Float32Array(4 * count), 4)),
  drawRange: () => withDrawRange(knot(), 300, 450),
  'drawRange without an index or an end': () => withDrawRange(knot().toNonIndexed(), 300, Infinity),
  'drawRange that starts within a triangle': () => withDrawRange(knot(), 302, 450),
  'groups with gaps': () => {
    const geometry = knot();
    geometry.addGroup(600, Infinity, 1);
    geometry.addGroup(90, 300, 0);
    return new THREE.Mesh(geometry, [material, material]);
  },
  InstancedMesh: () => {
    const instanced = new THREE.InstancedMesh(knot(), material, 6);
    for (let i = 0; i < 6; i++) instanced.setMatrixAt(i, placed(i % 3, i >> 1, i, [1, i === 2 ? -1 : 1, 1.5]));
    instanced.count = 5;
    return instanced.rotateX(1);
  },
  BatchedMesh: () => batchOf([knot(), new THREE.BoxGeometry(), new THREE.ConeGeometry(0.5, 1, 8)]).rotateY(1),
  'BatchedMesh without an index': () => batchOf([knot().toNonIndexed(), new THREE.BoxGeometry().toNonIndexed()]),
  morphed: () => {
    const geometry = morphable();
    const [first, second] = [meshOf(geometry), meshOf(geometry).translateY(1)];
    second.morphTargetInfluences[0] = 0.7;
    return first.add(second);
  },
  skinned: () => {
    const geometry = knot();
    const heights = Array.from({ length: geometry.attributes.position.count }, (_, i) =>
      geometry.attributes.position.getY(i),
    );
    geometry.setAttribute(
      'skinIndex',
      new THREE.Uint16BufferAttribute(
        heights.flatMap(() => [0, 1, 0, 0]),
        4,
      ),
    );
    geometry.setAttribute(
      'skinWeight',
      new THREE.Float32BufferAttribute(
        heights.flatMap((y) => [0.5 - y / 2, 0.5 + y / 2, 0, 0]),
        4,
      ),
    );
    const bones = [new THREE.Bone(), new THREE.Bone()];
    const skinned = new THREE.SkinnedMesh(geometry, material).add(bones[0].add(bones[1]));
    skinned.bind(new THREE.Skeleton(bones));
    bones[1].rotateZ(0.8).translateX(0.5);
    return skinned.translateX(3).rotateY(1);
  },
};

function geometryBytes(root: THREE.Object3D) {
  const state: unknown[] = [];
  root.traverse(({ geometry }) => {
    if (!geometry) return;
    const attributes = [geometry.index, ...Object.values(geometry.attributes)].filter(Boolean);
    state.push(attributes.map(({ array }) => Buffer.from(array.buffer).toString('hex')));
    state.push(structuredClone([geometry.drawRange, geometry.groups, geometry.boundingBox, geometry.boundingSphere]));
  });
  return state;
}

test.for(Object.entries(scenes))(
  '%s: casts agree with the Raycaster, and the geometry is unchanged',
  async ([, make]) => {
    const world = await createWorld({ backend: 'cpu' });
    const root = make();
    const before = geometryBytes(root);
    const binding = addObject(world, root);
    binding.sync({ reshape: true });
    expect(geometryBytes(root)).toEqual(before);
    const { min, max } = new THREE.Box3().setFromObject(root);
    expectCastsAgree(world, root, { min: min.toArray(), max: max.toArray() }, sameInThree(binding));
  },
);

test('instances take their own morph weights', async () => {
  const world = await createWorld({ backend: 'cpu' });
  const geometry = new THREE.PlaneGeometry();
  geometry.morphAttributes.position = [new THREE.PlaneGeometry().translate(0, 0, 4).attributes.position];
  const instanced = new THREE.InstancedMesh(geometry, material, 3);
  [0.25, 0.5, 0.25].forEach((weight, i) => {
    instanced.setMatrixAt(i, placed(2 * i, 0, 0));
    instanced.setMorphAt(i, { morphTargetInfluences: [weight] });
  });
  expect(meshCountOf(addObject(world, instanced))).toBe(2);
  expect([0, 2, 4].map((x) => castDown(world, x, 0).point[2])).toEqual([1, 2, 1].map((z) => expect.closeTo(z, 9)));
});

test('a skinned mesh that is added alone takes its pose from bones elsewhere in the scene', async () => {
  const world = await createWorld({ backend: 'cpu' });
  const geometry = new THREE.PlaneGeometry();
  geometry.setAttribute('skinIndex', new THREE.Uint16BufferAttribute(Array(16).fill(0), 4));
  geometry.setAttribute('skinWeight', new THREE.Float32BufferAttribute(Array(16).fill(0.25), 4));
  const [skinned, bone] = [new THREE.SkinnedMesh(geometry), new THREE.Bone()];
  new THREE.Scene().add(skinned, bone);
  skinned.bind(new THREE.Skeleton([bone]));
  const binding = addObject(world, skinned);
  bone.position.z = 3;
  binding.sync({ reshape: true });
  expect(castDown(world, 0, 0).point[2]).toBeCloseTo(3, 9);
});

test('a batch costs memory for each geometry once, wherever in the buffer it lies', async () => {
  const world = await createWorld({ backend: 'cpu' });
  const batch = new THREE.BatchedMesh(40, 10_000, 40_000, material);
  for (let i = 0; i < 40; i++) batch.addInstance(batch.addGeometry(knot()));
  const binding = addObject(world, batch);
  const sizes = binding.bodies.map((body) => binding.sourceOf(body).mesh.byteLength);
  expect(Math.max(...sizes)).toBe(meshFromGeometry(knot()).byteLength);
});

test('points, lines, sprites and empty meshes are passed over', async () => {
  const world = await createWorld({ backend: 'cpu' });
  const solid = meshOf(knot());
  const wideLine = new Line2(new LineGeometry().setPositions([0, 0, 0, 1, 1, 1]));
  const root = new THREE.Points(knot()).add(
    new THREE.LineSegments(knot()),
    wideLine,
    new THREE.Sprite(),
    new THREE.Mesh(),
    withDrawRange(knot(), 0, 2),
    solid,
  );
  const binding = addObject(world, root);
  expect(binding.bodies.map((body) => binding.sourceOf(body).object)).toEqual([solid]);
});

test("the stand-ins of three's WebGPU renderer are passed over", async () => {
  const world = await createWorld({ backend: 'cpu' });
  const splats = createGaussianSplatGeometry(
    new Float32Array(3),
    Float32Array.of(1, 0, 0, 1, 0, 1),
    new Uint8ClampedArray(4),
  );
  const standIns = [new GaussianSplat(splats), new LensflareMesh(), new Impostor({ material }), new QuadMesh()];
  expect(standIns.map(({ geometry }) => meshFromGeometry(geometry).triangleCount)).not.toContain(0);
  expect(addObject(world, new THREE.Group().add(...standIns)).bodies).toEqual([]);
});

test('meshFromGeometry numbers triangles as three does, and is tight around the draw range', async () => {
  const world = await createWorld({ backend: 'cpu' });
  const geometry = new THREE.PlaneGeometry(4, 1, 4, 1);
  geometry.setDrawRange(12, 6);
  const mesh = meshFromGeometry(geometry);
  world.addBody(mesh);
  expect(mesh.boundingBox).toEqual({ min: [0, -0.5, 0], max: [1, 0.5, 0] });
  expect([castDown(world, 0.1, 0.4).triangle, castDown(world, 0.9, -0.4).triangle, castDown(world, -1, 0)]).toEqual([
    4,
    5,
    null,
  ]);
});

test('positions of two numbers lie at z = 0', () => {
  const geometry = new THREE.BufferGeometry().setAttribute(
    'position',
    new THREE.Float32BufferAttribute([0, 0, 1, 0, 0, 2], 2),
  );
  expect(meshFromGeometry(geometry).boundingBox).toEqual({ min: [0, 0, 0], max: [1, 2, 0] });
});

const ply = [
  'ply',
  'format ascii 1.0',
  'element vertex 3',
  ...['x', 'y', 'z'].map((axis) => `property float ${axis}`),
  'element face 1',
  'property list uchar int vertex_indices',
  'end_header',
  '0 0 1',
  '2 0 1',
  '0 2 1',
  '3 0 1 2',
  '',
];
const stl = [
  'solid one',
  'facet normal 0 0 1',
  'outer loop',
  'vertex 0 0 1',
  'vertex 2 0 1',
  'vertex 0 2 1',
  'endloop',
  'endfacet',
  'endsolid one',
];

test.for([
  ['OBJ', () => new OBJLoader().parse('v 0 0 1\r\nv 2 0 1\r\nv 0 2 1\r\nf 1 2 3')],
  ['STL', () => meshOf(new STLLoader().parse(stl.join('\n')))],
  ['PLY', () => meshOf(new PLYLoader().parse(ply.join('\n')))],
])("%s comes in through three's loader", async ([, load]) => {
  const world = await createWorld({ backend: 'cpu' });
  addObject(world, load());
  expect(castDown(world, 0.5, 0.5)).toMatchObject({
    triangle: 0,
    point: [0.5, 0.5, expect.closeTo(1, 9)],
    backFace: false,
  });
});
