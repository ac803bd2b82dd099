// Scenes on Babylon's NullEngine, and its own picking as the reference.
import { Bone } from '@babylonjs/core/Bones/bone.js';
import { Skeleton } from '@babylonjs/core/Bones/skeleton.js';
import { Ray } from '@babylonjs/core/Culling/ray.js';
import { NullEngine } from '@babylonjs/core/Engines/nullEngine.js';
import { StandardMaterial } from '@babylonjs/core/Materials/standardMaterial.js';
import { Matrix, Vector3 } from '@babylonjs/core/Maths/math.vector.js';
import { CreateCylinder } from '@babylonjs/core/Meshes/Builders/cylinderBuilder.js';
import '@babylonjs/core/Meshes/instancedMesh.js';
import type { Mesh } from '@babylonjs/core/Meshes/mesh.js';
import '@babylonjs/core/Meshes/thinInstanceMesh.js';
import { Logger } from '@babylonjs/core/Misc/logger.js';
import { MorphTarget } from '@babylonjs/core/Morph/morphTarget.js';
import { MorphTargetManager } from '@babylonjs/core/Morph/morphTargetManager.js';
import { Scene } from '@babylonjs/core/scene.js';
import { createWorld } from 'octohit';
import { expect } from 'vitest';
import { Random } from '../../support/random.js';

Logger.LogLevels = Logger.ErrorLogLevel;

export async function setUp(useRightHandedSystem = false) {
  const engine = new NullEngine();
  engine.getCaps().instancedArrays = true;
  const scene = new Scene(engine);
  scene.useRightHandedSystem = useRightHandedSystem;
  // Without one, Babylon picks a mesh by its box.
  scene.defaultMaterial = new StandardMaterial('default', scene);
  return { scene, world: await createWorld({ backend: 'cpu' }) };
}

/** A tube along y from 0 to 3, on a chain of six bones, of which `influences` move each vertex. It can bulge. */
export function character(scene: Scene, influences = 4) {
  const mesh = CreateCylinder('tube', { height: 3, subdivisions: 6, tessellation: 8 }, scene);
  mesh.bakeTransformIntoVertices(Matrix.Translation(0, 1.5, 0));
  const positions = mesh.getVerticesData('position');
  const skeleton = (mesh.skeleton = new Skeleton('rig', 'rig', scene));
  for (let i = 0; i < 6; i++) new Bone(`${i}`, skeleton, skeleton.bones[i - 1], Matrix.Translation(0, 0.5, 0));
  const rows = Array.from({ length: positions.length / 3 }, (_, vertex) => {
    const gap = (bone: number) => Math.abs(bone / 2 - positions[3 * vertex + 1]);
    const bones = [0, 1, 2, 3, 4, 5].sort((a, b) => gap(a) - gap(b)).slice(0, influences);
    const total = bones.reduce((sum, bone) => sum + 1 / (1 + gap(bone)), 0);
    return Array.from({ length: 8 }, (_, i) => (i < influences ? [bones[i], 1 / (1 + gap(bones[i])) / total] : [0, 0]));
  });
  ['matricesIndices', 'matricesWeights', 'matricesIndicesExtra', 'matricesWeightsExtra'].forEach((kind, i) => {
    const data = rows.flatMap((row) => row.slice(4 * (i >> 1), 4 * (i >> 1) + 4).map((pair) => pair[i % 2]));
    mesh.setVerticesData(kind, data, false, 4);
  });
  mesh.numBoneInfluencers = influences;
  const bulge = new MorphTarget('bulge', 0, scene);
  bulge.setPositions(Array.from(positions, (value, i) => (i % 3 === 0 ? 2 * value + 0.2 : value)));
  mesh.morphTargetManager = new MorphTargetManager(scene);
  mesh.morphTargetManager.addTarget(bulge);
  const bend = (angle: number) => skeleton.bones.forEach((bone) => (bone.rotation = new Vector3(angle / 3, 0, angle)));
  return { mesh, skeleton, bulge, bend };
}

/**
 * Casts seeded segments through a cube round the origin, and expects what `pickWithRay` finds. Call it after `sync`,
 * since it brings Babylon's matrices up to date.
 */
export function expectPicksAgree(world, binding, scene: Scene, { size = 3, weights = true } = {}) {
  for (const skeleton of scene.skeletons) skeleton.prepare(true);
  for (const mesh of scene.meshes as Mesh[]) {
    mesh.computeWorldMatrix(true);
    // Picking sees a pose only after this.
    mesh.refreshBoundingInfo({ applySkeleton: true, applyMorph: true });
    if (!mesh.hasThinInstances) continue;
    mesh.thinInstanceEnablePicking = true;
    mesh.thinInstanceRefreshBoundingInfo(true, true, true);
  }
  const random = new Random(5);
  const hits = [];
  for (let i = 0; i < 400; i++) {
    const direction = new Vector3(...random.direction());
    const start = new Vector3(...random.pointInBox([-size, -size, -size], [size, size, size]));
    start.subtractInPlace(direction.scale(20));
    const ray = new Ray(start, direction, 40);
    // By default it also takes a near miss.
    ray.epsilon = 0;
    const theirs = scene.pickWithRay(ray);
    const ours = world.castSegment(start.asArray(), start.add(direction.scale(40)).asArray());
    expect(ours !== null, `cast ${i}`).toBe(theirs.hit);
    if (!ours) continue;
    const { object, instance = -1 } = binding.sourceOf(ours.body);
    expect([object.name, instance, ours.triangle]).toEqual([
      theirs.pickedMesh.name,
      theirs.thinInstanceIndex,
      theirs.faceId,
    ]);
    expect(40 * ours.fraction).toBeCloseTo(theirs.distance, 3);
    if (weights) expect(ours.barycentric.slice(0, 2)).toEqual([theirs.bu, theirs.bv].map((w) => expect.closeTo(w, 3)));
    hits.push(ours);
  }
  expect(hits.length, 'casts that hit').toBeGreaterThan(10);
  return hits;
}
