import RAPIER from '@dimforge/rapier3d-simd-compat';
import { Vector3 } from 'three';
import { castsSegments, halfAxisOf, placements } from '../shapes.js';
import { MISS, type BuildJob, type CastJob, type CpuContender, type Runner, type Shape } from '../types.js';
import { walk } from './rapier-walk.js';

const NO_GRAVITY = { x: 0, y: 0, z: 0 };
const NO_ROTATION = { x: 0, y: 0, z: 0, w: 1 };

let loading: Promise<void> | undefined;

/** Rapier's bindings build a shape again for each collider and each cast. This hands them one copy, until it is freed. */
function keepBuilt(shape: RAPIER.Shape): () => void {
  const built = shape.intoRaw();
  const free = built.free.bind(built);
  built.free = (): void => undefined;
  shape.intoRaw = (): typeof built => built;
  return free;
}

function sharedTrimesh({ positions, indices }: Shape): { description: RAPIER.ColliderDesc; free: () => void } {
  const description = RAPIER.ColliderDesc.trimesh(positions, indices).setDensity(0);
  return { description, free: keepBuilt(description.shape) };
}

function casts(job: CastJob): Runner {
  const { scene, start, end, radius, capsule, frames } = job;
  const world = new RAPIER.World(NO_GRAVITY);
  const trimeshes = new Map([...new Set(scene.shapes)].map((shape) => [shape, sharedTrimesh(shape)]));
  const colliders = placements(scene.poses).map(({ position, rotation }, body) => {
    const { description } = trimeshes.get(scene.shapes[body]) as ReturnType<typeof sharedTrimesh>;
    return world.createCollider(description.setTranslation(position.x, position.y, position.z).setRotation(rotation));
  });
  const bodyOf = new Map(colliders.map((collider, body) => [collider, body]));
  const placedFrames = frames?.map(placements);
  world.step();

  const count = start.length / 3;
  const body = new Int32Array(count);
  const fraction = new Float64Array(count);
  const [origin, travel] = [new Vector3(), new Vector3()];
  const ray = new RAPIER.Ray(origin, travel);
  const swept = capsule ? new RAPIER.Capsule(halfAxisOf(capsule), capsule.radius) : new RAPIER.Ball(radius);
  const freeSwept = keepBuilt(swept);

  function record(cast: number, collider: RAPIER.Collider, time: number): void {
    body[cast] = bodyOf.get(collider) ?? MISS;
    fraction[cast] = time;
  }
  function castShape(cast: number): void {
    const hit = world.castShape(origin, NO_ROTATION, travel, swept, 0, 1, true);
    if (hit) record(cast, hit.collider, hit.time_of_impact);
  }
  function castAtWorld(cast: number): void {
    const hit = world.castRay(ray, 1, true);
    if (hit) record(cast, hit.collider, hit.timeOfImpact);
  }
  function castAtOnlyCollider(cast: number): void {
    const time = colliders[0].castRay(ray, 1, true);
    if (time >= 0) record(cast, colliders[0], time);
  }
  const castOne = !castsSegments(job) ? castShape : colliders.length > 1 ? castAtWorld : castAtOnlyCollider;

  return {
    run(call) {
      if (placedFrames) {
        placedFrames[call % placedFrames.length].forEach(({ position, rotation }, moved) => {
          colliders[moved].setTranslation(position);
          colliders[moved].setRotation(rotation);
        });
        // Queries see new poses only after a step. The colliders have no rigid bodies, so it simulates nothing.
        world.step();
      }
      body.fill(MISS);
      for (let cast = 0; cast < count; cast++) {
        travel.fromArray(end, 3 * cast).sub(origin.fromArray(start, 3 * cast));
        castOne(cast);
      }
    },
    answer: () => ({ kind: 'cast', body, fraction }),
    dispose() {
      world.free();
      freeSwept();
      trimeshes.forEach((trimesh) => trimesh.free());
    },
  };
}

function build({ shape }: BuildJob): Runner {
  return {
    run: () => new RAPIER.TriMesh(shape.positions, shape.indices).intoRaw().free(),
    answer: () => ({ kind: 'build' }),
  };
}

export const rapier: CpuContender = {
  name: 'rapier',
  runsOn: 'cpu',
  supports: (job) => ['cast', 'build', 'walk'].includes(job.kind),
  async prepare(job) {
    await (loading ??= RAPIER.init());
    if (job.kind === 'walk') return walk(job);
    return job.kind === 'build' ? build(job) : casts(job as CastJob);
  },
};
