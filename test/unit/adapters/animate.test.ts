// With `animate`, a plain sync follows what the scene library draws, and bodies stay what they are.
import { createWorld } from 'octohit';
import { addDocument } from 'octohit/gltf';
import { addObject } from 'octohit/three';
import * as THREE from 'three';
import { clone } from 'three/addons/utils/SkeletonUtils.js';
import { describe, expect, test, vi } from 'vitest';
import { Random } from '../../support/random.js';
import { gltfRig, threeRig } from '../../support/rigs.js';
import { castDown, expectCastsAgree, meshCountOf, sameInThree } from './raycaster.js';

const material = new THREE.MeshBasicMaterial({ side: THREE.DoubleSide });
const newWorld = () => createWorld({ backend: 'cpu' });
const heightAt = (world, x: number, y: number, options?) => castDown(world, x, y, options)?.point[2];

/** A bent tube of four bones, with a bulge and a twist as morph targets, bound away from the origin. */
function character(bindMode: THREE.BindMode, isRelative: boolean) {
  const geometry = new THREE.CapsuleGeometry(0.5, 3, 3, 8, 9).translate(0, 1.5, 0);
  const { position } = geometry.attributes;
  const along = Array.from({ length: position.count }, (_, i) => THREE.MathUtils.clamp(position.getY(i), 0, 2.99));
  const perVertex = (values: (at: number) => number[]) => new THREE.Float32BufferAttribute(along.flatMap(values), 4);
  geometry.setAttribute(
    'skinIndex',
    perVertex((at) => [Math.floor(at), 0, Math.floor(at) + 1, 0]),
  );
  geometry.setAttribute(
    'skinWeight',
    perVertex((at) => [1 - (at % 1), 0, at % 1, 0]),
  );
  geometry.morphTargetsRelative = isRelative;
  geometry.morphAttributes.position = [
    new THREE.Matrix4().makeScale(1.8, 1, 1),
    new THREE.Matrix4().makeRotationY(1),
  ].map((matrix) => {
    const target = position.clone().applyMatrix4(matrix);
    if (isRelative) target.array.forEach((value, i) => (target.array[i] = value - position.array[i]));
    return target;
  });
  const bones = [0, 1, 1, 1].map((y) => new THREE.Bone().translateY(y));
  bones.slice(1).forEach((bone, i) => bones[i].add(bone));
  const mesh = new THREE.SkinnedMesh(geometry, material).translateX(0.2).rotateY(0.5);
  const rig = new THREE.Group().add(mesh, bones[0]).translateZ(1);
  rig.updateMatrixWorld();
  mesh.bind(new THREE.Skeleton(bones));
  mesh.bindMode = bindMode;
  return rig;
}

function animate(rig: THREE.Object3D, random: Random, morphs: boolean) {
  rig.position.set(...random.point(1));
  rig.scale.set(random.pick([1, -1]), random.between(0.8, 1.2), 1);
  rig.traverse((object) => {
    if (object !== rig) object.rotation.set(...random.point(0.5));
    if (!object.isSkinnedMesh) return;
    object.morphTargetInfluences = [0, 1].map(() => (morphs ? random.between(-0.2, 1) : 0));
    // Or three would go by its bounds in an earlier pose.
    object.boundingSphere = new THREE.Sphere(new THREE.Vector3(), 1e3);
  });
}

describe('three.js', () => {
  test.each([
    ['attached', true],
    ['attached', false],
    ['detached', true],
  ])('characters agree with the Raycaster: bind mode %s, relative morphs %s', async (bindMode, isRelative) => {
    const [world, random, first] = [await newWorld(), new Random(1), character(bindMode, isRelative)];
    const scene = new THREE.Scene().add(first, clone(first), clone(first));
    const binding = addObject(world, scene, { animate: true });
    const { bodies } = binding;
    const mesh = binding.sourceOf(bodies[0]).mesh;
    for (const morphs of [false, true, true, false]) {
      for (const rig of scene.children) animate(rig, random, morphs);
      binding.sync();
      expectCastsAgree(world, scene, { min: [-2, -1, -2], max: [2, 4, 2] }, sameInThree(binding), 100);
    }
    expect(binding.bodies).toEqual(bodies);
    expect([meshCountOf(binding), binding.sourceOf(bodies[2]).mesh === mesh]).toEqual([1, true]);
  });

  test('a skin alone goes to the world as joints, and only when they have changed', async () => {
    const [world, { scene, knee }] = [await newWorld(), threeRig()];
    const binding = addObject(world, scene, { animate: true });
    const [setJoints, setVertices] = ['setJoints', 'setVertices'].map((name) => vi.spyOn(world, name));
    binding.sync();
    knee.position.z = 3;
    binding.sync();
    binding.sync();
    expect([setJoints.mock.calls.length, setVertices.mock.calls.length]).toEqual([1, 0]);
    expect([heightAt(world, 0, 0.5), heightAt(world, 4, 0.5)]).toEqual([0, 3].map((z) => expect.closeTo(z, 6)));
  });

  test('bones outside the root are followed, and a limb that is scaled to nothing is not there', async () => {
    const [world, { mesh, knee }] = [await newWorld(), threeRig()];
    const binding = addObject(world, mesh, { animate: true });
    knee.position.z = 3;
    binding.sync();
    expect(heightAt(world, 4, 0.5)).toBeCloseTo(3, 6);
    knee.scale.setScalar(0);
    binding.sync();
    expect(castDown(world, 4, 7, { radius: 2 })).toBeNull();
    expect(heightAt(world, 0, 0.5)).toBeCloseTo(0, 6);
  });

  test('edited, replaced and cut geometry keeps its body, its options and its motion', async () => {
    const world = await newWorld();
    const cloth = new THREE.Mesh(new THREE.PlaneGeometry(2, 2, 2, 2), material);
    const binding = addObject(world, cloth, { animate: true });
    const [body] = binding.bodies;
    const { mesh } = binding.sourceOf(body);
    world.updateBody(body, { layers: 4 });
    const { geometry } = cloth;
    geometry.translate(0, 0, 1);
    binding.sync();
    expect(heightAt(world, 0.5, 0.2)).toBeCloseTo(1, 9);
    geometry.setAttribute('position', geometry.attributes.position.clone()).translate(0, 0, -1);
    binding.sync();
    expect([heightAt(world, 0.5, 0.2), binding.sourceOf(body).mesh === mesh]).toEqual([expect.closeTo(0, 9), true]);

    geometry.translate(0, 0, 2).setDrawRange(0, 12);
    cloth.position.x = 100;
    binding.sync({ moving: true });
    expect(binding.bodies).toEqual([body]);
    expect(binding.sourceOf(body).mesh.triangleCount).toBe(4);
    const waiting = world.castSegment([50, 0.5, 2.1], [50, 0.5, 2.1], { radius: 0.1001, moving: true, mask: 4 });
    expect(waiting.fraction).toBeCloseTo(0.49, 3);
  });

  test('instances follow their own morph weights', async () => {
    const world = await newWorld();
    const geometry = new THREE.PlaneGeometry(2, 2);
    geometry.morphAttributes.position = [geometry.clone().translate(0, 0, 4).attributes.position];
    const instances = new THREE.InstancedMesh(geometry, material, 2);
    const weights = new THREE.Mesh(geometry);
    instances.setMatrixAt(1, new THREE.Matrix4().makeTranslation(5, 0, 0));
    const binding = addObject(world, instances, { animate: true });
    const { bodies } = binding;
    for (const shares of [
      [0.25, 1],
      [0, 0.5],
    ]) {
      shares.forEach((share, i) => instances.setMorphAt(i, Object.assign(weights, { morphTargetInfluences: [share] })));
      binding.sync();
      expect([0, 5].map((x) => heightAt(world, x, 0.5))).toEqual(shares.map((share) => expect.closeTo(4 * share, 9)));
    }
    expect(binding.bodies).toEqual(bodies);
  });

  test('bad data is named, and changes nothing', async () => {
    const [world, { scene, mesh, knee, rig }] = [await newWorld(), threeRig()];
    mesh.name = 'hero';
    const binding = addObject(world, scene, { animate: true });
    rig.position.z = 5;
    knee.position.z = NaN;
    expect(() => binding.sync()).toThrow('SkinnedMesh "hero": the matrix of joint 0 holds NaN');
    knee.position.z = 0;
    mesh.geometry.attributes.position.setX(7, NaN).needsUpdate = true;
    expect(() => binding.sync()).toThrow('SkinnedMesh "hero": vertex 7 holds NaN');
    mesh.geometry.attributes.position.setX(7, 5);
    mesh.geometry.attributes.skinIndex.setX(3, 2).needsUpdate = true;
    expect(() => binding.sync()).toThrow('vertex 3 names joint 2, but there are only 2');
    expect(heightAt(world, 4, 0.5)).toBeCloseTo(0, 6);
    expect(() => addObject(world, scene, { animate: 1 })).toThrow(/^animate is 1/);
  });
});

describe('glTF', () => {
  test('joints, morph weights and edited accessors are followed together', async () => {
    const [world, { document, node, hip, knee }] = [await newWorld(), gltfRig()];
    const [primitive] = node.getMesh().listPrimitives();
    const positions = primitive.getAttribute('POSITION');
    const shifts = positions.clone().setArray(positions.getArray().map((_, i) => +(i % 3 === 2)));
    primitive.addTarget(document.createPrimitiveTarget().setAttribute('POSITION', shifts));
    const binding = addDocument(world, document, { animate: true });
    const { bodies } = binding;
    const expectHeights = (...heights: number[]) => {
      binding.sync();
      expect([0, 4].map((x) => heightAt(world, x, 0.5))).toEqual(heights.map((z) => expect.closeTo(z, 6)));
    };
    knee.setTranslation([4, 0, 3]);
    expectHeights(0, 3);
    node.setWeights([0.5]);
    knee.setScale([1, 1, 4]);
    expectHeights(0.5, 5);
    positions.getArray().forEach((_, i, array) => (array[i] += +(i % 3 === 2)));
    hip.setTranslation([0, 7, -1]);
    node.setScale([0, 0, 0]);
    expectHeights(0.5, 8);
    node.setWeights([0]);
    expectHeights(0, 6);
    expect(binding.bodies).toEqual(bodies);
  });

  test('eight joints a vertex count, and a primitive without any stays with its node', async () => {
    const [world, { document, node, knee }] = [await newWorld(), gltfRig()];
    const [primitive] = node.getMesh().listPrimitives();
    const positions = primitive.getAttribute('POSITION');
    const filled = (semantic: string, value: number) => {
      const accessor = primitive.getAttribute(semantic);
      return accessor.clone().setArray(accessor.getArray().map(() => value));
    };
    primitive.setAttribute('JOINTS_1', filled('JOINTS_0', 0)).setAttribute('WEIGHTS_1', filled('WEIGHTS_0', 0.75));
    const beside = positions.clone().setArray(positions.getArray().map((value, i) => value + (i % 3 === 1 ? 20 : 0)));
    node.getMesh().addPrimitive(document.createPrimitive().setAttribute('POSITION', beside));
    const binding = addDocument(world, document, { animate: true });
    knee.setTranslation([4, 0, 4]);
    node.setTranslation([0, 0, -2]);
    binding.sync();
    const heights = [heightAt(world, 0, 0.5), heightAt(world, 4, 0.5), heightAt(world, 0, 20.5)];
    expect(heights).toEqual([3, 4, -2].map((z) => expect.closeTo(z, 6)));
  });
});
