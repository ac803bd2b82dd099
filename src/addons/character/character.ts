import { notAWorld } from '../../base/describe.js';
import type { Vec3, Vec3Like, World } from '../../index.js';
import { moveFromNewPlace, moveOn, type Outcome } from './move.js';
import { Senses } from './senses.js';
import { readPoint, readSettings } from './settings.js';
import type { CharacterMove, CharacterOptions, Ground } from './types.js';
import { addScaled } from './vectors.js';

/** A capsule that walks. The game supplies gravity and jumps, as part of `travel`. */
export class Character {
  /** Of its feet. Write to it to teleport. Each move puts a new array here. */
  position: Vec3;
  readonly #senses: Senses;
  #last: Outcome | undefined;

  constructor(world: World, options: CharacterOptions) {
    if (typeof (world as Partial<World> | undefined)?.castSegment !== 'function') throw notAWorld(world);
    this.#senses = new Senses(world, readSettings(options));
    this.position = readPoint('position', options.position);
  }

  /** What it stood on when the last move ended. */
  get ground(): Ground | undefined {
    const footing = this.#last?.stance?.footing;
    if (!footing) return undefined;
    const { body, triangle, normal } = footing;
    return { body, triangle, normal: [normal[0], normal[1], normal[2]] };
  }

  /** First rides along with its ground, if that has moved since, and steps out of whatever it overlaps. */
  move(travel: Vec3Like): CharacterMove {
    const wanted = readPoint('travel', travel);
    const start = readPoint('position', this.position);
    const last = this.#last;
    const isInPlace =
      last !== undefined && last.feet[0] === start[0] && last.feet[1] === start[1] && last.feet[2] === start[2];
    this.#last = isInPlace ? moveOn(this.#senses, last, wanted) : moveFromNewPlace(this.#senses, start, wanted);
    const { feet, hits } = this.#last;
    this.position = [feet[0], feet[1], feet[2]];
    return { travel: addScaled(feet, start, -1), hits };
  }
}
