// Jobs in which the world changes around a few casts.
import { pairKey, type AddJob, type PendingJob, type Runner, type SwapJob } from '../types.js';
import { castAndRead, closestHits, type ReadHits } from './octohit-casts.js';
import type { Stage } from './octohit-stage.js';

/** A world may put off its work until a query, so the first one is part of adding. */
export function adding(stage: Stage, { start, end }: AddJob): Runner {
  let hits: ReadHits;
  return {
    async run() {
      stage.time(() => stage.fill());
      hits = await castAndRead(stage, () => stage.world.castSegments({ start, end }));
    },
    answer: () => closestHits(stage, hits, start),
  };
}

export function swapping(stage: Stage, { start, end, held, swapped }: SwapJob): Runner {
  const { world, ids } = stage;
  stage.fill(held);
  let oldest = 0;
  function swap(): void {
    for (const last = oldest + swapped; oldest < last; oldest++) {
      world.removeBody(ids[oldest % ids.length]);
      stage.add((oldest + held) % ids.length);
    }
  }
  let hits: ReadHits;
  return {
    async run() {
      stage.time(swap);
      hits = await castAndRead(stage, () => world.castSegments({ start, end }));
    },
    answer: () => closestHits(stage, hits, start),
  };
}

export async function pending(stage: Stage, { start, end, mode, frames, lull }: PendingJob): Promise<Runner> {
  const { world, ids } = stage;
  stage.fill();
  const castAndMove = (from: Float32Array, to: Float32Array, call: number): Promise<ReadHits> =>
    castAndRead(stage, () => {
      const hits = world.castSegments({ start: from, end: to, mode });
      if (frames) stage.time(() => world.setTransform(ids[0], frames[call % frames.length]));
      return hits;
    });
  if (lull) for (const call of [0, 1]) await castAndMove(lull.start, lull.end, call);

  let hits: ReadHits;
  return {
    async run(call) {
      hits = await castAndMove(start, end, call);
    },
    answer() {
      const placeOf = stage.placeFinder();
      const keys = Array.from(hits.query, (cast, hit) => pairKey(cast, placeOf(hits.body[hit]), hits.triangle[hit]));
      return { kind: 'pairs', pairs: new Map(keys.map((key) => [key, 0])) };
    },
  };
}
