import { boxShape, capsuleShape, type CastHits } from 'octohit';
import { MISS, type CastAnswer, type CastJob, type Runner, type SingleJob } from '../types.js';
import type { Stage } from './octohit-stage.js';

export type ReadHits = Pick<CastHits, 'query' | 'body' | 'triangle' | 'fraction' | 'rechecked'>;

/** A result may compute its arrays when they are first read, so reading them is part of the work. */
export async function castAndRead(stage: Stage, cast: () => Promise<CastHits>): Promise<ReadHits> {
  const hits = await stage.query(cast);
  return stage.time(() => {
    const { query, body, triangle, fraction, rechecked } = hits;
    return { query, body, triangle, fraction, rechecked };
  });
}

function misses(count: number): CastAnswer & { triangle: Uint32Array } {
  const body = new Int32Array(count).fill(MISS);
  return { kind: 'cast', body, triangle: new Uint32Array(count), fraction: new Float64Array(count) };
}

export function closestHits(stage: Stage, hits: ReadHits, start: Float32Array): CastAnswer {
  const answer = misses(start.length / 3);
  const placeOf = stage.placeFinder();
  hits.query.forEach((cast, hit) => {
    answer.body[cast] = placeOf(hits.body[hit]);
    answer.triangle[cast] = hits.triangle[hit];
    answer.fraction[cast] = hits.fraction[hit];
  });
  return { ...answer, rechecked: hits.rechecked };
}

export function casts(stage: Stage, { start, end, radius, capsule, crate, exact, frames }: CastJob): Runner {
  const { world, ids } = stage;
  stage.fill();
  const movingIds = ids.subarray(0, frames ? frames[0].length / 16 : 0);
  const shape = crate ? boxShape([crate, crate, crate]) : capsule && capsuleShape(capsule.radius, capsule.height);
  const options = { start, end, radius, shape, exact, ...(crate && { blocking: true }) };
  let hits: ReadHits;
  return {
    async run(call) {
      if (frames) stage.time(() => world.setTransforms(movingIds, frames[call % frames.length]));
      hits = await castAndRead(stage, () => world.castSegments(options));
    },
    answer: () => closestHits(stage, hits, start),
  };
}

export function singleCasts(stage: Stage, { start, end }: SingleJob): Runner {
  const { world } = stage;
  stage.fill();
  const found = misses(start.length / 3);
  const [from, to] = [new Float32Array(3), new Float32Array(3)];
  return {
    run() {
      for (let cast = 0; cast < found.body.length; cast++) {
        for (let axis = 0; axis < 3; axis++) {
          from[axis] = start[3 * cast + axis];
          to[axis] = end[3 * cast + axis];
        }
        const hit = world.castSegment(from, to);
        if (!hit) continue;
        found.body[cast] = hit.body;
        found.triangle[cast] = hit.triangle;
        found.fraction[cast] = hit.fraction;
      }
    },
    answer: () => ({ ...found, body: found.body.map(stage.placeFinder()) }),
  };
}
