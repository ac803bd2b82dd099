import type { Clearance, Intersection } from 'octohit';
import { pairKey, type ClearanceJob, type Runner } from '../types.js';
import type { Stage } from './octohit-stage.js';

/** Times a body-body query. `list` gives a result's entries in the answer, from the places of its two bodies. */
function pairQuery<Found extends Pick<Clearance, 'bodyA' | 'bodyB'>>(
  stage: Stage,
  find: () => Promise<Found[]>,
  list: (found: Found, places: number[]) => [string, number][],
): Runner {
  stage.fill();
  let results: Found[] = [];
  return {
    async run() {
      results = await stage.query(find);
    },
    answer() {
      const placeOf = stage.placeFinder();
      const entries = results.flatMap((found) => list(found, [placeOf(found.bodyA), placeOf(found.bodyB)]));
      return { kind: 'pairs', pairs: new Map(entries) };
    },
  };
}

export function clash(stage: Stage): Runner {
  type Found = Pick<Intersection, 'bodyA' | 'bodyB' | 'trianglePairs'>;
  const find = async (): Promise<Found[]> =>
    (await stage.world.findIntersections()).map(({ bodyA, bodyB, trianglePairs }) => ({ bodyA, bodyB, trianglePairs }));
  return pairQuery(stage, find, ({ trianglePairs }, places) =>
    Array.from({ length: trianglePairs.length / 2 }, (_, i) => [
      pairKey(...places, trianglePairs[2 * i], trianglePairs[2 * i + 1]),
      0,
    ]),
  );
}

export function clearance(stage: Stage, { within }: ClearanceJob): Runner {
  const find = (): Promise<Clearance[]> => stage.world.findClearances({ within });
  return pairQuery(stage, find, ({ distance }, places) => [[pairKey(...places), distance]]);
}
