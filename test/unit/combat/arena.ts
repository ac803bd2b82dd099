import { buildMesh, createWorld } from 'octohit';
import { Combat } from 'octohit/combat';
import type { CombatOptions, ProjectileHit, ShipOptions, Weapon } from 'octohit/combat';
import { box } from '../../support/shapes.js';
import { translation } from '../../support/transforms.js';

export const LAGS = [0, 1, 3];
export const bullet: Weapon = { shieldDamage: 10, hullDamage: 4, lifetime: 100 };

/** From -1 to 1 on each axis. */
export const cube = buildMesh(box(1));

/** A CPU world with cubes along the x axis, and steps of one unit of time. */
export async function createArena(options: Partial<CombatOptions> = {}) {
  const world = await createWorld({ backend: 'cpu' });
  const { weapons = [bullet] } = options;
  const combat = new Combat(world, { ...options, weapons });
  const addCube = (x: number, y = 0) => world.addBody(cube, { transform: translation(x, y, 0) });
  return {
    world,
    combat,
    addCube,
    addShip: (x: number, ship: Partial<ShipOptions> = {}) =>
      combat.addShip(addCube(x), { hull: 100, position: [x, 0, 0], ...ship }),
    /** Along +x, off the diagonals of the cubes' faces. */
    shoot: ({ x = 0, y = 0.25, speed = 1, weapon = weapons[0], owner = 0, lifetime = weapon.lifetime } = {}) =>
      combat.fire({ weapon, position: [x, y, 0.5], velocity: [speed, 0, 0], owner, lifetime }),
    /** Takes `steps` steps with results `lag` steps late, and then waits for the rest. */
    async play(steps: number, lag = 0, beforeStep?: (step: number) => void) {
      const hits: ProjectileHit[] = [];
      for (let step = 1; step <= steps; step++) {
        beforeStep?.(step);
        combat.step(1);
        hits.push(...(await combat.resolve(lag)));
      }
      return [...hits, ...(await combat.resolve())];
    },
  };
}

export const outcomes = (hits: ProjectileHit[]) => hits.map((hit) => [hit.projectile, hit.kind, hit.body]);
