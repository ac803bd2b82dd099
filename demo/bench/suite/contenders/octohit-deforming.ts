import type { ClothJob, Runner, SkinJob } from '../types.js';
import { castAndRead, casts, closestHits, type ReadHits } from './octohit-casts.js';
import type { Stage } from './octohit-stage.js';

const SHOTS_WHILE_CRUMPLING = 1000;

export function skinning(stage: Stage, { frames, start, end }: SkinJob): Runner {
  const { world, ids } = stage;
  stage.fill();
  let hits: ReadHits;
  return {
    async run(call) {
      stage.time(() => frames[call % frames.length].forEach((joints, place) => world.setJoints(ids[place], joints)));
      hits = await castAndRead(stage, () => world.castSegments({ start, end }));
    },
    answer: () => closestHits(stage, hits, start),
  };
}

/** The frames follow each other at once, which leaves less time for a new tree than a display's would. */
export async function crumpling(stage: Stage, job: ClothJob): Promise<Runner> {
  const { scene, positions, frames, start, end } = job;
  const runner = casts(stage, { kind: 'cast', scene, start, end, radius: 0 });
  const flat = scene.shapes[0].positions;
  const now = new Float32Array(flat.length);
  const few = { start: start.slice(0, 3 * SHOTS_WHILE_CRUMPLING), end: end.slice(0, 3 * SHOTS_WHILE_CRUMPLING) };
  for (let frame = 1; frame <= frames; frame++) {
    for (let i = 0; i < now.length; i++) now[i] = positions[i] + (1 - frame / frames) * (flat[i] - positions[i]);
    stage.world.setVertices(stage.ids[0], now);
    await stage.world.castSegments(few);
  }
  return runner;
}
