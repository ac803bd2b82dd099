import type Jolt from 'jolt-physics';
import { castsSegments, placements } from '../shapes.js';
import type { BuildJob, CastJob, CpuContender, Poses, Runner, Scene } from '../types.js';
import { raysAtOnlyBody, raysAtWorld, shapesAtWorld, type CastOne, type Range } from './jolt-casts.js';
import { buildShape, partsOf } from './jolt-meshes.js';
import { createSystem, LAYER, loadJolt, Owner, type JoltModule } from './jolt-module.js';
import { walk } from './jolt-walk.js';

let loading: Promise<JoltModule> | undefined;

function posesOf({ jolt, owner }: Range, poses: Poses): { position: Jolt.RVec3; rotation: Jolt.Quat }[] {
  return placements(poses).map(({ position, rotation }) => ({
    position: owner.own(new jolt.RVec3(...position.toArray())),
    rotation: owner.own(new jolt.Quat(...rotation.normalize().toArray())),
  }));
}

function addBodies(range: Range, { shapes, poses }: Scene): Jolt.BodyID[] {
  const { jolt, physics } = range;
  const bodies = physics.GetBodyInterfaceNoLock();
  const built = new Map([...new Set(shapes)].map((shape) => [shape, buildShape(jolt, partsOf(shape))]));
  const ids = posesOf(range, poses).map(({ position, rotation }, body) => {
    const shape = built.get(shapes[body]) as Jolt.Shape;
    const settings = new jolt.BodyCreationSettings(shape, position, rotation, jolt.EMotionType_Static, LAYER);
    const id = bodies.CreateBody(settings).GetID();
    jolt.destroy(settings);
    bodies.AddBody(id, jolt.EActivation_DontActivate);
    return id;
  });
  for (const shape of built.values()) shape.Release();
  physics.OptimizeBroadPhase();
  return ids;
}

function casterOf(range: Range, ids: Jolt.BodyID[]): CastOne {
  if (!castsSegments(range.job)) return shapesAtWorld(range);
  return ids.length > 1 || range.job.frames ? raysAtWorld(range) : raysAtOnlyBody(range, ids[0]);
}

function casts(jolt: JoltModule, job: CastJob): Runner {
  const owner = new Owner(jolt);
  const physics = owner.own(createSystem(jolt, job.scene.shapes.length)).GetPhysicsSystem();
  const count = job.start.length / 3;
  const [body, fraction] = [new Int32Array(count), new Float64Array(count)];
  const range = { jolt, owner, physics, job, body, fraction };
  const ids = addBodies(range, job.scene);
  const castOne = casterOf(range, ids);
  const frames = job.frames?.map((poses) => posesOf(range, poses));
  const [bodies, asleep] = [physics.GetBodyInterfaceNoLock(), jolt.EActivation_DontActivate];
  return {
    run(call) {
      // A move only widens the broad phase's boxes, and by so little here that optimising it again gains nothing.
      frames?.[call % frames.length].forEach(({ position, rotation }, moved) => {
        bodies.SetPositionAndRotation(ids[moved], position, rotation, asleep);
      });
      for (let cast = 0; cast < count; cast++) castOne(cast);
    },
    answer: () => ({ kind: 'cast', body, fraction }),
    dispose: () => owner.free(),
  };
}

function build(jolt: JoltModule, { shape }: BuildJob): Runner {
  const parts = partsOf(shape);
  // Making a system registers the kinds of shape.
  const system = createSystem(jolt, 1);
  return {
    run: () => buildShape(jolt, parts).Release(),
    answer: () => ({ kind: 'build' }),
    dispose: () => jolt.destroy(system),
  };
}

/** It has no query between two meshes. */
export const jolt: CpuContender = {
  name: 'jolt',
  runsOn: 'cpu',
  supports: (job) => ['cast', 'build', 'walk'].includes(job.kind),
  async prepare(job) {
    const module = await (loading ??= loadJolt());
    if (job.kind === 'walk') return walk(module, job);
    return job.kind === 'build' ? build(module, job) : casts(module, job as CastJob);
  },
};
