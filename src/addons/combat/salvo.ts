import { fitted } from '../../base/arrays.js';
import { checkVector, readId, readPositive } from '../../base/checks.js';
import { MAX_COORDINATE } from '../../base/limits.js';
import { NO_BODY } from '../../index.js';
import type { Flights } from '../swarm/flights.js';
import type { WeaponType } from './armoury.js';
import { timeAhead } from './pool.js';
import type { Shot } from './types.js';

/** The shots that have been fired since the last step, gathered for one launch. A swarm has each by its tip. */
export class Salvo {
  count = 0;
  /** How many of them a swarm has been given. */
  private launched = 0;
  id = new Float64Array(0);
  muzzle = new Float64Array(0);
  weapon = new Uint32Array(0);
  private tip = new Float64Array(0);
  private velocity = new Float64Array(0);
  private lifetime = new Float64Array(0);
  private owner = new Uint32Array(0);

  constructor(
    private readonly types: readonly WeaponType[],
    private readonly flights: Flights,
  ) {}

  add(id: number, weapon: number, shot: Shot): void {
    const { position, velocity, owner = NO_BODY, lifetime = this.types[weapon].lifetime } = shot;
    checkVector('position', position, MAX_COORDINATE);
    checkVector('velocity', velocity, MAX_COORDINATE);
    readId('owner', owner);
    readPositive('lifetime', lifetime);
    this.flights.checkRoom(this.count - this.launched + 1);
    if (this.count === this.id.length) this.resize(this.count + 1);
    const ahead = timeAhead(this.types[weapon].length, velocity[0], velocity[1], velocity[2]);
    const at = this.count++;
    for (let axis = 0; axis < 3; axis++) {
      const tip = position[axis] + velocity[axis] * ahead;
      this.muzzle[3 * at + axis] = position[axis];
      this.tip[3 * at + axis] = Math.max(-MAX_COORDINATE, Math.min(tip, MAX_COORDINATE));
      this.velocity[3 * at + axis] = velocity[axis];
    }
    this.id[at] = id;
    this.weapon[at] = weapon;
    this.lifetime[at] = lifetime;
    this.owner[at] = owner;
  }

  launch(): void {
    const { launched: from, count: to, types } = this;
    if (from === to) return;
    const tag = this.weapon.subarray(from, to);
    const each = <Values>(values: Values): { values: Values; step: 1 } => ({ values, step: 1 });
    const volley = {
      count: to - from,
      position: this.tip.subarray(3 * from),
      velocity: this.velocity.subarray(3 * from),
      lifetime: each(this.lifetime.subarray(from)),
      radius: each(new Float64Array(to - from).map((_, i) => types[tag[i]].radius)),
      mask: each(tag.map((weapon) => types[weapon].mask)),
      ignore: each(this.owner.subarray(from)),
      marginMask: each(tag.map((weapon) => types[weapon].marginMask)),
      tag: each(tag),
    };
    this.flights.launch(volley, this.id.subarray(from));
    this.launched = to;
  }

  clear(): void {
    this.resize(this.count);
    this.count = this.launched = 0;
  }

  private resize(count: number): void {
    const { length } = (this.id = fitted(this.id, count));
    for (const column of ['muzzle', 'tip', 'velocity'] as const) this[column] = fitted(this[column], 3 * length);
    for (const column of ['weapon', 'owner'] as const) this[column] = fitted(this[column], length);
    this.lifetime = fitted(this.lifetime, length);
  }
}
