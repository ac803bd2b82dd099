import { Trials } from '../../scene/trials.js';
import { asLimit, DOUBTFUL, GIVEN_UP, INDEX_BITS, KIND_SHIFT, MODES, PAIR_RECORD } from '../kernel-layout.js';
import { AT_REST } from '../pairs/at-rest.js';
import { pairInput } from '../pairs/read.js';
import type { Findings, Query } from '../query.js';
import { readPoses, type PoseBatch } from './read.js';
import { PoseSolver } from './solver.js';
import type { BlockedPoses, PoseQuery } from './types.js';

/** The placed bodies of one job. */
const MOST_PLACED = 2 ** 14;

export const findBlockedPoses: Query<PoseQuery, PoseBatch, BlockedPoses> = {
  read: readPoses,
  kernels: [AT_REST.queue, AT_REST.search],
  async filter(batch, { bodies }, filters) {
    const { count, seeds } = batch;
    const trials = new Trials(bodies, seeds, batch.transforms);
    const input = pairInput(batch);
    Object.assign(input.params, { mode: MODES.any, within: asLimit(batch.within) });
    const findings: Findings[] = [];
    for (let from = 0, to; from < count && seeds.length > 0; from = to) {
      to = Math.min(count, from + Math.ceil(MOST_PLACED / seeds.length));
      const seedCount = (to - from) * seeds.length;
      const [{ records }] = await filters.eachPair({
        ...AT_REST,
        name: 'poses',
        seedCount,
        input,
        placed: { trials, from, to },
      });
      findings.push({ from, to, records });
    }
    return findings;
  },
  solve(batch, scene, findings) {
    const solver = new PoseSolver(batch, scene);
    let rechecked = 0;
    for (const { from, to, records } of findings ?? [{ from: 0, to: batch.count }]) {
      const byPose = records && groupByPose(records, scene.bodies.count, batch.seeds.length);
      for (let pose = from; pose < to; pose++) {
        const candidates = byPose?.get(pose - from);
        if (byPose && !candidates) continue;
        solver.begin(pose);
        if (!candidates) solver.search();
        if (candidates ? settle(solver, candidates) : findings) rechecked++;
      }
    }
    return { result: solver.publish(), rechecked };
  },
};

type Candidate = [kind: number, first: number, second: number, ofFirst: number, ofSecond: number];

/** In a job's records, the placed bodies follow the scene's, pose after pose. */
function groupByPose(records: Uint32Array, firstPlaced: number, size: number): Map<number, Candidate[]> {
  const byPose = new Map<number, Candidate[]>();
  const inPose = (body: number): number => (body < firstPlaced ? body : firstPlaced + ((body - firstPlaced) % size));
  for (let at = 0; at < records.length; at += PAIR_RECORD.size) {
    const [tagged, second] = [records[at + PAIR_RECORD.tagged], records[at + PAIR_RECORD.second]];
    const pose = Math.floor((Math.max(tagged & INDEX_BITS, second) - firstPlaced) / size);
    if (!byPose.has(pose)) byPose.set(pose, []);
    const triangles = [records[at + PAIR_RECORD.firstTriangle], records[at + PAIR_RECORD.secondTriangle]] as const;
    byPose.get(pose)?.push([tagged >>> KIND_SHIFT, inPose(tagged & INDEX_BITS), inPose(second), ...triangles]);
  }
  return byPose;
}

/** Returns whether the kernels left the pose to the CPU. Any but a doubtful record has stopped their search. */
function settle(solver: PoseSolver, candidates: Candidate[]): boolean {
  candidates.sort((a, b) => a[0] - b[0]);
  const blocker = candidates.find(([kind, ...pair]) => kind !== GIVEN_UP && solver.blocks(...pair));
  if (!blocker && candidates.some(([kind]) => kind !== DOUBTFUL)) solver.search();
  return !blocker || blocker[0] === DOUBTFUL;
}
