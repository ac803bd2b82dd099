import type { BodyId, CastHit, CastQuery, Vec3 } from '../../index.js';
import type { Pool, Sweep } from './pool.js';
import type { Casting, Touch } from './touch.js';
import type { CombatWorld } from './types.js';

class PoolTouch implements Touch {
  readonly id: number;
  readonly weapon: number;
  readonly owner: BodyId;
  private readonly slot: number;

  constructor(
    private readonly pool: Pool,
    private readonly sweep: Sweep,
    readonly hit: CastHit & { query: number },
  ) {
    this.slot = sweep.slot[hit.query];
    this.id = pool.id[this.slot];
    this.weapon = pool.weaponOf(this.slot);
    this.owner = pool.owner[this.slot];
  }

  isSpent(): boolean {
    return this.pool.hasHit(this.slot);
  }

  countsIn(step: number): boolean {
    return this.pool.isCurrent(this.slot, step);
  }

  spend(): void {
    this.pool.endByHit(this.slot);
  }

  sweepAgain(drift: Vec3 | undefined): void {
    this.pool.sweepAgain(this.sweep, this.hit.query, drift);
  }
}

/** Casts what a pool's `advance` gave. */
export function castPool(
  world: CombatWorld,
  pool: Pool,
  { sweep, query }: { sweep: Sweep; query: CastQuery },
): Casting {
  return {
    arrival: Promise.resolve(world.castSegments(query)).then(
      (hits) => () => pool.expiries.inTime(sweep, hits).map((hit) => new PoolTouch(pool, sweep, hit)),
    ),
    sweepAllAgain() {
      for (let cast = 0; cast < sweep.count; cast++) {
        if (pool.isCurrent(sweep.slot[cast], sweep.step)) pool.sweepAgain(sweep, cast);
      }
    },
  };
}
