import { checkVector, isInRange, readId, readPositive } from '../../base/checks.js';
import { MAX_COORDINATE, MAX_QUERIES } from '../../base/limits.js';
import { NO_BODY } from '../../index.js';
import type { CastQuery, Vec3 } from '../../index.js';
import type { WeaponType } from './armoury.js';
import { grown, type Floats } from './columns.js';
import { dashShareOf, Expiries } from './expiries.js';
import type { Faults } from './faults.js';
import type { Projectiles, Shot } from './types.js';

const FIRST_CAPACITY = 256;
const LARGEST_FLOAT32 = 3.4e38;
const WEAPON_OPTIONS = ['radius', 'mask', 'marginMask'] as const;

/** What is remembered of one step's casts until their results are in. Its arrays are used again afterwards. */
export interface Sweep {
  readonly step: number;
  /** When the step began. */
  readonly time: number;
  readonly dt: number;
  readonly count: number;
  /** The casts from here on are dashes: second casts of bolts that live for only a part of their first step. */
  readonly firstDash: number;
  /** By cast. */
  readonly slot: Uint32Array;
  readonly start: Floats;
}

type SweepArrays = Pick<Sweep, 'slot' | 'start'>;
type SweepCasts = SweepArrays & Pick<Sweep, 'firstDash' | 'count'>;

/** A cast to repeat with another end. */
interface Dash {
  cast: number;
  end: Vec3;
}

/** A projectile from the start of one of its casts on. */
export interface Path {
  readonly id: number;
  readonly weapon: number;
  readonly owner: number;
  readonly start: Vec3;
  readonly velocity: Vec3;
  /** When that cast began, how far `start` then lay behind the tip in flying time, and when its life ends. */
  readonly time: number;
  readonly arrears: number;
  readonly end: number;
}

/** How long a bolt takes to fly its own length. */
export function timeAhead(length: number, vx: number, vy: number, vz: number): number {
  const speed = length > 0 ? Math.sqrt(vx * vx + vy * vy + vz * vz) : 0;
  return speed > 0 ? length / speed : 0;
}

/**
 * Projectiles in slots that never move. A slot is not reused while any unsettled step has cast it, so a late result
 * always finds the projectile that it is about, even one that has expired since.
 */
export class Pool implements Projectiles {
  count = 0;
  slotCount = 0;
  steps = 0;
  position: Floats;
  velocity: Floats;
  life = new Float64Array(0);
  weapon = new Uint16Array(0);
  owner = new Uint32Array(0);
  id = new Float64Array(0);
  readonly expiries = new Expiries();
  /** Where the next cast starts. It is the last one's end, so a path has no gaps. */
  private reached: Floats;
  /** The last step that casts the slot. */
  private heldUntil = new Float64Array(0);
  /** Results of earlier steps are out of date. Infinity after a hit. */
  private validFrom = new Float64Array(0);
  /** The flying time that the cast of step `validFrom` makes up: a new bolt's length, or a path swept again. */
  private arrears = new Float64Array(0);
  /** Stands in for an entry of `weapon` that the game has spoilt. */
  private firedWith = new Uint16Array(0);
  /** By slot: the velocity that carries along a path that the next step sweeps again. */
  private readonly drifting = new Map<number, Vec3>();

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
  private time = 0;
  /** No slot below this is free. */
  private searchFrom = 0;

  constructor(
    private readonly types: readonly WeaponType[],
    private readonly FloatArray: Float32ArrayConstructor | Float64ArrayConstructor,
    private readonly onHit?: (id: number) => void,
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

  /** Returns its slot. */
  spawn(id: number, weapon: number, shot: Omit<Shot, 'weapon'>): number {
    const { position, velocity, owner = NO_BODY, lifetime = this.types[weapon].lifetime } = shot;
    checkVector('position', position, MAX_COORDINATE);
    checkVector('velocity', velocity, this.largest);
    readId('owner', owner);
    readPositive('lifetime', lifetime);
    const slot = this.takeSlot();
    for (let axis = 0; axis < 3; axis++) {
      this.position[3 * slot + axis] = this.reached[3 * slot + axis] = position[axis];
      this.velocity[3 * slot + axis] = velocity[axis];
    }
    this.life[slot] = lifetime;
    this.weapon[slot] = this.firedWith[slot] = weapon;
    this.owner[slot] = owner;
    this.validFrom[slot] = this.steps + 1;
    this.arrears[slot] = timeAhead(this.lengths[weapon], velocity[0], velocity[1], velocity[2]);
    this.count++;
    this.id[slot] = id;
    return slot;
  }

  /** Takes over a projectile whose path is to be swept again, as in `sweepAgain`, and returns its slot. */
  adopt({ id, weapon, owner, start, velocity, time, arrears, end }: Path, drift?: Vec3): number {
    const slot = this.spawn(id, weapon, { position: start, velocity, owner, lifetime: Infinity });
    const delay = this.time - time;
    this.carry(this.position, slot, velocity, Math.min(delay, end - time) + arrears - this.arrears[slot]);
    this.life[slot] = Math.max(end - this.time, 0);
    this.arrears[slot] = arrears + delay;
    this.heldUntil[slot] = this.steps + 1;
    if (drift) this.carryPath(slot, drift, delay, end);
    return slot;
  }

  /** Moves every projectile, and returns the casts that cover the move. */
  advance(dt: number, faults: Faults): { sweep: Sweep; query: CastQuery } {
    while (this.slotCount > 0 && this.isFree(this.slotCount - 1)) this.slotCount--;
    this.searchFrom = 0;
    this.carryFinishedPaths(dt);
    const { position, velocity, life, weapon, owner, reached, heldUntil, end, ignore, lengths, slotCount } = this;
    const arrays = this.takeSweepArrays();
    const { slot: slots, start } = arrays;
    const dashes: Dash[] = [];
    const step = ++this.steps;
    let count = 0;
    let inFlight = 0;
    for (let slot = 0; slot < slotCount; slot++) {
      const left = life[slot];
      if (left <= 0 && heldUntil[slot] !== step) continue;
      // A life of NaN makes the tip NaN.
      const flown = left > dt ? dt : left <= 0 ? 0 : left;
      const from = 3 * slot;
      const vx = velocity[from],
        vy = velocity[from + 1],
        vz = velocity[from + 2];
      const x = position[from] + vx * flown,
        y = position[from + 1] + vy * flown,
        z = position[from + 2] + vz * flown;
      const ahead = weapon[slot] < lengths.length ? timeAhead(lengths[weapon[slot]], vx, vy, vz) : NaN;
      const tipX = x + vx * ahead,
        tipY = y + vy * ahead,
        tipZ = z + vz * ahead;
      if (!isInRange(tipX, tipY, tipZ)) {
        // The slot comes round again, since a path that it flew earlier may be due for another sweep.
        this.endByFault(slot--, faults);
        continue;
      }

      const to = 3 * count;
      start[to] = reached[from];
      start[to + 1] = reached[from + 1];
      start[to + 2] = reached[from + 2];
      end[to] = reached[from] = tipX;
      end[to + 1] = reached[from + 1] = tipY;
      end[to + 2] = reached[from + 2] = tipZ;
      position[from] = x;
      position[from + 1] = y;
      position[from + 2] = z;
      life[slot] = left - flown;
      if (left > dt) inFlight++;
      else if (left > 0 && left < dt) this.extendLastCast(slot, count, left, dt, start, dashes);
      heldUntil[slot] = step;
      ignore[count] = owner[slot];
      slots[count++] = slot;
    }

    const sweep = { step, time: this.time, dt, ...this.withDashes(arrays, count, dashes) };
    this.unsettled.push(sweep);
    this.count = inFlight;
    this.time += dt;
    return { sweep, query: this.queryOf(sweep) };
  }

  weaponOf(slot: number): number {
    return this.weapon[slot] < this.types.length ? this.weapon[slot] : this.firedWith[slot];
  }

  hasHit(slot: number): boolean {
    return this.validFrom[slot] === Infinity;
  }

  /** Whether what this step found for the slot still counts. */
  isCurrent(slot: number, step: number): boolean {
    return this.validFrom[slot] <= step;
  }

  endByHit(slot: number): void {
    if (this.life[slot] > 0) this.count--;
    this.life[slot] = 0;
    this.validFrom[slot] = Infinity;
    this.onHit?.(this.id[slot]);
  }

  /**
   * Has the next step cover a projectile's path again from the start of this cast. The path is carried along at
   * `drift`, so that a body with that velocity meets it as it would have at the time.
   */
  sweepAgain(sweep: Sweep, cast: number, drift?: Vec3): void {
    const slot = sweep.slot[cast];
    const delay = this.time - sweep.time;
    for (let axis = 0; axis < 3; axis++) this.reached[3 * slot + axis] = sweep.start[3 * cast + axis];
    if (drift) this.carryPath(slot, drift, delay, this.life[slot] > 0 ? Infinity : this.endOfLife(slot));
    this.arrears[slot] = this.arrearsAt(slot, sweep.step) + delay;
    this.validFrom[slot] = this.heldUntil[slot] = this.steps + 1;
  }

  /** Lets go of the oldest unsettled step, and so of the slots that only it held. */
  settle(): void {
    this.spare.push(...this.unsettled.splice(0, 1));
  }

  private arrearsAt(slot: number, step: number): number {
    return this.validFrom[slot] === step ? this.arrears[slot] : 0;
  }

  private queryOf({ start, slot: slots, count }: Sweep): CastQuery {
    const { end, ignore, weapon } = this;
    const { radius, mask, marginMask } = this.types[0];
    const query: CastQuery = { start, end, count, ignore, radius, mask, marginMask, moving: true };
    for (const { option, byWeapon, byCast } of this.varying) {
      for (let cast = 0; cast < count; cast++) byCast[cast] = byWeapon[weapon[slots[cast]]];
      query[option] = byCast;
    }
    return query;
  }

  /**
   * Draws out the cast of a projectile with only `left` to live, to where the whole step would have taken it.
   *
   * A new bolt's cast starts at the muzzle and so trails its tip: when the life ends, some of the path is still to come.
   * A dash covers all of it in time.
   */
  private extendLastCast(slot: number, cast: number, left: number, dt: number, start: Floats, dashes: Dash[]): void {
    const { end, velocity, steps } = this;
    const lifeShare = left / dt;
    const arrears = this.arrearsAt(slot, steps);
    const isNewBolt = arrears > 0 && this.heldUntil[slot] !== steps;
    const hasDash = isNewBolt && this.addDash(cast, dashShareOf(lifeShare), start, dashes);
    const x = end[3 * cast] + velocity[3 * slot] * (dt - left),
      y = end[3 * cast + 1] + velocity[3 * slot + 1] * (dt - left),
      z = end[3 * cast + 2] + velocity[3 * slot + 2] * (dt - left);
    // A place that the projectile never reaches is no reason to end it.
    if (!isInRange(x, y, z)) return this.expiries.record(slot, steps, lifeShare, hasDash ? 0 : 1);
    end[3 * cast] = x;
    end[3 * cast + 1] = y;
    end[3 * cast + 2] = z;
    this.expiries.record(slot, steps, lifeShare, hasDash ? lifeShare : (arrears + left) / (arrears + dt));
  }

  /** Repeats a cast so fast that it reaches its present end at `share` of the step. False if a world would refuse that. */
  private addDash(cast: number, share: number, start: Floats, dashes: Dash[]): boolean {
    const along = (i: number): number => start[i] + (this.end[i] - start[i]) / share;
    const end: Vec3 = [along(3 * cast), along(3 * cast + 1), along(3 * cast + 2)];
    if (!isInRange(...end) || this.slotCount + dashes.length >= MAX_QUERIES) return false;
    dashes.push({ cast, end });
    return true;
  }

  /** Puts the dashes after the first `firstDash` casts. */
  private withDashes({ slot, start }: SweepArrays, firstDash: number, dashes: Dash[]): SweepCasts {
    const count = firstDash + dashes.length;
    if (count > slot.length) [slot, start] = [grown(slot, 2 * firstDash), grown(start, 6 * firstDash)];
    this.reserveCasts(slot.length);
    dashes.forEach(({ cast, end }, i) => {
      const dash = firstDash + i;
      slot[dash] = slot[cast];
      start.copyWithin(3 * dash, 3 * cast, 3 * cast + 3);
      this.end.set(end, 3 * dash);
      this.ignore[dash] = this.ignore[cast];
    });
    return { slot, start, firstDash, count };
  }

  /** Moves a slot's point, unless that takes it out of range. */
  private carry(points: Floats, slot: number, drift: Vec3, time: number): void {
    const moved = drift.map((speed, axis) => points[3 * slot + axis] + speed * time);
    if (isInRange(moved[0], moved[1], moved[2])) points.set(moved, 3 * slot);
  }

  private carryPath(slot: number, drift: Vec3, delay: number, end: number): void {
    this.carry(this.reached, slot, drift, delay);
    this.drifting.set(slot, drift);
    if (end < this.time) this.carry(this.position, slot, drift, this.time - end);
  }

  private endOfLife(slot: number): number {
    const last = this.unsettled[this.heldUntil[slot] - this.unsettled[0].step];
    return last.time + last.dt * this.expiries.lifeShareOf(slot, last.step);
  }

  /** The end of a finished path is met at the end of the step, by when the body has moved on by `dt` more. */
  private carryFinishedPaths(dt: number): void {
    for (const [slot, drift] of this.drifting) if (!(this.life[slot] > 0)) this.carry(this.position, slot, drift, dt);
    this.drifting.clear();
  }

  /** Ends a projectile that can't be cast, at rest where it was last sound. What it touched before still counts. */
  private endByFault(slot: number, faults: Faults): void {
    const { position, velocity, life } = this;
    const [from, to] = [3 * slot, 3 * slot + 3];
    if (!(life[slot] <= 0)) faults.add(() => `projectile ${this.id[slot]} was ended: ${this.describeFault(slot)}`);
    // For a path that is due again, `reached` is its start.
    const isDue = this.heldUntil[slot] === this.steps;
    if (!isDue || !isInRange(position[from], position[from + 1], position[from + 2])) {
      position.set(this.reached.subarray(from, to), from);
    }
    velocity.fill(0, from, to);
    life[slot] = 0;
    this.weapon[slot] = this.weaponOf(slot);
  }

  private describeFault(slot: number): string {
    if (Number.isNaN(this.life[slot])) return 'its life is NaN';
    if (this.weapon[slot] !== this.weaponOf(slot)) return `its weapon is ${this.weapon[slot]}, which names none`;
    const [position, velocity] = [this.position, this.velocity].map((all) =>
      all.subarray(3 * slot, 3 * slot + 3).join(', '),
    );
    const limit = MAX_COORDINATE.toExponential();
    return `its position is [${position}] and its velocity [${velocity}], but its path must be finite and within ±${limit}`;
  }

  /** A life of NaN holds its slot until a step has reported it. */
  isFree(slot: number): boolean {
    return this.life[slot] <= 0 && this.heldUntil[slot] <= this.steps - this.unsettled.length;
  }

  /** The lowest free slot, so that the pool closes up after a peak. */
  private takeSlot(): number {
    let slot = this.searchFrom;
    while (slot < this.slotCount && !this.isFree(slot)) slot++;
    if (slot === MAX_QUERIES) throw new RangeError(`the pool has reached the limit of ${MAX_QUERIES} projectiles`);
    if (slot === this.life.length) this.grow(Math.max(FIRST_CAPACITY, 2 * slot));
    if (slot === this.slotCount) this.slotCount++;
    this.searchFrom = slot + 1;
    return slot;
  }

  private takeSweepArrays(): SweepArrays {
    const capacity = this.life.length;
    const spare = this.spare.pop();
    if (spare && spare.slot.length >= capacity) return spare;
    return { slot: new Uint32Array(capacity), start: new this.FloatArray(3 * capacity) };
  }

  private grow(capacity: number): void {
    this.position = grown(this.position, 3 * capacity);
    this.velocity = grown(this.velocity, 3 * capacity);
    this.reached = grown(this.reached, 3 * capacity);
    this.weapon = grown(this.weapon, capacity);
    this.owner = grown(this.owner, capacity);
    this.id = grown(this.id, capacity);
    this.heldUntil = grown(this.heldUntil, capacity);
    this.validFrom = grown(this.validFrom, capacity);
    this.arrears = grown(this.arrears, capacity);
    this.firedWith = grown(this.firedWith, capacity);
    this.expiries.grow(capacity);
    this.reserveCasts(capacity);
    this.life = grown(this.life, capacity);
  }

  private reserveCasts(count: number): void {
    if (count <= this.ignore.length) return;
    this.end = grown(this.end, 3 * count);
    this.ignore = grown(this.ignore, count);
    for (const column of this.varying) column.byCast = grown(column.byCast, count);
  }
}
