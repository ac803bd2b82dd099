import { pointsIn } from './random.js';
import { FLEET_BODIES, fleetBox, fleetScene, MESH_CASTS, meshCasts, scaled } from './scenes.js';
import type { PickJob, Scene, Segments, Workload } from './types.js';

/** Fewer than at the level, since `acceleratedRaycast` visits every object for each. */
const FLEET_RAYS = 2000;

function firstAndAll(name: string, { scene, start, end }: Segments & { scene: Scene }): Record<string, PickJob> {
  const job: PickJob = { kind: 'pick', scene, start, end, firstOnly: true };
  return { [`pick ${name}, first`]: job, [`pick ${name}, all`]: { ...job, firstOnly: false } };
}

export const PICKING_WORKLOADS: Record<string, Workload> = {
  picking: {
    async jobs(assets, size) {
      const level = meshCasts(await assets.level(), scaled(MESH_CASTS, size));
      const [bodies, rays] = [scaled(FLEET_BODIES, size), scaled(FLEET_RAYS, size)];
      const scene = fleetScene(await assets.ships(), bodies);
      // As a pointer does, each ray goes for some object.
      const end = new Float32Array(3 * rays).map(
        (_, i) => scene.poses[16 * (Math.floor(i / 3) % bodies) + 12 + (i % 3)],
      );
      const fleet = { scene, start: pointsIn(fleetBox(bodies), rays), end };
      return { ...firstAndAll('level', level), ...firstAndAll('fleet', fleet) };
    },
  },
};
