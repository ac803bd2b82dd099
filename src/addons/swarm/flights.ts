import { copyDoubles } from '../../base/arrays.js';
import { IndexSet } from '../../base/index-set.js';
import { MAX_COORDINATE, MAX_QUERIES } from '../../base/limits.js';
import type { Records } from '../../base/record.js';
import { asRadius } from '../../queries/shapes/input.js';
import type { Resident } from '../../queries/filters.js';
import { writeCorrections } from '../../queries/items/columns.js';
import { Deadlines } from './deadlines.js';
import { IdIndex, NO_SLOT } from './id-index.js';
import type { Volley } from './read-launch.js';
import { PROJECTILE } from './records.js';
import { FLIGHT, OPEN, rowOf, Slots, SPENT } from './slots.js';

export const MAX_PROJECTILES = MAX_QUERIES;
/** Once fewer than one in so many slots are taken, a step moves up to MOST_MOVED of the last projectiles down. */
const SPARSE = 4;
const MOST_MOVED = 4096;

/** A step that has been begun and not yet settled. */
export interface Step {
  /** Counted from 1. */
  readonly number: number;
  readonly from: number;
  readonly to: number;
  /** It casts no slot from this one on. */
  readonly slotCount: number;
  /** The slots that no later step casts, which are free once it is settled. */
  readonly ended: number[];
}

/**
 * A swarm's projectiles and its clock. Nothing here costs time for a projectile that merely flies on. A slot stays as
 * it is for as long as an unsettled step casts it.
 */
export class Flights implements Resident {
  readonly recordSize = PROJECTILE.size;
  readonly changed = new IndexSet();
  readonly slots = new Slots();
  time = 0;
  steps = 0;
  inFlight = 0;
  /** How many of the slots that are taken have a radius. */
  spheres = 0;
  private lastId = 0;
  /** No projectile is faster along any axis. */
  private topSpeed = 0;
  private readonly unsettled: Step[] = [];
  private readonly deadlines = new Deadlines();
  private readonly ids = new IdIndex((slot) => this.slots.read(slot, FLIGHT.id));
  /** Where the projectile of a slot has gone on. */
  private readonly moves = new Map<number, number>();
  private readonly pull: number;

  constructor(readonly acceleration: Float64Array) {
    this.pull = Math.max(...acceleration.map(Math.abs));
  }

  /** The slots that the GPU must have. */
  get count(): number {
    return this.unsettled.reduce((most, step) => Math.max(most, step.slotCount), this.slots.end);
  }

  /** The slot of a projectile in flight, or NO_SLOT. */
  find(id: number): number {
    return this.ids.find(id);
  }

  /** For a slot that an unsettled step casts: where its projectile has been moved since, if anywhere. */
  latestOf(slot: number): number {
    const next = this.moves.get(slot);
    return next === undefined ? slot : this.latestOf(next);
  }

  isCastBy(slot: number, { number }: Step): boolean {
    return this.slots.read(slot, FLIGHT.lastStep) >= number && this.slots.read(slot, FLIGHT.firstStep) <= number;
  }

  writePosition(slot: number, time: number, out: Float64Array, into: number): void {
    const rows = this.slots.pageOf(slot);
    const row = rowOf(slot);
    const age = time - rows[row + FLIGHT.time];
    for (let axis = 0; axis < 3; axis++) {
      const velocity = rows[row + FLIGHT.velocity + axis] + (this.acceleration[axis] * age) / 2;
      out[into + axis] = rows[row + FLIGHT.position + axis] + velocity * age;
    }
  }

  copyRows(slots: readonly number[]): Float64Array {
    const rows = new Float64Array(FLIGHT.size * slots.length);
    slots.forEach((slot, i) => copyDoubles(this.slots.pageOf(slot), rowOf(slot), rows, FLIGHT.size * i, FLIGHT.size));
    return rows;
  }

  /** For a projectile that has just been launched. */
  skipNextStep(slot: number): void {
    this.slots.pageOf(slot)[rowOf(slot) + FLIGHT.firstStep]++;
  }

  checkRoom(count: number): void {
    if (this.slots.taken + count <= MAX_PROJECTILES) return;
    throw new RangeError(
      `the swarm has ${this.slots.taken} projectiles, and ${count} more pass the limit of ${MAX_PROJECTILES}`,
    );
  }

  /** Returns the first one's id. Without `ids` they are numbered on from the last. */
  launch(volley: Volley, ids?: Float64Array): number {
    const { count, position, velocity, lifetime, radius, mask, ignore, marginMask, tag } = volley;
    const { slots, time } = this;
    this.checkRoom(count);
    this.ids.fit(this.inFlight + count);
    this.deadlines.resize(Math.max(slots.end, Slots.roomFor(slots.taken + count)));
    for (let i = 0; i < count; i++) {
      const slot = slots.take();
      const rows = slots.pageOf(slot);
      const row = rowOf(slot);
      copyDoubles(position, 3 * i, rows, row + FLIGHT.position, 3);
      copyDoubles(velocity, 3 * i, rows, row + FLIGHT.velocity, 3);
      rows[row + FLIGHT.time] = time;
      rows[row + FLIGHT.end] = lifetime.values[i * lifetime.step];
      this.endWithinRange(rows, row);
      rows[row + FLIGHT.id] = ids ? ids[i] : this.lastId + 1 + i;
      rows[row + FLIGHT.radius] = radius.values[i * radius.step];
      rows[row + FLIGHT.mask] = mask.values[i * mask.step];
      rows[row + FLIGHT.ignore] = ignore.values[i * ignore.step];
      rows[row + FLIGHT.marginMask] = marginMask.values[i * marginMask.step];
      rows[row + FLIGHT.tag] = tag.values[i * tag.step];
      this.open(slot);
    }
    return (this.lastId += count) - count + 1;
  }

  remove(id: number): void {
    const slot = this.find(id);
    if (slot !== NO_SLOT) this.cutShort(slot);
  }

  /** For a slot that an unsettled step casts. No step casts its projectile any more. */
  spend(slot: number): void {
    if (this.slots.read(slot, FLIGHT.lastStep) === OPEN) this.cutShort(slot);
    this.slots.pageOf(slot)[rowOf(slot) + FLIGHT.lastStep] = SPENT;
    const next = this.moves.size > 0 ? this.moves.get(slot) : undefined;
    if (next !== undefined) this.spend(next);
  }

  checkClock(dt: number): void {
    if (this.time + dt <= MAX_COORDINATE) return;
    throw new RangeError(`dt is ${dt}, but the time may not pass the limit of ${MAX_COORDINATE.toExponential()}`);
  }

  checkStep(dt: number): void {
    this.checkClock(dt);
    const id = this.findTooFast(dt).at(0);
    if (id === undefined) return;
    const limit = MAX_COORDINATE.toExponential();
    throw new RangeError(`dt is ${dt}, but the step of projectile ${id} may not pass the limit of ${limit}`);
  }

  /** The ids of those whose step could be longer than a cast may be. */
  findTooFast(dt: number): number[] {
    const { slots } = this;
    const ids: number[] = [];
    if (this.allows(this.topSpeed, dt)) return ids;
    // The one that set it may have ended long ago.
    this.topSpeed = 0;
    for (let slot = 0; slot < slots.end; slot++) {
      if (slots.read(slot, FLIGHT.lastStep) !== OPEN) continue;
      let speed = this.pull * (slots.read(slot, FLIGHT.end) - slots.read(slot, FLIGHT.time));
      for (let axis = 0; axis < 3; axis++) speed += Math.abs(slots.read(slot, FLIGHT.velocity + axis));
      this.topSpeed = Math.max(this.topSpeed, speed);
      if (!this.allows(speed, dt)) ids.push(slots.read(slot, FLIGHT.id));
    }
    return ids;
  }

  beginStep(dt: number): Step {
    this.closeUp();
    const step = { number: ++this.steps, from: this.time, to: (this.time += dt), slotCount: this.slots.end, ended: [] };
    this.unsettled.push(step);
    this.deadlines.takeDue(step.to, step.ended);
    for (const slot of step.ended) this.close(slot);
    return step;
  }

  /** Lets go of the oldest unsettled step. */
  settle(): void {
    for (const slot of this.unsettled.shift()?.ended ?? []) this.free(slot);
    this.slots.trim(this.count);
    this.deadlines.resize(this.slots.end);
    this.ids.fit(this.inFlight);
    // Without a GPU nobody else empties it.
    if (this.changed.size > 2 * this.count) this.changed.keepBelow(this.count);
  }

  write(slot: number, { words, floats }: Records, at: number): void {
    const rows = this.slots.pageOf(slot);
    const row = rowOf(slot);
    for (let axis = 0; axis < 3; axis++) {
      floats[at + PROJECTILE.position + axis] = rows[row + FLIGHT.position + axis];
      floats[at + PROJECTILE.velocity + axis] = rows[row + FLIGHT.velocity + axis];
    }
    writeCorrections(rows, row + FLIGHT.position, words, at + PROJECTILE.corrections);
    const time = rows[row + FLIGHT.time];
    floats[at + PROJECTILE.timeHigh] = time;
    floats[at + PROJECTILE.timeLow] = time - Math.fround(time);
    floats[at + PROJECTILE.lifetime] = (rows[row + FLIGHT.end] - time) * (1 + 2 ** -23);
    floats[at + PROJECTILE.radius] = asRadius(rows[row + FLIGHT.radius]);
    words[at + PROJECTILE.tag] = rows[row + FLIGHT.tag];
    words[at + PROJECTILE.mask] = rows[row + FLIGHT.mask];
    words[at + PROJECTILE.ignore] = rows[row + FLIGHT.ignore];
    words[at + PROJECTILE.marginMask] = rows[row + FLIGHT.marginMask];
  }

  private allows(speed: number, dt: number): boolean {
    return (speed + this.pull * dt) * dt <= MAX_COORDINATE;
  }

  /** Turns the lifetime that `end` holds into a time, no later than that at which it could leave the range of coordinates. */
  private endWithinRange(rows: Float64Array, row: number): void {
    const { pull } = this;
    let speed = 0,
      room = MAX_COORDINATE;
    for (let axis = 0; axis < 3; axis++) {
      speed += Math.abs(rows[row + FLIGHT.velocity + axis]);
      room = Math.min(room, MAX_COORDINATE - Math.abs(rows[row + FLIGHT.position + axis]));
    }
    const longest = (2 * room) / (speed + Math.sqrt(speed * speed + 2 * pull * room) + Number.MIN_VALUE);
    const lifetime = Math.min(rows[row + FLIGHT.end], longest, 2 * MAX_COORDINATE);
    rows[row + FLIGHT.end] = this.time + lifetime;
    if (speed + pull * lifetime > this.topSpeed) this.topSpeed = speed + pull * lifetime;
  }

  /** Puts the projectile in a slot into flight, from the next step on. */
  private open(slot: number): void {
    const rows = this.slots.pageOf(slot);
    const row = rowOf(slot);
    rows[row + FLIGHT.firstStep] = this.steps + 1;
    rows[row + FLIGHT.lastStep] = OPEN;
    this.deadlines.set(slot, rows[row + FLIGHT.end]);
    this.ids.add(rows[row + FLIGHT.id], slot);
    this.changed.add(slot);
    this.spheres += +(rows[row + FLIGHT.radius] > 0);
    this.inFlight++;
  }

  /** The steps begun so far are the last to cast it. */
  private close(slot: number): void {
    const rows = this.slots.pageOf(slot);
    rows[rowOf(slot) + FLIGHT.lastStep] = this.steps;
    this.ids.delete(rows[rowOf(slot) + FLIGHT.id], slot);
    if (--this.inFlight === 0) this.topSpeed = 0;
  }

  private cutShort(slot: number): void {
    this.close(slot);
    this.deadlines.clear(slot);
    this.slots.pageOf(slot)[rowOf(slot) + FLIGHT.end] = this.time;
    this.changed.add(slot);
    const last = this.unsettled.at(-1);
    if (last) last.ended.push(slot);
    else this.free(slot);
  }

  private free(slot: number): void {
    if (this.spheres > 0 && this.slots.read(slot, FLIGHT.radius) > 0) this.spheres--;
    if (this.moves.size > 0) this.moves.delete(slot);
    this.slots.give(slot);
  }

  /** A few survivors in high slots must not keep the memory, and the threads, of a peak. */
  private closeUp(): void {
    const { slots } = this;
    const wanted = SPARSE * slots.taken + MOST_MOVED;
    const lowest = Math.max(wanted, slots.end - 16 * MOST_MOVED);
    for (let slot = slots.end - 1, moved = 0; slot >= lowest && moved < MOST_MOVED; slot--) {
      // Whoever has a projectile skip this step goes on using its slot.
      if (slots.read(slot, FLIGHT.lastStep) !== OPEN || slots.read(slot, FLIGHT.firstStep) > this.steps + 1) continue;
      const lower = slots.take();
      copyDoubles(slots.pageOf(slot), rowOf(slot), slots.pageOf(lower), rowOf(lower), FLIGHT.size);
      this.moves.set(slot, lower);
      const { topSpeed } = this;
      this.cutShort(slot);
      this.open(lower);
      this.topSpeed = topSpeed;
      moved++;
    }
  }
}
