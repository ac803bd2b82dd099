import type { BlockedPoses, PointHits } from 'octohit';
import { findClashes, type Clash } from 'octohit/inspect';
import { pairKey, type PairAnswer, type PoseJob, type ReportJob, type Runner, type ScanJob } from '../types.js';
import type { Stage } from './octohit-stage.js';

const listed = (keys: Iterable<string>): PairAnswer => ({
  kind: 'pairs',
  pairs: new Map(Array.from(keys, (key) => [key, 0])),
});

export function posing(stage: Stage, { posed, transforms, exclude }: PoseJob): Runner {
  stage.fill();
  const { ids } = stage;
  const query = { bodies: ids.subarray(0, posed), transforms, exclude: exclude.map(([a, b]) => [ids[a], ids[b]]) };
  let blocked: BlockedPoses;
  return {
    async run() {
      blocked = await stage.query((world) => world.findBlockedPoses(query));
    },
    answer: () => listed(Array.from(blocked.pose, (pose) => pairKey(pose))),
  };
}

export function scanning(stage: Stage, { points, readsInside }: ScanJob): Runner {
  stage.fill();
  let hits: PointHits;
  let inside: Uint8Array | undefined;
  return {
    async run() {
      hits = await stage.query((world) => world.findClosestPoints({ points }));
      if (readsInside) inside = stage.time(() => hits.inside);
    },
    answer: () =>
      listed(Array.from(hits.triangle, (triangle, point) => pairKey(point, triangle, inside?.[point] ?? 0))),
  };
}

export function reporting(stage: Stage, { tolerance }: ReportJob): Runner {
  stage.fill();
  let clashes: Clash[];
  return {
    async run() {
      clashes = await findClashes(stage.world, { tolerance });
    },
    answer: () => listed(clashes.map(({ bodyA, bodyB, kind }) => `${pairKey(bodyA, bodyB)} ${kind}`)),
  };
}
