import { MAX_COORDINATE } from '../../base/limits.js';
import { vec3At } from '../../geometry/vectors.js';
import type { BodyId, CastHit, CastHits, Vec3, World } from '../../index.js';
import { Flights, type Step } from '../swarm/flights.js';
import { NO_SLOT } from '../swarm/id-index.js';
import { FLIGHT, rowOf } from '../swarm/slots.js';
import { castsOf } from '../swarm/step-query.js';
import { Stepper } from '../swarm/stepper.js';
import { FlightsView } from '../swarm/view.js';
import type { WeaponType } from './armoury.js';
import type { Faults } from './faults.js';
import { castPool } from './pool-casting.js';
import { Pool, timeAhead, type Path } from './pool.js';
import { Salvo } from './salvo.js';
import type { Casting, Touch } from './touch.js';
import type { Shot } from './types.js';

/**
 * A combat's projectiles in a swarm. Two kinds of cast are no plain flight, and are made beside it: a bolt's first,
 * which starts at the muzzle, and those of a "stray", which has to sweep its path again or ends within its first step.
 * A pool takes a stray over for good, and the swarm keeps it only to be drawn.
 */
export class SwarmShots {
  readonly view: FlightsView;
  private readonly flights = new Flights(new Float64Array(3));
  private readonly stepper: Stepper;
  private readonly salvo: Salvo;
  readonly strayPool: Pool;
  /** By id: a stray's slot in the pool, and the first step that casts it from there. */
  readonly strays = new Map<number, { slot: number; since: number }>();
  /** By id, for those that have hit: the last step that may have cast them. */
  readonly spent = new Map<number, number>();
  /** By id, for those that were removed in flight: when, and the last step that cast them. */
  private readonly removed = new Map<number, { time: number; step: number }>();

  constructor(
    private readonly world: World,
    private readonly types: readonly WeaponType[],
  ) {
    const { flights } = this;
    const stepper = (this.stepper = new Stepper(world, flights));
    this.salvo = new Salvo(types, flights);
    this.strayPool = new Pool(types, Float64Array, (id) => this.spend(id));
    this.view = new FlightsView(() => {
      this.salvo.launch();
      return { flights, stepper };
    });
  }

  fire(id: number, weapon: number, shot: Shot): void {
    this.salvo.add(id, weapon, shot);
  }

  remove(id: number): void {
    const { flights } = this;
    this.salvo.launch();
    if (flights.find(id) !== NO_SLOT) this.removed.set(id, { time: flights.time, step: flights.steps });
    flights.remove(id);
    const stray = this.strays.get(id);
    if (stray) this.strayPool.life[stray.slot] = 0;
  }

  /** Throws what `advance` would, before anything has moved. */
  checkStep(dt: number): void {
    this.salvo.launch();
    this.stepper.check(dt);
  }

  advance(dt: number, faults: Faults): Casting[] {
    const { strayPool } = this;
    for (const id of this.flights.findTooFast(dt)) {
      this.remove(id);
      faults.add(() => `projectile ${id} was ended: its step passes the limit of ${MAX_COORDINATE.toExponential()}`);
    }
    const bolts = this.takeBolts(dt);
    const { step, result } = this.stepper.run(dt, ({ hits, slots }) => {
      const paths = Array.from(slots, (slot) => this.pathOf(this.flights.latestOf(slot), step));
      return () => this.touchesOf(hits, step, (cast) => paths[cast]);
    });
    // Nothing is left to try where a swarm's step fails, since the CPU has been tried.
    const castings: Casting[] = [{ arrival: result, sweepAllAgain() {} }];
    if (bolts.slots.length > 0) castings.push(this.castBolts(bolts, step));
    const strays = strayPool.advance(dt, faults);
    if (strays.sweep.count > 0) castings.push(castPool(this.world, strayPool, strays));
    return castings;
  }

  /** Once a step's touches have been judged. */
  settle(step: number): void {
    const { strayPool, strays, spent, removed } = this;
    strayPool.settle();
    for (const [id, { slot }] of strays) if (strayPool.isFree(slot) || strayPool.id[slot] !== id) strays.delete(id);
    for (const [id, last] of spent) {
      if (last > step) break;
      spent.delete(id);
    }
    for (const [id, last] of removed) {
      if (last.step > step) break;
      removed.delete(id);
    }
  }

  spend(id: number): void {
    this.flights.remove(id);
    this.spent.set(id, this.flights.steps);
  }

  sweepAgain(path: Path, drift?: Vec3): void {
    const end = Math.min(path.end, this.removed.get(path.id)?.time ?? Infinity);
    this.noteStray(path.id, this.strayPool.adopt({ ...path, end }, drift));
  }

  close(): void {
    this.stepper.close();
  }

  private noteStray(id: number, slot: number): void {
    this.strays.set(id, { slot, since: this.strayPool.steps + 1 });
  }

  /** The new bolts that live through the step, which the swarm is to leave out of it. */
  private takeBolts(dt: number): { slots: number[]; muzzles: number[] } {
    const { salvo, flights, types } = this;
    const [slots, muzzles]: number[][] = [[], []];
    for (let i = 0; i < salvo.count; i++) {
      const slot = types[salvo.weapon[i]].length > 0 ? flights.find(salvo.id[i]) : NO_SLOT;
      if (slot === NO_SLOT) continue;
      if (flights.slots.read(slot, FLIGHT.end) >= flights.time + dt) {
        flights.skipNextStep(slot);
        slots.push(slot);
        muzzles.push(salvo.muzzle[3 * i], salvo.muzzle[3 * i + 1], salvo.muzzle[3 * i + 2]);
        continue;
      }
      const { id, weapon, owner, velocity, end } = this.pathOf(slot, { from: flights.time });
      const lifetime = Math.max(end - flights.time, Number.MIN_VALUE);
      const shot = { position: vec3At(salvo.muzzle, 3 * i), velocity, owner, lifetime };
      this.noteStray(id, this.strayPool.spawn(id, weapon, shot));
    }
    salvo.clear();
    return { slots, muzzles };
  }

  private castBolts({ slots, muzzles }: { slots: number[]; muzzles: number[] }, step: Step): Casting {
    const { flights } = this;
    const { end, radius, mask, ignore, marginMask } = castsOf({ flights, step }, Uint32Array.from(slots));
    const options = { radius: radius.values, mask: mask.values, ignore: ignore.values, marginMask: marginMask.values };
    // The slots may be reused before the hits are judged.
    const rows = flights.copyRows(slots);
    const pathOf = (cast: number): Path => {
      const path = pathIn(rows, cast * FLIGHT.size, step.from);
      const arrears = timeAhead(this.types[path.weapon].length, ...path.velocity);
      return { ...path, start: vec3At(muzzles, 3 * cast), arrears };
    };
    return {
      arrival: this.world
        .castSegments({ start: muzzles, end, ...options, moving: true })
        .then((hits) => () => this.touchesOf(hits, step, pathOf)),
      sweepAllAgain: () => slots.forEach((_, cast) => this.sweepAgain(pathOf(cast))),
    };
  }

  private pathOf(slot: number, { from }: Pick<Step, 'from'>): Path {
    return pathIn(this.flights.slots.pageOf(slot), rowOf(slot), from);
  }

  private touchesOf(hits: CastHits, step: Step, pathOf: (cast: number) => Path): Touch[] {
    return Array.from(hits, (hit) => new SwarmTouch(this, pathOf(hit.query), hit)).filter(
      ({ id }) => step.number < (this.strays.get(id)?.since ?? Infinity),
    );
  }
}

/** From `time` on, for the projectile whose row is at `row`. */
function pathIn(rows: Float64Array, row: number, time: number): Path {
  const velocity = vec3At(rows, row + FLIGHT.velocity);
  const along = (axis: number): number =>
    rows[row + FLIGHT.position + axis] + velocity[axis] * (time - rows[row + FLIGHT.time]);
  return {
    id: rows[row + FLIGHT.id],
    weapon: rows[row + FLIGHT.tag],
    owner: rows[row + FLIGHT.ignore],
    start: [along(0), along(1), along(2)],
    velocity,
    time,
    arrears: 0,
    end: rows[row + FLIGHT.end],
  };
}

class SwarmTouch implements Touch {
  readonly id: number;
  readonly weapon: number;
  readonly owner: BodyId;

  constructor(
    private readonly shots: SwarmShots,
    private readonly path: Path,
    readonly hit: CastHit,
  ) {
    ({ id: this.id, weapon: this.weapon, owner: this.owner } = path);
  }

  isSpent(): boolean {
    return this.shots.spent.has(this.id);
  }

  countsIn(step: number): boolean {
    const stray = this.shots.strays.get(this.id);
    return !stray || this.shots.strayPool.isCurrent(stray.slot, step);
  }

  spend(): void {
    const stray = this.shots.strays.get(this.id);
    if (stray) this.shots.strayPool.endByHit(stray.slot);
    else this.shots.spend(this.id);
  }

  sweepAgain(drift: Vec3 | undefined): void {
    this.shots.sweepAgain(this.path, drift);
  }
}
