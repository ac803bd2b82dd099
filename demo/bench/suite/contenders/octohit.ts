import { buildMesh, createWorld, type WorldOptions } from 'octohit';
import { Combat } from 'octohit/combat';
import { createSwarm } from 'octohit/swarm';
import { oncePerShape } from '../shapes.js';
import type { BuildJob, Contender, Job, PickJob, Runner } from '../types.js';
import { casts, singleCasts } from './octohit-casts.js';
import { adding, pending, swapping } from './octohit-changes.js';
import { crumpling, skinning } from './octohit-deforming.js';
import { posing, reporting, scanning } from './octohit-engineering.js';
import { overlaps, overlapsByClearance } from './octohit-overlaps.js';
import { clash, clearance, contacts, impacts } from './octohit-pairs.js';
import { octohitPicking } from './octohit-picking.js';
import { Stage } from './octohit-stage.js';
import { fighting, swarming } from './octohit-swarm.js';
import { walk } from './octohit-walk.js';

/** What the benchmark needs of a version of the package. */
export interface Engine {
  buildMesh: typeof buildMesh;
  createWorld: typeof createWorld;
  Combat: typeof Combat;
  createSwarm?: typeof createSwarm;
}

type WorldJob = Exclude<Job, BuildJob | PickJob>;

function build(engine: Engine, { shape }: BuildJob): Runner {
  let bytes = 0;
  return {
    run() {
      bytes = engine.buildMesh(shape).byteLength;
    },
    answer: () => ({ kind: 'build', bytes }),
  };
}

function runnerOn(stage: Stage, job: WorldJob, engine: Engine): Promise<Runner> | Runner {
  switch (job.kind) {
    case 'cast':
      return casts(stage, job);
    case 'skin':
      return skinning(stage, job);
    case 'cloth':
      return crumpling(stage, job);
    case 'poses':
      return posing(stage, job);
    case 'scan':
      return scanning(stage, job);
    case 'report':
      return reporting(stage, job);
    case 'overlap':
      return 'findOverlaps' in stage.world ? overlaps(stage, job) : overlapsByClearance(stage, job, engine.buildMesh);
    case 'clash':
      return clash(stage);
    case 'clearance':
      return clearance(stage, job);
    case 'contact':
      return contacts(stage, job);
    case 'impact':
      return impacts(stage, job);
    case 'single':
      return singleCasts(stage, job);
    case 'pending':
      return pending(stage, job);
    case 'add':
      return adding(stage, job);
    case 'swarm':
      return engine.createSwarm && !job.inCombat
        ? swarming(stage, job, engine.createSwarm)
        : fighting(stage, job, engine.Combat);
    case 'walk':
      return walk(stage, job);
    case 'swap':
      return swapping(stage, job);
  }
}

/** For work that a world does only once: every run gets a runner of its own. */
function anewForEachRun(create: () => Promise<Runner>): Runner {
  let runner: Runner | undefined;
  const current = (): Runner => runner as Runner;
  return {
    async reset() {
      await runner?.dispose?.();
      runner = await create();
    },
    run: (call) => current().run(call),
    answer: () => current().answer(),
    mainThreadTime: () => current().mainThreadTime?.() ?? NaN,
    dispose: () => runner?.dispose?.(),
  };
}

const isInRelease = (job: Job): boolean =>
  !['walk', 'skin', 'cloth', 'poses', 'scan', 'report', 'pick'].includes(job.kind) &&
  !(job.kind === 'cast' && (job.capsule ?? job.crate));

/** The two backends of one version. Versions share nothing, not even meshes. */
export function contendersOf(version: 'octohit' | 'release', engine: Engine): Contender[] {
  const meshOf = oncePerShape((shape) => engine.buildMesh(shape, shape.options));

  async function inWorld(job: WorldJob, options: WorldOptions): Promise<Runner> {
    const world = await engine.createWorld(options);
    const stage = new Stage(world, job.scene.shapes.map(meshOf), job.scene.poses);
    const runner = await runnerOn(stage, job, engine);
    return {
      ...runner,
      async run(call) {
        stage.mainThreadTime = 0;
        await runner.run(call);
        if (world.backend !== options.backend) throw new Error('The world fell back to the CPU');
      },
      mainThreadTime: () => stage.mainThreadTime,
      dispose: () => world.destroy(),
    };
  }

  async function prepare(job: Job, options: WorldOptions): Promise<Runner> {
    if (job.kind === 'build') return build(engine, job);
    if (job.kind === 'pick') return octohitPicking(job);
    const needsNewWorld = job.kind === 'add' || (job.kind === 'pending' && job.lull);
    return needsNewWorld ? anewForEachRun(() => inWorld(job, options)) : inWorld(job, options);
  }

  const knows = (job: Job): boolean => version === 'octohit' || isInRelease(job);
  return [
    {
      name: `${version}-cpu`,
      runsOn: 'cpu',
      supports: knows,
      prepare: (job) => prepare(job, { backend: 'cpu' }),
    },
    {
      name: `${version}-gpu`,
      runsOn: 'gpu',
      supports: (job) => knows(job) && !['build', 'single', 'walk', 'report', 'pick'].includes(job.kind),
      prepare: (job, device) => prepare(job, { backend: 'gpu', device }),
    },
  ];
}

export const octohitBackends: Contender[] = contendersOf('octohit', { buildMesh, createWorld, Combat, createSwarm });
