// Runs bundled suites in this process, which is Node or Deno. Started by ../run.js.
import process from 'node:process';
import { pathToFileURL } from 'node:url';

const [runtime, folder, pattern, ...suites] = process.argv.slice(2);
const urlOf = (name) => pathToFileURL(`${folder}/${name}.js`).href;

async function findWebGpu() {
  if (runtime === 'cpu') return undefined;
  if (runtime === 'deno') return navigator.gpu;
  const { create, globals } = await import('webgpu');
  Object.assign(globalThis, globals);
  return create([]);
}

const { Host, runSuite } = await import(urlOf('runner'));
const host = new Host(runtime, await findWebGpu());
if (runtime !== 'cpu') {
  const { adapterInfo } = await host.sharedDevice();
  console.log(`${runtime}: ${[adapterInfo.device, adapterInfo.description].join(' ')}`);
}

const MARKS = { passed: 'ok  ', failed: 'FAIL', skipped: 'skip' };
const totals = { passed: 0, failed: 0, skipped: 0 };
for (const suite of suites) {
  for await (const { name, status, lines, milliseconds } of runSuite(host, urlOf(`${suite}.suite`), pattern)) {
    totals[status]++;
    console.log(`${MARKS[status]} ${suite}: ${name} (${milliseconds} ms)`);
    for (const line of lines) console.log(line.replace(/^/gm, '       '));
  }
}
console.log(`${runtime}: ${totals.passed} passed, ${totals.failed} failed, ${totals.skipped} skipped\n`);
if (pattern && totals.passed + totals.failed + totals.skipped === 0) throw new Error(`No test matches ${pattern}`);
process.exit(totals.failed ? 1 : 0);
