import { expect, test } from 'vitest';
import { bvhCpu } from '../../../demo/bench/suite/contenders/bvh-cpu.js';
import { octohitBackends } from '../../../demo/bench/suite/contenders/octohit.js';
import { knot } from '../../../demo/bench/suite/generated-assets.js';
import { measureJobs } from '../../../demo/bench/suite/measure.js';
import { checkTargets } from '../../../demo/bench/suite/targets.js';
import { WORKLOADS } from '../../../demo/bench/suite/workloads.js';

test("the benchmark holds acceleratedRaycast to raycast's hits, and each of its targets gets a figure", async () => {
  const assets = { level: async () => knot(2000), ships: async () => [knot(500)] };
  const results = await measureJobs(await WORKLOADS.picking.jobs(assets, 0.01), {
    contenders: [...octohitBackends, bvhCpu],
    rounds: 1,
    patience: Infinity,
    onProgress() {},
  });
  for (const { workload, contenders } of results) {
    expect(contenders[0].found, workload).toBeGreaterThan(0);
    expect(contenders[1].comparison, workload).toMatchObject({ missing: 0, extra: 0, different: 0 });
  }
  const figures = checkTargets(results).filter(({ target }) => target.startsWith('Picking'));
  expect(figures.map(({ value }) => value)).toEqual(Array(4).fill(expect.any(Number)));
});
