import { Box3, Matrix4, Vector3 } from 'three';
import { blast } from './blast-scene.js';
import { DEFORMING_WORKLOADS } from './deforming-workloads.js';
import { ENGINEERING_WORKLOADS } from './engineering-workloads.js';
import { knot } from './generated-assets.js';
import { OVERHEAD_WORKLOADS } from './overhead-workloads.js';
import { PICKING_WORKLOADS } from './picking-workloads.js';
import { between, pointsIn, seed } from './random.js';
import { FLEET_BODIES, fleetBox, fleetScene, MESH_CASTS, meshCasts, PERSON, scaled, twoFrames } from './scenes.js';
import { SLOW_WORKLOADS } from './slow-workloads.js';
import { SWARM_WORKLOADS } from './swarm-workloads.js';
import type { Assets, CastJob, ClashJob, Shape, Workload } from './types.js';
import { walkIn } from './walk-scene.js';

const FLEET_CASTS = 100_000;
const LONGEST_STEP = 5;
const TOWN_CENTER = new Box3(new Vector3(-100, -4, -100), new Vector3(100, 18, 100));

const stepFrom = (start: Float32Array): Float32Array => start.map((x) => x + between(-LONGEST_STEP, LONGEST_STEP));

function fleetFrame(ships: Shape[], bodies: number, casts: number, radius = 0): CastJob {
  const scene = fleetScene(ships, bodies);
  const start = pointsIn(fleetBox(bodies), casts);
  return { kind: 'cast', scene, start, end: stepFrom(start), radius, frames: twoFrames(scene, bodies) };
}

/** Ten bodies move, and one cast leaves each, since a world may put off its updates until a query. */
function tenMoving(ships: Shape[], bodies: number): CastJob {
  const scene = fleetScene(ships, bodies);
  const start = new Float32Array(30).map((_, i) => scene.poses[16 * Math.floor(i / 3) + 12 + (i % 3)]);
  seed(3);
  return { kind: 'cast', scene, start, end: stepFrom(start), radius: 0, frames: twoFrames(scene, 10) };
}

/** Two copies of a mesh, one turned about its middle. */
function twins(shape: Shape): ClashJob {
  const poses = new Float64Array([...new Matrix4().elements, ...new Matrix4().makeRotationY(1).elements]);
  return { kind: 'clash', scene: { shapes: [shape, shape], poses } };
}

const standardFleet = async (assets: Assets, size: number, radius: number): Promise<CastJob> =>
  fleetFrame(await assets.ships(), scaled(FLEET_BODIES, size), scaled(FLEET_CASTS, size), radius);

const STANDARD_WORKLOADS: Record<string, Workload> = {
  level: { jobs: async (assets, size) => ({ level: meshCasts(await assets.level(), scaled(MESH_CASTS, size)) }) },
  town: {
    jobs: async (assets, size) => ({ town: meshCasts(await assets.town(), scaled(MESH_CASTS, size), TOWN_CENTER) }),
  },
  dragon: { jobs: async (assets, size) => ({ dragon: meshCasts(await assets.dragon(), scaled(MESH_CASTS, size)) }) },
  fleet: { jobs: async (assets, size) => ({ fleet: await standardFleet(assets, size, 0) }) },
  spheres: { jobs: async (assets, size) => ({ spheres: await standardFleet(assets, size, 0.5) }) },
  clash: {
    jobs: async (assets, size) => ({
      clash: { kind: 'clash', scene: fleetScene(await assets.ships(), scaled(FLEET_BODIES, size)) },
    }),
  },
  clearance: {
    jobs: async (assets) => ({ clearance: { kind: 'clearance', scene: await assets.assembly(), within: 0.005 } }),
  },
  build: { roundsFactor: 0.4, jobs: async (assets) => ({ build: { kind: 'build', shape: await assets.dragon() } }) },
};

const SHAPE_WORKLOADS: Record<string, Workload> = {
  capsules: {
    jobs: async (assets, size) => ({ capsules: { ...(await standardFleet(assets, size, 0)), capsule: PERSON } }),
  },
  overlap: { roundsFactor: 30, patience: 3000, jobs: (_, size) => Promise.resolve({ overlap: blast(size) }) },
  walk: {
    async jobs(assets, size) {
      const { dungeon, level } = await assets.grounds();
      return { 'walk dungeon': walkIn(dungeon, size), 'walk level': walkIn(level, size) };
    },
  },
};

const SCALING_WORKLOADS: Record<string, Workload> = {
  'more-casts': {
    async jobs(assets, size) {
      const [level, casts] = [await assets.level(), scaled(MESH_CASTS, size)];
      return { 'casts x1': meshCasts(level, casts), 'casts x10': meshCasts(level, 10 * casts) };
    },
  },
  'more-bodies': {
    async jobs(assets, size) {
      const [ships, bodies, casts] = [await assets.ships(), scaled(FLEET_BODIES, size), scaled(FLEET_CASTS, size)];
      return { 'bodies x1': fleetFrame(ships, bodies, casts), 'bodies x10': fleetFrame(ships, 10 * bodies, casts) };
    },
  },
  'more-triangles': {
    jobs(_, size) {
      const [triangles, casts] = [87_000 * size, scaled(MESH_CASTS, size)];
      return Promise.resolve({
        'triangles x1': meshCasts(knot(triangles), casts),
        'triangles x10': meshCasts(knot(10 * triangles), casts),
      });
    },
  },
  'few-moving': {
    roundsFactor: 30,
    async jobs(assets, size) {
      const ships = await assets.ships();
      return { 'moving alone': tenMoving(ships, 10), 'moving in crowd': tenMoving(ships, scaled(100_000, size)) };
    },
  },
  twins: { jobs: (_, size) => Promise.resolve({ twins: twins(knot(200_000 * size)) }) },
};

export const WORKLOADS: Record<string, Workload> = {
  ...STANDARD_WORKLOADS,
  ...SHAPE_WORKLOADS,
  ...DEFORMING_WORKLOADS,
  ...ENGINEERING_WORKLOADS,
  ...PICKING_WORKLOADS,
  ...SCALING_WORKLOADS,
  ...OVERHEAD_WORKLOADS,
  ...SWARM_WORKLOADS,
  ...SLOW_WORKLOADS,
};

/** The others hold octohit against itself and its release. */
export const WITH_PEERS = [...Object.keys({ ...STANDARD_WORKLOADS, ...SHAPE_WORKLOADS }), 'skin', 'poses', 'picking'];

export const WORKLOAD_GROUPS: Record<string, string[]> = {
  all: Object.keys(WORKLOADS),
  standard: Object.keys(STANDARD_WORKLOADS),
  casts: ['level', 'town', 'dragon', 'fleet'],
  shapes: Object.keys(SHAPE_WORKLOADS),
  deforming: Object.keys(DEFORMING_WORKLOADS),
  engineering: Object.keys(ENGINEERING_WORKLOADS),
  scaling: Object.keys(SCALING_WORKLOADS),
  overhead: Object.keys(OVERHEAD_WORKLOADS),
  projectiles: Object.keys(SWARM_WORKLOADS),
  slow: Object.keys(SLOW_WORKLOADS),
};
