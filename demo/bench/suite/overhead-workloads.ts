// Workloads in which the search is the small part: the time goes to keeping the scene, or to the call itself.
import { Box3, BoxGeometry, Matrix4, PlaneGeometry, Vector3 } from 'three';
import { merge } from './generated-assets.js';
import { between, pointsIn, seed } from './random.js';
import { fleetBox, fleetScene, MESH_CASTS, meshCasts, scaled, twoFrames } from './scenes.js';
import type { AddJob, Job, PendingJob, Scene, Segments, Shape, Workload } from './types.js';

const CROWD_BODIES = 100_000;
const PENDING_BODIES = 20_000;
const FLOOR_SIDE = 100;
/** A ray in the floor's plane touches too many of these for a kernel to list, so the CPU searches. */
const FLOOR_CELLS = 64;
const BURST_CASTS = 50;
const BURST_SHEETS = 40;

/** Through the origins of `count` bodies, spread evenly over the scene's order, from outside any ship. */
function castsThrough({ shapes, poses }: Scene, count: number): Segments {
  const origins = new Float32Array(3 * count).map((_, i) => {
    const body = Math.floor((Math.floor(i / 3) * shapes.length) / count);
    return poses[16 * body + 12 + (i % 3)];
  });
  return { start: origins.map((x) => x + 10), end: origins.map((x) => x - 10) };
}

/** Bodies at the fleet's density, each a box of its own. */
function distinctBoxes(bodies: number): Scene {
  seed(4);
  const { positions, indices } = merge([new BoxGeometry()]);
  const shapes = Array.from({ length: bodies }, (): Shape => {
    const side = between(2, 8);
    return { positions: positions.map((x) => side * x), indices };
  });
  return fleetScene(shapes, bodies);
}

function addition(bodies: number): AddJob {
  const scene = distinctBoxes(bodies);
  return { kind: 'add', scene, ...castsThrough(scene, 10) };
}

/** A fleet, and well above it `target`, which lies in the plane z = `height` or just over it. */
function fleetUnder(ships: Shape[], bodies: number, target: Shape): { scene: Scene; height: number } {
  const { shapes, poses } = fleetScene(ships, bodies);
  const height = Math.ceil(fleetBox(bodies).max.z) + 100;
  const lifted = new Matrix4().makeTranslation(0, 0, height);
  return { scene: { shapes: [...shapes, target], poses: new Float32Array([...poses, ...lifted.elements]) }, height };
}

function rayInFloor(ships: Shape[], bodies: number): PendingJob {
  const floor = merge([new PlaneGeometry(FLOOR_SIDE, FLOOR_SIDE, FLOOR_CELLS, FLOOR_CELLS)]);
  const { scene, height } = fleetUnder(ships, bodies, floor);
  const [start, end] = [Float32Array.of(-FLOOR_SIDE, -31.3, height), Float32Array.of(FLOOR_SIDE, 42.1, height)];
  return { kind: 'pending', scene, start, end, mode: 'closest' };
}

/** Every cast goes through a whole stack of sheets, after a lull in which they all stopped short of it. */
function burstOfHits(ships: Shape[], bodies: number): PendingJob {
  const sheets = Array.from({ length: BURST_SHEETS }, (_, z) =>
    new PlaneGeometry(FLOOR_SIDE, FLOOR_SIDE).translate(0, 0, z),
  );
  const { scene, height } = fleetUnder(ships, bodies, merge(sheets));
  const at = (z: number): Float32Array => {
    const across = new Vector3(FLOOR_SIDE, FLOOR_SIDE, 0);
    return pointsIn(new Box3().setFromCenterAndSize(new Vector3(0, 0, height + z), across), BURST_CASTS);
  };
  const start = at(-10);
  return { kind: 'pending', scene, start, end: at(BURST_SHEETS), mode: 'all', lull: { start, end: at(-5) } };
}

function stillAndMoving(name: string, job: PendingJob): Record<string, Job> {
  return { [`${name}, still`]: job, [`${name}, moving`]: { ...job, frames: twoFrames(job.scene, 1) } };
}

export const OVERHEAD_WORKLOADS: Record<string, Workload> = {
  crowd: {
    async jobs(assets, size) {
      const scene = fleetScene(await assets.ships(), scaled(CROWD_BODIES, size));
      const frames = twoFrames(scene, scene.shapes.length);
      return { crowd: { kind: 'cast', scene, ...castsThrough(scene, 1), radius: 0, frames } };
    },
  },
  'pending-search': {
    roundsFactor: 5,
    jobs: async (assets, size) =>
      stillAndMoving('search', rayInFloor(await assets.ships(), scaled(PENDING_BODIES, size))),
  },
  'pending-burst': {
    roundsFactor: 3,
    jobs: async (assets, size) =>
      stillAndMoving('burst', burstOfHits(await assets.ships(), scaled(PENDING_BODIES, size))),
  },
  adding: {
    roundsFactor: 0.4,
    jobs: (_, size) =>
      Promise.resolve({ 'adding x1': addition(scaled(10_000, size)), 'adding x3': addition(3 * scaled(10_000, size)) }),
  },
  swapping: {
    jobs(_, size) {
      const held = scaled(10_000, size);
      // Twice as many as are held, so that a mesh has long been gone when it comes again.
      const scene = distinctBoxes(2 * held);
      const swapped = Math.round(held / 10);
      return Promise.resolve({ swapping: { kind: 'swap', scene, ...castsThrough(scene, 20), held, swapped } });
    },
  },
  inexact: {
    jobs: async (assets, size) => ({
      inexact: { ...meshCasts(await assets.level(), scaled(MESH_CASTS, size)), exact: false },
    }),
  },
  single: {
    async jobs(assets, size) {
      const { scene, start, end } = meshCasts(await assets.level(), scaled(MESH_CASTS, size));
      return { single: { kind: 'single', scene, start, end } };
    },
  },
};
