import type { Clearance, Contact, Impact, Intersection } from 'octohit';
import { pairKey, type ClearanceJob, type ContactJob, type ImpactJob, type PairScene, type Runner } from '../types.js';
import type { Stage } from './octohit-stage.js';

function fill(stage: Stage, { againstFirst }: PairScene): void {
  stage.fill();
  if (againstFirst) for (const id of stage.ids.subarray(1)) stage.world.updateBody(id, { layers: 2, mask: 1 });
}

/** Times a body-body query. `list` gives a result's entries in the answer, from the places of its two bodies. */
function pairQuery<Found extends Pick<Clearance, 'bodyA' | 'bodyB'>>(
  stage: Stage,
  find: () => Promise<Found[]>,
  list: (found: Found, places: number[]) => [string, number][],
): Runner {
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
  stage.fill();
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

export function clearance(stage: Stage, job: ClearanceJob): Runner {
  fill(stage, job);
  const find = (): Promise<Clearance[]> => stage.world.findClearances({ within: job.within });
  return pairQuery(stage, find, ({ distance }, places) => [[pairKey(...places), distance]]);
}

export function contacts(stage: Stage, job: ContactJob): Runner {
  fill(stage, job);
  const find = (): Promise<Contact[]> => stage.world.findContacts();
  return pairQuery(stage, find, (_, places) => [[pairKey(...places), 0]]);
}

export function impacts(stage: Stage, job: ImpactJob): Runner {
  fill(stage, job);
  stage.world.setTransforms(stage.ids, job.scene.poses, job.previous);
  const find = (): Promise<Impact[]> => stage.world.findImpacts();
  return pairQuery(stage, find, ({ fraction }, places) => [[pairKey(...places), fraction]]);
}
