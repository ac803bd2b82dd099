import { Document } from '@gltf-transform/core';
import { buildMesh, createWorld } from 'octohit';
import { addDocument } from 'octohit/gltf';
import { addObject, raycast } from 'octohit/three';
import * as THREE from 'three';
import { mergeGeometries } from 'three/addons/utils/BufferGeometryUtils.js';
import { describe, expect, onTestFinished, test, vi } from 'vitest';
import { Random } from '../../support/random.js';
import { box } from '../../support/shapes.js';
import { expectPicksAgree, expectSameHits } from './same-hits.js';

const newWorld = () => createWorld({ backend: 'cpu' });
const bind = async (root: THREE.Object3D, options?) => addObject(await newWorld(), root, options);
const [front, back, double] = [THREE.FrontSide, THREE.BackSide, THREE.DoubleSide].map(
  (side) => new THREE.MeshBasicMaterial({ side }),
);
const down = (x = 0.1, y = 0.2, near?: number, far?: number) =>
  new THREE.Raycaster(new THREE.Vector3(x, y, 5), new THREE.Vector3(0, 0, -1), near, far);
const plane = (z = 0, material = double) => new THREE.Mesh(new THREE.PlaneGeometry(2, 2), material).translateZ(z);
const distances = (hits: THREE.Intersection[]) => hits.map(({ distance }) => distance);

function knot() {
  const geometry = new THREE.TorusKnotGeometry(1, 0.4, 24, 6);
  const uv1 = geometry.attributes.uv.clone();
  uv1.array.reverse();
  return geometry.setAttribute('uv1', uv1);
}

/** Turned, stretched, sheared and, half the time, mirrored. */
function anyMatrix(random: Random) {
  const rotation = new THREE.Quaternion().setFromEuler(new THREE.Euler(...random.point(3)));
  const scale = new THREE.Vector3(random.pick([1, -1]), random.between(0.5, 1.5), 1);
  return new THREE.Matrix4()
    .compose(new THREE.Vector3(...random.point(2)), rotation, scale)
    .multiply(new THREE.Matrix4().makeShear(random.between(-0.5, 0.5), 0, 0, 0, 0.3, 0));
}

/** three culls by spheres, which it scales by too little under a shear. */
function sceneOf(...objects: THREE.Mesh[]) {
  const random = new Random(3);
  for (const object of objects) {
    object.matrixAutoUpdate = false;
    object.matrix.copy(anyMatrix(random));
    object.geometry.boundingSphere = new THREE.Sphere(new THREE.Vector3(), 1e3);
    if ('boundingSphere' in object) object.boundingSphere = object.geometry.boundingSphere;
  }
  return new THREE.Scene().add(new THREE.Group().rotateX(0.3).add(...objects));
}

const withEachSide = (geometry: THREE.BufferGeometry) =>
  [front, back, double, front, back].map((material) => new THREE.Mesh(geometry, material));

function grouped(geometry: THREE.BufferGeometry, ...groups: [start: number, count: number, material: number][]) {
  for (const group of groups) geometry.addGroup(...group);
  return [0, 1, 2].map(() => new THREE.Mesh(geometry, [front, back, double]));
}

function ranged(geometry: THREE.BufferGeometry, start: number, count: number) {
  geometry.setDrawRange(start, count);
  return geometry;
}

function interleaved() {
  const { attributes, index } = knot();
  const rows = Array.from({ length: attributes.uv.count }, (_, i) =>
    ['uv', 'position', 'normal'].flatMap((name) => {
      const { array, itemSize } = attributes[name];
      return [...array.subarray(itemSize * i, itemSize * (i + 1))];
    }),
  );
  const buffer = new THREE.InterleavedBuffer(Float32Array.from(rows.flat()), 8);
  return new THREE.BufferGeometry()
    .setIndex(index)
    .setAttribute('uv', new THREE.InterleavedBufferAttribute(buffer, 2, 0))
    .setAttribute('position', new THREE.InterleavedBufferAttribute(buffer, 3, 2))
    .setAttribute('normal', new THREE.InterleavedBufferAttribute(buffer, 3, 5));
}

function instanced(material: THREE.Material) {
  const [mesh, random] = [new THREE.InstancedMesh(knot(), material, 5), new Random(7)];
  for (let i = 0; i < 5; i++) mesh.setMatrixAt(i, anyMatrix(random));
  mesh.count = 4;
  return mesh;
}

function batched(material: THREE.Material, isIndexed: boolean) {
  const [batch, random] = [new THREE.BatchedMesh(8, 4000, 4000, material), new Random(8)];
  const ids = [new THREE.BoxGeometry(2, 1, 1), new THREE.TorusGeometry(1, 0.4, 5, 8)].map((geometry) =>
    // The room that is reserved starts the second geometry off a multiple of three.
    batch.addGeometry(isIndexed ? geometry : geometry.toNonIndexed(), 1000, 1000),
  );
  for (let i = 0; i < 7; i++) batch.setMatrixAt(batch.addInstance(ids[i % 2]), anyMatrix(random));
  batch.getBoundingSphereAt = (_, sphere) => sphere.set(new THREE.Vector3(), 1e3);
  return batch.setVisibleAt(3, false).deleteInstance(2);
}

const SCENES: Record<string, () => THREE.Mesh[]> = {
  'each side, mirrored and sheared': () => withEachSide(knot()),
  'one mesh': () => [new THREE.Mesh(knot(), front)],
  'no index': () => withEachSide(knot().toNonIndexed()),
  'positions alone': () => withEachSide(knot().deleteAttribute('uv').deleteAttribute('uv1').deleteAttribute('normal')),
  'interleaved attributes': () => withEachSide(interleaved()),
  'a draw range': () => withEachSide(ranged(knot(), 150, 450)),
  'a draw range off a multiple of three': () => withEachSide(ranged(knot(), 152, 450)),
  'groups with a gap': () => grouped(knot(), [0, 240, 1], [300, 300, 0], [600, Infinity, 2]),
  'groups that overlap': () => grouped(knot(), [0, 600, 2], [300, 564, 0], [150, 600, 1]),
  'groups in a draw range, with no index': () =>
    grouped(ranged(knot().toNonIndexed(), 90, 600), [0, 300, 2], [302, 300, 0], [603, 300, 1]),
  instances: () => [front, back, double].map(instanced),
  batches: () => [batched(front, true), batched(back, false), batched(double, true)],
};

describe("it gives the Raycaster's hits", () => {
  test.each(Object.keys(SCENES))('%s', async (name) => {
    const scene = sceneOf(...SCENES[name]());
    expectPicksAgree(await bind(scene), scene);
  });

  test('without WebAssembly', async () => {
    vi.resetModules();
    vi.stubGlobal('WebAssembly', undefined);
    vi.spyOn(console, 'warn').mockImplementation(() => {});
    onTestFinished(() => void (vi.unstubAllGlobals(), vi.restoreAllMocks()));
    const [core, adapter, helper] = [
      await import('octohit'),
      await import('octohit/three'),
      await import('./same-hits.js'),
    ];
    const scene = sceneOf(...withEachSide(knot()));
    helper.expectPicksAgree(adapter.addObject(await core.createWorld({ backend: 'cpu' }), scene), scene);
  });

  test("by three's layers, which a parent does not pass on", async () => {
    const meshes = withEachSide(knot());
    meshes.forEach((mesh, i) => (mesh.layers.mask = [1, 2, 3, 1 << 31, 0][i]));
    const scene = sceneOf(...meshes);
    const binding = await bind(scene);
    for (const layers of [1, 2, 2 ** 31]) expectPicksAgree(binding, scene, { layers, count: 100 });
  });

  test('with includeHidden, for hidden objects but not for the hidden instances of a batch', async () => {
    const meshes = [new THREE.Mesh(knot(), double), batched(double, true)];
    const scene = sceneOf(...meshes);
    scene.children[0].visible = false;
    expectPicksAgree(await bind(scene, { includeHidden: true }), scene);
    const hidden = plane();
    hidden.visible = false;
    expect(raycast(await bind(hidden), down())).toEqual([]);
  });

  test("among other bindings and bodies, whatever the bodies' layers, margins and motion", async () => {
    const world = await newWorld();
    world.addBody(buildMesh(box(2)), { castMargin: 1 });
    world.addBody(buildMesh(box(1)), { layers: 0 });
    const scenes = [0, 1, 2, 3].map((i) => sceneOf(...withEachSide(knot())).rotateY(i));
    const options = [{}, { castMargin: 0.5, layers: 4 }, { layers: 0 }, {}];
    const bindings = scenes.map((scene, i) => addObject(world, scene, options[i]));
    const expectAllAgree = () => scenes.forEach((scene, i) => expectPicksAgree(bindings[i], scene, { count: 50 }));
    expectAllAgree();
    world.updateBody(bindings[3].bodies[2], { layers: 0 });
    scenes.forEach((scene, i) => (scene.translateX(1), bindings[i].sync({ moving: true })));
    expectAllAgree();
  });

  test('from far away, and beside a body that is', async () => {
    const scene = new THREE.Group().add(plane(), plane(-1).translateX(1e12));
    const [binding, raycaster] = [await bind(scene), down()];
    expect(expectSameHits(binding, scene, raycaster)).toBe(1);
    raycaster.ray.origin.z = 1e9;
    expect(distances(raycast(binding, raycaster))).toEqual([1e9]);
  });

  test('at just near and far, from a surface, and in none of an empty range', async () => {
    const scene = new THREE.Group().add(plane(5), plane(2), plane(0), plane(-2));
    const binding = await bind(scene);
    const between = (near: number, far: number) => distances(raycast(binding, down(0.1, 0.2, near, far)));
    expect(between(0, Infinity)).toEqual([0, 3, 5, 7]);
    expect(between(3, 5)).toEqual([3, 5]);
    expect(between(3 + 1e-12, 7 - 1e-12)).toEqual([5]);
    expect(between(-Infinity, 0)).toEqual([0]);
    expect([between(6, 4), between(-2, -1), between(Infinity, Infinity)]).toEqual([[], [], []]);
  });

  test("for a direction of any length, and none in a triangle's plane", async () => {
    const [mesh, raycaster] = [plane(), down()];
    const binding = await bind(mesh);
    raycaster.ray.direction.z = -3;
    expect(distances(raycast(binding, raycaster))).toEqual([5]);
    raycaster.set(new THREE.Vector3(-3, 0.2, 0), new THREE.Vector3(1, 0, 0));
    expect(expectSameHits(binding, mesh, raycaster)).toBe(0);
  });
});

describe('posed meshes', () => {
  function character(material: THREE.Material, bindMode: THREE.BindMode) {
    const geometry = new THREE.CapsuleGeometry(0.7, 2, 3, 8, 4).translate(0, 1, 0);
    const { position, normal, uv } = geometry.attributes;
    const shares = Array.from({ length: position.count }, (_, i) => THREE.MathUtils.clamp(position.getY(i) / 2, 0, 1));
    const perVertex = (values) => new THREE.Float32BufferAttribute(shares.flatMap(values), 4);
    geometry.attributes.skinIndex = perVertex(() => [0, 1, 0, 0]);
    geometry.attributes.skinWeight = perVertex((share) => [1 - share, share, 0, 0]);
    const turn = new THREE.Matrix4().makeRotationY(0.7).scale(new THREE.Vector3(1.5, 1, 1));
    geometry.morphAttributes = {
      position: [position.clone().applyMatrix4(turn)],
      normal: [normal.clone().transformDirection(turn)],
      uv: [new THREE.BufferAttribute(uv.array.toReversed(), 2)],
    };
    const bones = [new THREE.Bone(), new THREE.Bone().translateY(1)];
    const [skinned, morphed] = [new THREE.SkinnedMesh(geometry, material), new THREE.Mesh(geometry, material)];
    const rig = new THREE.Group().add(skinned.rotateY(0.5), bones[0].add(bones[1]), morphed.translateX(2));
    rig.updateMatrixWorld();
    skinned.bind(new THREE.Skeleton(bones));
    skinned.bindMode = bindMode;
    // Or three would go by its bounds in an earlier pose.
    skinned.boundingSphere = geometry.boundingSphere = new THREE.Sphere(new THREE.Vector3(), 1e3);
    return { rig, bones, meshes: [skinned, morphed] };
  }

  test.each([
    [false, 'attached'],
    [false, 'detached'],
    [true, 'attached'],
    [true, 'detached'],
  ])('animate: %s, bind mode %s', async (animate, bindMode) => {
    const characters = [front, back, double].map((material) => character(material, bindMode));
    const scene = new THREE.Scene().add(...characters.map(({ rig }) => rig));
    const [binding, random] = [await bind(scene, { animate }), new Random(2)];
    const expectAgreement = () => expectPicksAgree(binding, scene, { count: 60, tolerance: 1e-6 });
    for (const weight of [0, 0.6]) {
      for (const { rig, bones, meshes } of characters) {
        rig.position.set(...random.point(1));
        bones[1].rotation.set(...random.point(0.6));
        for (const mesh of meshes) mesh.morphTargetInfluences = [weight];
      }
      binding.sync({ reshape: !animate });
      expectAgreement();
      // The root bone alone turns and mirrors the body against its mesh, with no new shape.
      for (const { bones } of characters) bones[0].rotateZ(0.8).scale.x *= -1;
      binding.sync();
      expectAgreement();
    }
  });

  test('instances with morph weights are hit as they are drawn', async () => {
    const geometry = new THREE.PlaneGeometry(2, 2);
    const { position, uv } = geometry.attributes;
    geometry.morphAttributes = {
      position: [position.clone().applyMatrix4(new THREE.Matrix4().makeTranslation(0, 0, 2))],
      uv: [new THREE.BufferAttribute(new Float32Array(uv.array.length), 2)],
    };
    const [mesh, model] = [new THREE.InstancedMesh(geometry, front, 2), new THREE.Mesh(geometry)];
    [0, 0.5].forEach((weight, i) => mesh.setMorphAt(i, Object.assign(model, { morphTargetInfluences: [weight] })));
    const hits = raycast(await bind(mesh), down(0.5, 0));
    expect(hits.map(({ instanceId, distance, uv }) => [instanceId, distance, uv.x])).toEqual([
      [1, 4, expect.closeTo(0.375)],
      [0, 5, expect.closeTo(0.75)],
    ]);
  });
});

describe('edges and coincident surfaces', () => {
  const grid = (cells: number) => new THREE.PlaneGeometry(2, 2, cells, cells);
  const countAt = async (root, x: number, y: number) => raycast(await bind(root), down(x, y)).length;
  const merged = (...geometries) => new THREE.Mesh(mergeGeometries(geometries), double);

  test.each([
    ['an index', grid(4)],
    ['no index', grid(4).toNonIndexed()],
  ])('every edge and vertex of a grid with %s gives one of the hits that three does', async (_, geometry) => {
    const mesh = new THREE.Mesh(geometry, double);
    const binding = await bind(mesh);
    for (let i = 0; i < 81; i++) {
      const raycaster = down((i % 9) / 4 - 1, Math.floor(i / 9) / 4 - 1);
      const lowest = Math.min(...raycaster.intersectObject(mesh).map(({ faceIndex }) => faceIndex));
      for (const firstOnly of [false, true]) {
        expect(raycast(binding, raycaster, { firstOnly }).map(({ faceIndex }) => faceIndex)).toEqual([lowest]);
      }
    }
  });

  test('a ray at a vertex of a convex solid goes in once and out once', async () => {
    const mesh = new THREE.Mesh(new THREE.IcosahedronGeometry(1, 2), double);
    const binding = await bind(mesh);
    const { position } = mesh.geometry.attributes;
    for (let i = 0; i < position.count; i += 5) {
      const vertex = new THREE.Vector3().fromBufferAttribute(position, i);
      for (const away of [1, 4]) {
        const raycaster = new THREE.Raycaster(vertex.clone().multiplyScalar(away), vertex.clone().negate().normalize());
        expect(distances(raycast(binding, raycaster))).toEqual([expect.closeTo(away - 1), expect.closeTo(away + 1)]);
      }
    }
  });

  test('a ridge and an edge that the ray only touches give one hit', async () => {
    const fold = (x: number, z: number) => {
      const points = [0, -1, 0, 0, 1, 0, 1, 0, -1, 0, 1, 0, 0, -1, 0, x, 0, z];
      const geometry = new THREE.BufferGeometry().setAttribute('position', new THREE.Float32BufferAttribute(points, 3));
      return new THREE.Mesh(geometry, double);
    };
    expect([await countAt(fold(-1, -1), 0, 0.2), await countAt(fold(1, 1), 0, 0.2)]).toEqual([1, 1]);
  });

  test('an edge between two materials is hit if either shows that side', async () => {
    for (const materials of [
      [front, back],
      [back, front],
    ]) {
      const mesh = new THREE.Mesh(grid(1), materials);
      [0, 1].forEach((i) => mesh.geometry.addGroup(3 * i, 3, i));
      expect(expectSameHits(await bind(mesh), mesh, down(0, 0))).toBe(1);
    }
  });

  test('coincident surfaces stay apart, in one mesh or in two, wherever the ray meets them', async () => {
    const pairs = [
      merged(grid(2), grid(2)),
      merged(grid(2), grid(2).rotateY(Math.PI).scale(1, 1, 0)),
      merged(grid(4), grid(1)),
      new THREE.Group().add(plane(), plane()),
    ];
    for (const root of pairs) {
      for (const [x, y] of [
        [0.1, 0.2],
        [0, 0],
        [0.5, 0.5],
        [0.5, 0],
        [1, 1],
      ]) {
        expect(await countAt(root, x, y), `pair ${pairs.indexOf(root)} at ${x}, ${y}`).toBe(2);
      }
    }
  });

  test('equal distances come in the order of the scene', async () => {
    const scene = new THREE.Group().add(plane(), plane());
    const binding = await bind(scene);
    scene.add(plane()).children.reverse();
    binding.sync();
    const ids = (hits) => hits.map(({ object }) => object.id);
    expect(ids(raycast(binding, down()))).toEqual(ids(down().intersectObject(scene)));
    expect(ids(raycast(binding, down(), { firstOnly: true }))).toEqual([scene.children[0].id]);
  });
});

describe('between syncs', () => {
  test('places are those of the last sync, and sides and layers the current ones', async () => {
    const mesh = plane();
    const binding = await bind(mesh);
    mesh.translateZ(1).updateMatrixWorld();
    expect(distances(raycast(binding, down()))).toEqual([5]);
    binding.sync();
    expect(distances(raycast(binding, down()))).toEqual([4]);
    mesh.material = back;
    expect(raycast(binding, down())).toEqual([]);
    mesh.material = front;
    mesh.layers.set(1);
    expect(raycast(binding, down())).toEqual([]);
  });

  test('what has gone is not hit', async () => {
    const [mesh, batch] = [plane(), new THREE.BatchedMesh(1, 4, 6, double)];
    batch.addInstance(batch.addGeometry(mesh.geometry));
    const binding = await bind(new THREE.Group().add(mesh, batch, plane(1)));
    batch.deleteInstance(0);
    mesh.geometry = new THREE.BufferGeometry();
    expect(distances(raycast(binding, down()))).toEqual([4]);
    binding.remove();
    expect(raycast(binding, down())).toEqual([]);
  });
});

test('another copy of three gets its own vectors, also from a subclass that has switched off raycast', async () => {
  const other = await import('three/src/Three.js');
  expect(other.Vector2).not.toBe(THREE.Vector2);
  class Deaf extends other.Mesh {
    raycast() {}
  }
  const [hit] = raycast(await bind(new Deaf(new other.PlaneGeometry(2, 2))), down());
  expect(hit.uv).toStrictEqual(new other.Vector2(expect.closeTo(0.55), expect.closeTo(0.6)));
  expect(hit.point).toStrictEqual(new other.Vector3(0.1, 0.2, 0));
});

test('bad input is named', async () => {
  const world = await newWorld();
  const binding = addObject(world, plane());
  const changed = (change) => () => {
    const raycaster = down();
    change(raycaster);
    raycast(binding, raycaster);
  };
  for (const wrong of [undefined, plane(), addDocument(world, new Document())]) {
    expect(() => raycast(wrong, down())).toThrow(/^binding is .*, but must come from addObject/);
  }
  expect(() => raycast(binding, undefined)).toThrow('raycaster is undefined');
  expect(() => raycast(binding, down().ray)).toThrow('raycaster has no ray');
  expect(() => raycast(binding, down(), true)).toThrow('options is true');
  expect(() => raycast(binding, down(), { firstOnly: 1 })).toThrow('firstOnly is 1');
  expect(changed(({ ray }) => (ray.origin.y = NaN))).toThrow('raycaster.ray.origin.y is NaN');
  expect(changed(({ ray }) => (ray.direction.x = Infinity))).toThrow('raycaster.ray.direction.x is Infinity');
  expect(changed(({ ray }) => (ray.direction.z = 0))).toThrow('the length of raycaster.ray.direction is 0');
  expect(changed((raycaster) => (raycaster.near = NaN))).toThrow('raycaster.near is NaN');
  expect(changed((raycaster) => (raycaster.far = '9'))).toThrow('raycaster.far is "9"');
  world.destroy();
  expect(() => raycast(binding, down())).toThrow('the world has been destroyed');
});
