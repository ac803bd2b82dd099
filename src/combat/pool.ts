import { NO_BODY } from '../index.js';
import type { CastQuery, Vec3Like } from '../index.js';
import type { WeaponType } from './armoury.js';
import { check, checkPositive, checkVector } from './checks.js';
import type { Projectiles, Shot } from './types.js';

type Floats = Float32Array | Float64Array;
const FIRST_CAPACITY = 256;
const LARGEST_FLOAT32 = 3.4e38;
const WEAPON_OPTIONS = ['radius', 'mask', 'marginMask'] as const;

/** What is remembered of one step's casts until their results are in. Its arrays are used again afterwards. */
export interface Sweep {
  readonly step: number;
  /** When the step began. */
  readonly time: number;
  readonly count: number;
  /** By cast. */
  readonly slot: Uint32Array;
  readonly start: Floats;
}

function grown<T extends Floats | Uint16Array | Uint32Array>(array: T, length: number): T {
  const larger = new (array.constructor as new (length: number) => T)(length);
  larger.set(array);
  return larger;
}

/**
 * Projectiles in slots that never move. A slot is not reused while any unsettled step has cast it, so a late result
 * always finds the projectile that it is about, even one that has expired since.
 */
export class Pool implements Projectiles {
  count = 0;
  slotCount = 0;
  position: Floats;
  velocity: Floats;
  life = new Float64Array(0);
  weapon = new Uint16Array(0);
  owner = new Uint32Array(0);
  id = new Float64Array(0);
  /** Where the next cast starts. It is the last one's end, so a path has no gaps. */
  private reached: Floats;
  /** The last step that casts the slot. */
  private heldUntil = new Float64Array(0);
  /** Results of earlier steps are out of date. Infinity after a hit. */
  private validFrom = new Float64Array(0);

  /** Cast inputs that are not needed after the call. */
  private end: Floats;
  private ignore = new Uint32Array(0);
  private readonly varying: {
    option: (typeof WEAPON_OPTIONS)[number];
    byWeapon: Float64Array;
    byCast: Floats | Uint32Array;
  }[];

  private readonly unsettled: Sweep[] = [];
  private readonly spare: Sweep[] = [];
  private readonly lengths: Float64Array;
  private readonly largest: number;
  private steps = 0;
  private time = 0;
  private fired = 0;
  /** No slot below this is free. */
  private searchFrom = 0;

  constructor(
    private readonly types: readonly WeaponType[],
    private readonly FloatArray: Float32ArrayConstructor | Float64ArrayConstructor,
  ) {
    this.position = this.velocity = this.reached = this.end = new FloatArray(0);
    this.largest = FloatArray === Float32Array ? LARGEST_FLOAT32 : Number.MAX_VALUE;
    this.lengths = Float64Array.from(types, (type) => type.length);
    // An option on which all weapons agree is passed as one number, which costs nothing to upload.
    this.varying = WEAPON_OPTIONS.filter((option) => types.some((type) => type[option] !== types[0][option])).map(
      (option) => ({
        option,
        byWeapon: Float64Array.from(types, (type) => type[option]),
        byCast: option === 'radius' ? new FloatArray(0) : new Uint32Array(0),
      }),
    );
  }

  spawn(weapon: number, shot: Shot): number {
    const { position, velocity, owner = NO_BODY, lifetime = this.types[weapon].lifetime } = shot;
    checkVector('position', position, this.largest);
    checkVector('velocity', velocity, this.largest);
    check(owner === owner >>> 0, 'owner', owner, 'a body id');
    checkPositive('lifetime', lifetime);
    const slot = this.takeSlot();
    for (let axis = 0; axis < 3; axis++) {
      this.position[3 * slot + axis] = this.reached[3 * slot + axis] = position[axis];
      this.velocity[3 * slot + axis] = velocity[axis];
    }
    this.life[slot] = lifetime;
    this.weapon[slot] = weapon;
    this.owner[slot] = owner;
    this.validFrom[slot] = 0;
    this.count++;
    return (this.id[slot] = ++this.fired);
  }

  /** Moves every projectile, and returns the casts that cover the move. */
  advance(dt: number): { sweep: Sweep; query: CastQuery } {
    while (this.slotCount > 0 && this.isFree(this.slotCount - 1)) this.slotCount--;
    this.searchFrom = 0;
    const { position, velocity, life, weapon, owner, reached, heldUntil, end, ignore, lengths, slotCount } = this;
    const { slot: slots, start } = this.takeSweepArrays();
    const step = ++this.steps;
    let count = 0;
    let inFlight = 0;
    for (let slot = 0; slot < slotCount; slot++) {
      const left = life[slot];
      if (!(left > 0) && heldUntil[slot] !== step) continue;
      const flown = left > dt ? dt : left > 0 ? left : 0;
      life[slot] = left - flown;
      if (left > dt) inFlight++;
      heldUntil[slot] = step;

      const from = 3 * slot;
      const to = 3 * count;
      const length = lengths[weapon[slot]];
      const speed = length > 0 ? Math.sqrt(velocity[from] ** 2 + velocity[from + 1] ** 2 + velocity[from + 2] ** 2) : 0;
      const ahead = speed > 0 ? length / speed : 0;
      for (let axis = 0; axis < 3; axis++) {
        const along = velocity[from + axis];
        const moved = position[from + axis] + along * flown;
        position[from + axis] = moved;
        start[to + axis] = reached[from + axis];
        end[to + axis] = reached[from + axis] = moved + along * ahead;
      }
      ignore[count] = owner[slot];
      slots[count++] = slot;
    }

    const { radius, mask, marginMask } = this.types[0];
    const query: CastQuery = { start, end, count, ignore, radius, mask, marginMask, moving: true };
    for (const { option, byWeapon, byCast } of this.varying) {
      for (let cast = 0; cast < count; cast++) byCast[cast] = byWeapon[weapon[slots[cast]]];
      query[option] = byCast;
    }
    const sweep = { step, time: this.time, count, slot: slots, start };
    this.unsettled.push(sweep);
    this.count = inFlight;
    this.time += dt;
    return { sweep, query };
  }

  hasHit(slot: number): boolean {
    return this.validFrom[slot] === Infinity;
  }

  /** Whether what this step found for the slot still counts. */
  isCurrent(slot: number, sweep: Sweep): boolean {
    return this.validFrom[slot] <= sweep.step;
  }

  endByHit(slot: number): void {
    if (this.life[slot] > 0) this.count--;
    this.life[slot] = 0;
    this.validFrom[slot] = Infinity;
  }

  /**
   * Has the next step cover a projectile's path again from the start of this cast. The path is carried along at
   * `drift`, so that a body with that velocity meets it as it would have at the time.
   */
  sweepAgain(sweep: Sweep, cast: number, drift: Vec3Like = [0, 0, 0]): void {
    const slot = sweep.slot[cast];
    const lastSweep = this.unsettled[this.heldUntil[slot] - this.unsettled[0].step];
    const sinceExpiry = this.life[slot] > 0 ? 0 : this.time - lastSweep.time;
    for (let axis = 0; axis < 3; axis++) {
      this.reached[3 * slot + axis] = sweep.start[3 * cast + axis] + drift[axis] * (this.time - sweep.time);
      this.position[3 * slot + axis] += drift[axis] * sinceExpiry;
    }
    this.validFrom[slot] = this.heldUntil[slot] = this.steps + 1;
  }

  /** Lets go of the oldest unsettled step, and so of the slots that only it held. */
  settle(): void {
    this.spare.push(...this.unsettled.splice(0, 1));
  }

  private isFree(slot: number): boolean {
    return !(this.life[slot] > 0) && this.heldUntil[slot] <= this.steps - this.unsettled.length;
  }

  /** The lowest free slot, so that the pool closes up after a peak. */
  private takeSlot(): number {
    let slot = this.searchFrom;
    while (slot < this.slotCount && !this.isFree(slot)) slot++;
    if (slot === this.life.length) this.grow(Math.max(FIRST_CAPACITY, 2 * slot));
    if (slot === this.slotCount) this.slotCount++;
    this.searchFrom = slot + 1;
    return slot;
  }

  private takeSweepArrays(): Pick<Sweep, 'slot' | 'start'> {
    const capacity = this.life.length;
    const spare = this.spare.pop();
    if (spare?.slot.length === capacity) return spare;
    return { slot: new Uint32Array(capacity), start: new this.FloatArray(3 * capacity) };
  }

  private grow(capacity: number): void {
    this.position = grown(this.position, 3 * capacity);
    this.velocity = grown(this.velocity, 3 * capacity);
    this.reached = grown(this.reached, 3 * capacity);
    this.end = grown(this.end, 3 * capacity);
    this.weapon = grown(this.weapon, capacity);
    this.owner = grown(this.owner, capacity);
    this.id = grown(this.id, capacity);
    this.heldUntil = grown(this.heldUntil, capacity);
    this.validFrom = grown(this.validFrom, capacity);
    this.ignore = grown(this.ignore, capacity);
    for (const column of this.varying) column.byCast = grown(column.byCast, capacity);
    this.life = grown(this.life, capacity);
  }
}
