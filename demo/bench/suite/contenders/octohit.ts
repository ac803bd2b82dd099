import { buildMesh, createWorld, type BodyId, type CastHits, type Clearance, type Intersection } from 'octohit';
import type { World, WorldOptions } from 'octohit';
import { oncePerShape } from '../shapes.js';
import { MISS, pairKey } from '../types.js';
import type { BuildJob, CastJob, ClearanceJob, CpuContender, GpuContender, Job, Runner } from '../types.js';

const meshOf = oncePerShape((shape) => buildMesh(shape));

/** A world, with its bodies' ids and their places in the scene. */
interface Stage {
  world: World;
  ids: Uint32Array;
  placeOf: (id: BodyId) => number;
}

function casts({ world, ids, placeOf }: Stage, { start, end, radius, frames }: CastJob): Runner {
  const movingIds = ids.subarray(0, frames ? frames[0].length / 16 : 0);
  let read: Pick<CastHits, 'body' | 'triangle' | 'fraction'>;
  let hits: CastHits;
  let mainThreadTime = 0;
  return {
    async run(call) {
      const began = performance.now();
      if (frames) world.setTransforms(movingIds, frames[call % frames.length]);
      const posing = performance.now() - began;

      const statsBefore = world.stats;
      hits = await world.castSegments({ start, end, radius });
      const querying = world.stats.mainThreadTime - statsBefore.mainThreadTime;

      // A result may compute its arrays when they are first read, so reading them is part of the work.
      const answered = performance.now();
      read = { body: hits.body, triangle: hits.triangle, fraction: hits.fraction };
      mainThreadTime = posing + querying + performance.now() - answered;
    },
    mainThreadTime: () => mainThreadTime,
    answer() {
      const count = start.length / 3;
      const body = new Int32Array(count).fill(MISS);
      const triangle = new Uint32Array(count);
      const fraction = new Float64Array(count);
      hits.query.forEach((cast, hit) => {
        body[cast] = placeOf(read.body[hit]);
        triangle[cast] = read.triangle[hit];
        fraction[cast] = read.fraction[hit];
      });
      return { kind: 'cast', body, triangle, fraction, rechecked: hits.rechecked };
    },
  };
}

/** Times a body-body query, whose results are read whole by `list`. */
function pairQuery<Found>(
  world: World,
  find: () => Promise<Found[]>,
  list: (found: Found) => [string, number][],
): Runner {
  let found: Found[] = [];
  let mainThreadTime = 0;
  return {
    async run() {
      const before = world.stats.mainThreadTime;
      found = await find();
      mainThreadTime = world.stats.mainThreadTime - before;
    },
    mainThreadTime: () => mainThreadTime,
    answer: () => ({ kind: 'pairs', pairs: new Map(found.flatMap(list)) }),
  };
}

function clash({ world, placeOf }: Stage): Runner {
  type Found = Pick<Intersection, 'bodyA' | 'bodyB' | 'trianglePairs'>;
  const find = async (): Promise<Found[]> =>
    (await world.findIntersections()).map(({ bodyA, bodyB, trianglePairs }) => ({ bodyA, bodyB, trianglePairs }));
  return pairQuery(world, find, ({ bodyA, bodyB, trianglePairs }) =>
    Array.from({ length: trianglePairs.length / 2 }, (_, i) => [
      pairKey(placeOf(bodyA), placeOf(bodyB), trianglePairs[2 * i], trianglePairs[2 * i + 1]),
      0,
    ]),
  );
}

function clearance({ world, placeOf }: Stage, { within }: ClearanceJob): Runner {
  const find = (): Promise<Clearance[]> => world.findClearances({ within });
  return pairQuery(world, find, ({ bodyA, bodyB, distance }) => [[pairKey(placeOf(bodyA), placeOf(bodyB)), distance]]);
}

function build({ shape }: BuildJob): Runner {
  let bytes = 0;
  return {
    run() {
      bytes = buildMesh(shape).byteLength;
    },
    answer: () => ({ kind: 'build', bytes }),
  };
}

async function prepare(job: Job, options: WorldOptions): Promise<Runner> {
  if (job.kind === 'build') return build(job);
  const world = await createWorld(options);
  const { shapes, poses } = job.scene;
  const ids = Uint32Array.from(shapes, (shape, body) =>
    world.addBody(meshOf(shape), { transform: poses.subarray(16 * body, 16 * body + 16) }),
  );
  const places = new Map(Array.from(ids, (id, place) => [id, place]));
  const stage: Stage = { world, ids, placeOf: (id) => places.get(id) ?? MISS };
  const runner = job.kind === 'cast' ? casts(stage, job) : job.kind === 'clash' ? clash(stage) : clearance(stage, job);
  return {
    ...runner,
    async run(call) {
      await runner.run(call);
      if (world.backend !== options.backend) throw new Error('The world fell back to the CPU');
    },
    dispose: () => world.destroy(),
  };
}

export const octohitCpu: CpuContender = {
  name: 'octohit-cpu',
  runsOn: 'cpu',
  supports: () => true,
  prepare: (job) => prepare(job, { backend: 'cpu' }),
};

export const octohitGpu: GpuContender = {
  name: 'octohit-gpu',
  runsOn: 'gpu',
  supports: (job) => job.kind !== 'build',
  prepare: (job, device) => prepare(job, { backend: 'gpu', device }),
};
