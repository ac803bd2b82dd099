import { checkArray, checkCount, checkObject, readId, readLength } from '../../base/checks.js';
import { checkPlacement, readMatrices } from '../../scene/check-placement.js';
import { readFilter, type PairBatch } from '../pairs/read.js';
import type { Caller } from '../query.js';
import type { PoseQuery } from './types.js';

export interface PoseBatch extends PairBatch {
  readonly count: number;
  /** The bodies that are posed. Those that have been removed are left out. */
  readonly seeds: Uint32Array;
  /** For each pose, 16 numbers for each seed. */
  readonly transforms: Float64Array;
}

export function readPoses(query: PoseQuery, caller: Caller): PoseBatch {
  checkObject('query', query);
  const { bodies, transforms, margin = 0, exclude } = query;
  checkArray('bodies', bodies);
  checkArray('transforms', transforms);
  const count = transforms.length / (16 * bodies.length) || 0;
  if (!Number.isInteger(count)) {
    throw new RangeError(
      `transforms has ${transforms.length} numbers, but must have ${16 * bodies.length} for each pose`,
    );
  }
  checkCount(count);
  const places = new Map<number, number>();
  for (let i = 0; i < bodies.length; i++) {
    const index = caller.scene.indexOf(readId(`bodies[${i}]`, bodies[i]));
    if (index === undefined) continue;
    if (places.has(index)) throw new RangeError(`bodies[${i}] is ${bodies[i]}, which is listed twice`);
    places.set(index, i);
  }
  const seeds = Uint32Array.from(places.keys()).sort();
  const given = readMatrices('transforms', transforms, count * bodies.length, new Float64Array(16));
  const copy = new Float64Array(16 * count * seeds.length);
  const meshes = Array.from(seeds, (index) => caller.scene.bodies.meshOf(index));
  const listedAt = seeds.map((index) => places.get(index) as number);
  for (let pose = 0, at = 0; pose < count; pose++) {
    for (let seed = 0; seed < seeds.length; seed++) {
      const matrix = pose * bodies.length + listedAt[seed];
      checkPlacement(meshes[seed], given, undefined, matrix);
      for (let i = 0; i < 16; i++) copy[at++] = given.floats[16 * matrix + i];
    }
  }
  const { excluded } = readFilter({ exclude }, caller);
  return { count, seeds, transforms: copy, excluded, within: readLength('margin', margin), blocking: false };
}
