import { checkObject, checkThat, isCoordinate, readDistance } from '../../base/checks.js';
import type { World } from '../../index.js';
import { Body } from '../../scene/body.js';
import { engineOf } from '../../world/world.js';
import { judgePair } from './judge-pair.js';
import type { Clash, ClashOptions } from './types.js';

/** Milliseconds of work after which a page gets a turn. */
const LONGEST_TURN = 50;

/**
 * The pairs of bodies that overlap, touch or come near, ordered by their ids. It sees the world as it was at the call.
 * The world's backend finds the pairs, and the CPU their depths.
 */
export async function findClashes(world: World, options: ClashOptions): Promise<Clash[]> {
  const { scene } = engineOf(world).bodies;
  checkObject('options', options, 'an object with a tolerance');
  const { tolerance, within = 0, bodies, exclude } = options;
  checkThat(isCoordinate(tolerance) && tolerance > 0, 'tolerance', tolerance, 'a positive, finite number');
  const pending = world.findClearances({
    bodies,
    exclude,
    within: Math.max(tolerance, readDistance('within', within)),
  });
  const version = scene.pin();
  try {
    const indices = new Map(Array.from({ length: version.bodies.count }, (_, i) => [version.bodies.idOf(i), i]));
    const bodyOf = (id: number): Body => new Body().load(version.bodies, indices.get(id) as number);
    const clashes: Clash[] = [];
    let turnBegan = performance.now();
    for (const clearance of await pending) {
      if (performance.now() > turnBegan + LONGEST_TURN) {
        await new Promise((resume) => setTimeout(resume));
        turnBegan = performance.now();
      }
      clashes.push(judgePair(clearance, bodyOf(clearance.bodyA), bodyOf(clearance.bodyB), tolerance));
    }
    return clashes;
  } finally {
    scene.unpin(version);
  }
}
