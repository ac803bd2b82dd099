import { Box3, Vector3 } from 'three';
import { between, pointsIn, seed } from './random.js';
import { FLEET_BODIES, fleetBox, fleetScene, scaled, twoFrames } from './scenes.js';
import type { Flock, Shape, SwarmJob, Workload } from './types.js';

const IN_FLIGHT = 1_000_000;
const LAUNCHED = 5000;
const SPEEDS = new Box3(new Vector3().setScalar(-60), new Vector3().setScalar(60));
/** With the hits, about as many then end in a step as are launched. */
const LONGEST_LIFE = 6;
const VOLLEYS = 16;

function flockIn(box: Box3, count: number, lifetime: () => number): Flock {
  return {
    position: pointsIn(box, count),
    velocity: pointsIn(SPEEDS, count),
    lifetime: new Float32Array(count).map(lifetime),
  };
}

function battle(ships: Shape[], size: number): SwarmJob {
  const bodies = scaled(FLEET_BODIES, size);
  const scene = fleetScene(ships, bodies);
  seed(5);
  const flock = (count: number): Flock =>
    flockIn(fleetBox(bodies), scaled(count, size), () => between(0.001, LONGEST_LIFE));
  const [flying, volleys] = [flock(IN_FLIGHT), Array.from({ length: VOLLEYS }, () => flock(LAUNCHED))];
  return { kind: 'swarm', scene, frames: twoFrames(scene, bodies), flying, volleys, inCombat: false };
}

/** The fleet at rest, and projectiles far from it. */
function lull(ships: Shape[], size: number, count: number): SwarmJob {
  const scene = fleetScene(ships, scaled(FLEET_BODIES, size));
  const flock = (length: number): Flock =>
    flockIn(SPEEDS.clone().translate(new Vector3(1e4, 0, 0)), length, () => Infinity);
  return { kind: 'swarm', scene, flying: flock(scaled(count, size)), volleys: [flock(0)], inCombat: false };
}

export const SWARM_WORKLOADS: Record<string, Workload> = {
  swarm: { jobs: async (assets, size) => ({ swarm: battle(await assets.ships(), size) }) },
  combat: { jobs: async (assets, size) => ({ combat: { ...battle(await assets.ships(), size), inCombat: true } }) },
  lull: {
    async jobs(assets, size) {
      const ships = await assets.ships();
      return { 'lull x1': lull(ships, size, IN_FLIGHT / 100), 'lull x100': lull(ships, size, IN_FLIGHT) };
    },
  },
};
