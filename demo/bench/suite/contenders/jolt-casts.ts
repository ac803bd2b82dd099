// Each cast is written straight into one reused record in Jolt's memory, which spares the bindings' calls and objects.
import type Jolt from 'jolt-physics';
import { halfAxisOf } from '../shapes.js';
import { MISS, type CastJob } from '../types.js';
import { wordOf, type JoltModule, type Owner } from './jolt-module.js';

const WORDS_PER_VECTOR = 4;
/** What Jolt's own records start with: the least float32 above 1. */
const NO_HIT = 1 + 2 ** -23;

export interface Range {
  jolt: JoltModule;
  owner: Owner;
  physics: Jolt.PhysicsSystem;
  job: CastJob;
  /** The results, by cast. Jolt numbers the bodies in the scene's order. */
  body: Int32Array;
  fraction: Float64Array;
}

export type CastOne = (cast: number) => void;

/** Jolt keeps a copy of z in a vector's fourth word. */
export function setVector(heap: Float32Array, word: number, x: number, y: number, z: number): void {
  heap[word] = x;
  heap[word + 1] = y;
  heap[word + 2] = heap[word + 3] = z;
}

function reusedRay({ jolt, owner, job: { start, end } }: Range): { ray: Jolt.RRayCast; aim: CastOne } {
  const ray = owner.own(new jolt.RRayCast());
  const [heap, origin, direction] = [jolt.HEAPF32, wordOf(jolt, ray.mOrigin), wordOf(jolt, ray.mDirection)];
  function aim(cast: number): void {
    const i = 3 * cast;
    setVector(heap, origin, start[i], start[i + 1], start[i + 2]);
    setVector(heap, direction, end[i] - start[i], end[i + 1] - start[i + 1], end[i + 2] - start[i + 2]);
  }
  return { ray, aim };
}

type Filters = [Jolt.BroadPhaseLayerFilter, Jolt.ObjectLayerFilter, Jolt.BodyFilter, Jolt.ShapeFilter];

export const openFilters = ({ jolt, owner }: Pick<Range, 'jolt' | 'owner'>): Filters => [
  owner.own(new jolt.BroadPhaseLayerFilter()),
  owner.own(new jolt.ObjectLayerFilter()),
  owner.own(new jolt.BodyFilter()),
  owner.own(new jolt.ShapeFilter()),
];

/** With no broad phase and no collector. */
export function raysAtOnlyBody(range: Range, id: Jolt.BodyID): CastOne {
  const { jolt, owner, physics, body, fraction } = range;
  const { ray, aim } = reusedRay(range);
  const shape = physics.GetBodyInterfaceNoLock().GetTransformedShape(id);
  const hit = owner.own(new jolt.RayCastResult());
  return (cast) => {
    aim(cast);
    hit.set_mFraction(NO_HIT);
    shape.CastRay(ray, hit);
    fraction[cast] = hit.get_mFraction();
    body[cast] = fraction[cast] < NO_HIT ? 0 : MISS;
  };
}

export function raysAtWorld(range: Range): CastOne {
  const { jolt, owner, physics, body, fraction } = range;
  const { ray, aim } = reusedRay(range);
  const query = physics.GetNarrowPhaseQueryNoLock();
  const [broadPhaseFilter, layerFilter, bodyFilter, shapeFilter] = openFilters(range);
  const settings = owner.own(new jolt.RayCastSettings());
  settings.SetBackFaceMode(jolt.EBackFaceMode_CollideWithBackFaces);
  const collector = owner.own(new jolt.CastRayClosestHitCollisionCollector());
  const [hit, hitBody] = [collector.mHit, collector.mHit.mBodyID];
  return (cast) => {
    aim(cast);
    query.CastRay(ray, settings, collector, broadPhaseFilter, layerFilter, bodyFilter, shapeFilter);
    body[cast] = MISS;
    if (!collector.HadHit()) return;
    body[cast] = hitBody.GetIndex();
    fraction[cast] = hit.get_mFraction();
    collector.Reset();
  };
}

function reusedSweep({ jolt, owner, job }: Range): { sweep: Jolt.RShapeCast; aim: CastOne } {
  const { start, end, capsule } = job;
  const [radius, halfHeight] = capsule ? [capsule.radius, capsule.height / 2] : [job.radius, job.radius];
  const shape = owner.own(capsule ? new jolt.CapsuleShape(halfAxisOf(capsule), radius) : new jolt.SphereShape(radius));
  const ones = owner.own(new jolt.Vec3(1, 1, 1));
  const sweep = owner.own(new jolt.RShapeCast(shape, ones, jolt.RMat44.prototype.sIdentity(), ones));
  const heap = jolt.HEAPF32;
  const center = wordOf(jolt, sweep.mCenterOfMassStart) + 3 * WORDS_PER_VECTOR;
  const direction = wordOf(jolt, sweep.mDirection);
  // The shape's box at the start comes next. The bindings set it only in the constructor.
  const [low, high] = [direction + WORDS_PER_VECTOR, direction + 2 * WORDS_PER_VECTOR];
  function aim(cast: number): void {
    const i = 3 * cast;
    const x = start[i];
    const y = start[i + 1];
    const z = start[i + 2];
    for (let axis = 0; axis < 3; axis++) heap[center + axis] = start[i + axis];
    setVector(heap, direction, end[i] - x, end[i + 1] - y, end[i + 2] - z);
    setVector(heap, low, x - radius, y - halfHeight, z - radius);
    setVector(heap, high, x + radius, y + halfHeight, z + radius);
  }
  return { sweep, aim };
}

export function shapesAtWorld(range: Range): CastOne {
  const { jolt, owner, physics, body, fraction } = range;
  const { sweep, aim } = reusedSweep(range);
  const query = physics.GetNarrowPhaseQueryNoLock();
  const [broadPhaseFilter, layerFilter, bodyFilter, shapeFilter] = openFilters(range);
  const settings = owner.own(new jolt.ShapeCastSettings());
  settings.mBackFaceModeTriangles = jolt.EBackFaceMode_CollideWithBackFaces;
  settings.mActiveEdgeMode = jolt.EActiveEdgeMode_CollideWithAll;
  const origin = owner.own(new jolt.RVec3(0, 0, 0));
  const collector = owner.own(new jolt.CastShapeClosestHitCollisionCollector());
  const [hit, hitBody] = [collector.mHit, collector.mHit.mBodyID2];
  return (cast) => {
    aim(cast);
    query.CastShape(sweep, settings, origin, collector, broadPhaseFilter, layerFilter, bodyFilter, shapeFilter);
    body[cast] = MISS;
    if (!collector.HadHit()) return;
    body[cast] = hitBody.GetIndex();
    fraction[cast] = hit.get_mFraction();
    collector.Reset();
  };
}
