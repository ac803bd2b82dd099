// The benchmark in Node. run.js bundles and starts it. The suite itself is shared with the demo site's page.
import { mkdirSync, writeFileSync } from 'node:fs';
import { availableParallelism, cpus } from 'node:os';
import { dirname } from 'node:path';
import { pathToFileURL } from 'node:url';
import { requestDevice } from '../../demo/bench/suite/adapter.js';
import { contendersOf } from '../../demo/bench/suite/contenders/octohit.js';
import { formatReport } from '../../demo/bench/suite/format.js';
import { countedTime } from '../../demo/bench/suite/results.js';
import { CONTENDERS, runSuite } from '../../demo/bench/suite/run-suite.js';
import { WORKLOAD_GROUPS } from '../../demo/bench/suite/workloads.js';
import { measureHeap } from '../support/heap.js';
import { nodeAssets } from './assets.js';
import { namesDriver, NO_ADAPTER, pick, readFlags, RELEASE_VARIABLE } from './flags.js';
import { openDawn, withYieldingThreads } from './node-host.js';

const flags = readFlags();
const names = [...CONTENDERS.map(({ name }) => name), 'release-cpu', 'release-gpu'];
const contenderNames = pick('--contenders', flags.contenders, {
  all: names,
  octohit: names.filter((name) => name.startsWith('octohit')),
  release: names.filter((name) => name.startsWith('release')),
  cpu: names.filter((name) => !name.endsWith('gpu')),
  gpu: names.filter((name) => name.endsWith('gpu')),
});
const releasePath = process.env[RELEASE_VARIABLE];
const release = releasePath ? contendersOf('release', await import(pathToFileURL(releasePath).href)) : [];
const contenders = [...CONTENDERS, ...release].filter(({ name }) => contenderNames.includes(name));
const workloads = pick('--workloads', flags.workloads, WORKLOAD_GROUPS);

async function openDevice(adapter: string): Promise<GPUDevice> {
  const gpu = await openDawn(adapter === 'auto' || namesDriver(adapter) ? undefined : adapter);
  const device = await requestDevice(gpu).catch((error) => console.error(error.message));
  if (device) return device;
  console.error('No WebGPU adapter was found.');
  return process.exit(NO_ADAPTER);
}

function showStatus(text: string) {
  if (process.stderr.isTTY) process.stderr.write(`\r\x1b[K${text}`);
}

const open = () =>
  flags['nice-adapter'] ? withYieldingThreads(() => openDevice(flags.adapter)) : openDevice(flags.adapter);
const device = contenders.some(({ runsOn }) => runsOn === 'gpu') ? await open() : undefined;
const report = await runSuite({
  assets: nodeAssets(flags.size),
  workloads,
  contenders,
  device,
  size: flags.size,
  rounds: flags.rounds,
  counts: !flags['times-only'],
  measureHeap,
  platform: `Node ${process.versions.node}, ${availableParallelism()} threads of ${cpus()[0]?.model ?? process.arch}`,
  onProgress: (share, activity) => showStatus(`${Math.floor(100 * share)}% ${activity}`),
  onResult({ workload }) {
    showStatus('');
    console.error(`Measured ${workload}`);
  },
});
device?.destroy();

mkdirSync(dirname(flags.json), { recursive: true });
writeFileSync(flags.json, `${JSON.stringify(report, null, 2)}\n`);
console.log(`\n${formatReport(report)}\nThe same as JSON: ${flags.json}`);

const results = report.workloads.flatMap((workload) => workload.contenders);
if (results.some((result) => Number.isNaN(countedTime(result)))) process.exitCode = 1;
