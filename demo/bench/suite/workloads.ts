import { Box3, Matrix4, Vector3 } from 'three';
import { knot } from './generated-assets.js';
import { between, pointsIn, posesIn, seed } from './random.js';
import { poseOf } from './shapes.js';
import type { Assets, CastJob, ClashJob, Job, Scene, Shape } from './types.js';

/** Jobs whose times are compared with each other, and so are run in turn. */
export interface Workload {
  /** Left out of the peers' runs: it holds octohit against itself. */
  scaling?: true;
  /** Multiplies the rounds, for jobs that take seconds or microseconds. */
  roundsFactor?: number;
  /** `size` scales the numbers of casts and bodies; 1 is the standard. */
  jobs(assets: Assets, size: number): Promise<Record<string, Job>>;
}

const MESH_CASTS = 65_536;
const FLEET_CASTS = 100_000;
const FLEET_BODIES = 1000;
const FLEET_SIDE = 250;
const LONGEST_STEP = 5;
const TOWN_CENTER = new Box3(new Vector3(-100, -4, -100), new Vector3(100, 18, 100));

const scaled = (count: number, size: number): number => Math.max(10, Math.round(count * size));

function meshCasts(shape: Shape, casts: number, box = new Box3().setFromArray(shape.positions)): CastJob {
  seed(1);
  const scene = { shapes: [shape], poses: new Float32Array(new Matrix4().elements) };
  return { kind: 'cast', scene, start: pointsIn(box, casts), end: pointsIn(box, casts), radius: 0 };
}

/** The cube that holds this many ships at the standard density. */
function fleetBox(bodies: number): Box3 {
  return new Box3().setFromCenterAndSize(
    new Vector3(),
    new Vector3().setScalar(FLEET_SIDE * Math.cbrt(bodies / FLEET_BODIES)),
  );
}

function fleetScene(ships: Shape[], bodies: number): Scene {
  seed(2);
  const shapes = Array.from({ length: bodies }, (_, body) => ships[body % ships.length]);
  return { shapes, poses: posesIn(fleetBox(bodies), bodies) };
}

/** The first bodies as placed and one small step on: small, so that a tree that is only refitted stays good. */
function twoFrames({ poses }: Scene, bodies: number): Float32Array[] {
  const step = new Matrix4().makeRotationY(0.02).setPosition(0, 0, 0.25);
  const moved = new Float32Array(16 * bodies);
  for (let body = 0; body < bodies; body++)
    poseOf(poses, body)
      .multiply(step)
      .toArray(moved, 16 * body);
  return [moved, Float32Array.from(poses.subarray(0, moved.length))];
}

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

export const WORKLOADS: Record<string, Workload> = {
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

  'more-casts': {
    scaling: true,
    async jobs(assets, size) {
      const [level, casts] = [await assets.level(), scaled(MESH_CASTS, size)];
      return { 'casts x1': meshCasts(level, casts), 'casts x10': meshCasts(level, 10 * casts) };
    },
  },
  'more-bodies': {
    scaling: true,
    async jobs(assets, size) {
      const [ships, bodies, casts] = [await assets.ships(), scaled(FLEET_BODIES, size), scaled(FLEET_CASTS, size)];
      return { 'bodies x1': fleetFrame(ships, bodies, casts), 'bodies x10': fleetFrame(ships, 10 * bodies, casts) };
    },
  },
  'more-triangles': {
    scaling: true,
    jobs(_, size) {
      const [triangles, casts] = [87_000 * size, scaled(MESH_CASTS, size)];
      return Promise.resolve({
        'triangles x1': meshCasts(knot(triangles), casts),
        'triangles x10': meshCasts(knot(10 * triangles), casts),
      });
    },
  },
  'few-moving': {
    scaling: true,
    roundsFactor: 30,
    async jobs(assets, size) {
      const ships = await assets.ships();
      return { 'moving alone': tenMoving(ships, 10), 'moving in crowd': tenMoving(ships, scaled(100_000, size)) };
    },
  },
  twins: { scaling: true, jobs: (_, size) => Promise.resolve({ twins: twins(knot(200_000 * size)) }) },
};

const names = Object.keys(WORKLOADS);

export const WORKLOAD_GROUPS: Record<string, string[]> = {
  all: names,
  standard: names.filter((name) => !WORKLOADS[name].scaling),
  casts: ['level', 'town', 'dragon', 'fleet'],
  scaling: names.filter((name) => WORKLOADS[name].scaling),
};
