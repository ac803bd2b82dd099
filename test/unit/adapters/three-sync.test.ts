import { createWorld } from 'octohit';
import { addObject, meshFromGeometry } from 'octohit/three';
import * as THREE from 'three';
import { beforeEach, describe, expect, test } from 'vitest';
import { castDown, meshCountOf } from './raycaster.js';

let world;
beforeEach(async () => {
  world = await createWorld({ backend: 'cpu' });
});

const cube = (x = 0, geometry = new THREE.BoxGeometry()) => new THREE.Mesh(geometry).translateX(x);
const hitsAt = (...places: number[]) => places.map((x) => castDown(world, x, 0.1) !== null);
const topAt = (x: number) => castDown(world, x, 0.1).point[2];

describe('transforms', () => {
  test("sync follows the object and the root's ancestors, and keeps the bodies", () => {
    const object = cube();
    const parent = new THREE.Group().translateX(10).add(object);
    const binding = addObject(world, object);
    const { bodies } = binding;
    parent.position.x = 20;
    object.position.x = 5;
    expect(hitsAt(10, 25)).toEqual([true, false]);
    binding.sync();
    expect(hitsAt(10, 25)).toEqual([false, true]);
    expect(binding.bodies).toBe(bodies);
  });

  test('with moving, a body sweeps from where it was, and rests once it has stopped', () => {
    const object = cube(-10);
    const binding = addObject(world, object);
    const sweptHit = () => world.castSegment([0, 0, 0], [0, 0, 0], { moving: true });
    object.position.x = 10;
    binding.sync({ moving: true });
    expect(sweptHit().fraction).toBeCloseTo(9.5 / 20, 3);
    binding.sync({ moving: true });
    expect(sweptHit()).toBeNull();
    object.position.x = -10;
    binding.sync();
    expect(sweptHit()).toBeNull();
  });

  test('a body that is mirrored between two moving syncs jumps', () => {
    const object = cube(-10);
    const binding = addObject(world, object);
    object.position.x = 10;
    object.scale.x = -1;
    binding.sync({ moving: true });
    expect([0, 10].map((x) => castDown(world, x, 0, { moving: true }) !== null)).toEqual([false, true]);
  });
});

describe('what is hidden is left out until it is shown', () => {
  test.for([
    ['zero scale', (parent) => parent.scale.setScalar(0)],
    ['zero scale on one axis, above a rotation', (parent) => parent.scale.set(1, 0, 1)],
    ['a scale eased almost to zero', (parent) => parent.scale.setScalar(1e-20)],
    ['visible', (parent) => (parent.visible = false)],
  ])('%s', ([, hide]) => {
    const object = cube().rotateX(0.3).rotateY(0.7);
    const parent = new THREE.Group().rotateZ(0.4).add(object);
    const show = () => Object.assign(parent, { visible: true }).scale.setScalar(1);
    hide(parent);
    const binding = addObject(world, new THREE.Scene().add(parent, cube(5)), { layers: 4 });
    expect([binding.bodies.length, ...hitsAt(0, 5)]).toEqual([1, false, true]);

    show();
    binding.sync({ moving: true });
    const { body } = castDown(world, 0, 0, { mask: 4 });
    const { mesh } = binding.sourceOf(body);

    hide(parent);
    binding.sync({ moving: true });
    expect([world.hasBody(body), binding.sourceOf(body), binding.bodies.length]).toEqual([false, undefined, 1]);

    show();
    binding.sync();
    expect(binding.sourceOf(castDown(world, 0, 0).body).mesh).toBe(mesh);
  });

  test('instances scaled to zero, or past count', () => {
    const instanced = new THREE.InstancedMesh(new THREE.BoxGeometry(), undefined, 3);
    const place = (i: number, size: number) =>
      instanced.setMatrixAt(i, new THREE.Matrix4().makeScale(size, size, size).setPosition(2 * i, 0, 0));
    [1, 0, 1].forEach((size, i) => place(i, size));
    const binding = addObject(world, instanced);
    const instances = () => binding.bodies.map((body) => binding.sourceOf(body).instance);
    expect(instances()).toEqual([0, 2]);
    place(1, 1);
    instanced.count = 2;
    binding.sync();
    expect([instances(), hitsAt(0, 2, 4)]).toEqual([
      [0, 1],
      [true, true, false],
    ]);
  });

  test('includeHidden takes collision proxies, and filter leaves out a branch', () => {
    const proxy = Object.assign(cube(0), { visible: false });
    const sky = Object.assign(cube(2).add(cube(2)), { name: 'sky' });
    addObject(world, new THREE.Scene().add(proxy, sky), { includeHidden: true, filter: ({ name }) => name !== 'sky' });
    expect(hitsAt(0, 2, 4)).toEqual([true, false, false]);
  });

  test('the finest level of detail counts, whichever is drawn', () => {
    const lod = new THREE.LOD().addLevel(cube(0, new THREE.BoxGeometry(3, 3, 3)), 50).addLevel(cube(), 0);
    lod.update(new THREE.PerspectiveCamera());
    lod.children.forEach((level) => (level.visible = !level.visible));
    expect(addObject(world, lod).bodies).toHaveLength(1);
    expect(topAt(0)).toBeCloseTo(0.5, 9);
  });
});

describe('changes to the scene', () => {
  test('sync adds and removes children, and follows a swapped geometry', () => {
    const [leaving, staying] = [cube(0), cube(2)];
    const scene = new THREE.Scene().add(leaving, staying);
    const binding = addObject(world, scene);
    scene.remove(leaving).add(cube(4));
    staying.geometry = new THREE.BoxGeometry(1, 1, 6);
    binding.sync();
    expect(hitsAt(0, 2, 4)).toEqual([false, true, true]);
    expect(topAt(2)).toBeCloseTo(3, 9);
  });

  test('sync follows the instances of a batch', () => {
    const batch = new THREE.BatchedMesh(4, 100, 200);
    const [low, tall] = [1, 6].map((depth) => batch.addGeometry(new THREE.BoxGeometry(1, 1, depth)));
    for (const x of [0, 2, 4]) batch.setMatrixAt(batch.addInstance(low), new THREE.Matrix4().setPosition(x, 0, 0));
    const binding = addObject(world, batch);
    batch.deleteInstance(0).setVisibleAt(1, false).setGeometryIdAt(2, tall);
    binding.sync();
    expect(hitsAt(0, 2, 4)).toEqual([false, false, true]);
    expect(topAt(4)).toBeCloseTo(3, 9);
  });

  test('edited vertices are read at reshape, and only their body is replaced', () => {
    const edited = cube(0);
    const binding = addObject(world, new THREE.Scene().add(edited, cube(2)));
    const [before, untouched] = binding.bodies;
    edited.geometry.scale(1, 1, 4);
    binding.sync();
    expect(topAt(0)).toBeCloseTo(0.5, 9);
    binding.sync({ reshape: true });
    expect(topAt(0)).toBeCloseTo(2, 9);
    expect([world.hasBody(before), binding.bodies[1]]).toEqual([false, untouched]);
  });

  test('clones share one mesh, within a call and between calls, until the geometry is edited', () => {
    const model = cube();
    const bindings = [new THREE.Group().add(model.clone(), model.clone()), model].map((root) => addObject(world, root));
    expect(meshCountOf(...bindings)).toBe(1);
    model.geometry.attributes.position.array[0] = 0.75;
    expect(meshCountOf(...bindings, addObject(world, model))).toBe(2);
  });

  test('a body that the caller removes stays removed', () => {
    const scene = new THREE.Scene().add(cube(0), cube(2));
    const binding = addObject(world, scene);
    const [removed, kept] = binding.bodies;
    world.removeBody(removed);
    scene.position.y = 0.2;
    binding.sync();
    expect([binding.bodies, hitsAt(0, 2)]).toEqual([[kept], [false, true]]);
  });

  test('remove takes out only its own bodies, for good', () => {
    const binding = addObject(world, cube(0));
    addObject(world, cube(2));
    binding.remove();
    binding.sync();
    binding.remove();
    expect([binding.bodies, hitsAt(0, 2)]).toEqual([[], [false, true]]);
  });
});

describe('bad input names its place and changes nothing', () => {
  test.for([
    ['Mesh "bad": vertex 1 holds NaN', (bad) => bad.geometry.attributes.position.setY(1, NaN)],
    ['Mesh "bad": an index is 99, but there are only 24 vertices', (bad) => bad.geometry.index.setX(4, 99)],
    [/Mesh "bad": .*world transform is NaN/, (bad) => bad.position.setZ(NaN)],
    [/Mesh "bad": transform\[14\]/, (bad) => bad.position.setZ(1e300)],
  ])('%s', ([message, spoil]) => {
    const [moved, bad] = [cube(0), Object.assign(cube(6), { name: 'bad' })];
    const scene = new THREE.Scene().add(moved);
    const binding = addObject(world, scene);
    spoil(bad);
    moved.position.x = 2;
    scene.add(cube(4), bad);
    expect(() => binding.sync()).toThrow(message);
    expect(() => addObject(world, scene)).toThrow(message);
    expect(hitsAt(0, 2, 4)).toEqual([true, false, false]);
    scene.remove(bad);
    binding.sync();
    expect(hitsAt(0, 2, 4)).toEqual([false, true, true]);
  });

  test('the wrong kind of argument', () => {
    expect(() => addObject(createWorld({ backend: 'cpu' }), cube())).toThrow('await createWorld()');
    expect(() => addObject(world, new THREE.BoxGeometry())).toThrow('root must be an Object3D');
    expect(() => addObject(world, cube(), { castMargin: -1 })).toThrow('castMargin');
    expect(() => meshFromGeometry(cube())).toThrow('geometry must be a BufferGeometry');
    expect(() => meshFromGeometry(new THREE.BufferGeometry())).toThrow('no position attribute');
  });
});
