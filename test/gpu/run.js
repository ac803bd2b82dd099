// Usage: node test/gpu/run.js [RUNTIMES] [SUITE] [TEST]. See harness/index.ts.
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { rmSync } from 'node:fs';
import { createInterface } from 'node:readline';
import { fromRoot } from '../tools/paths.js';
import { vulkanEnvironment } from '../tools/vulkan.js';
import { bundleSuites, listSuites } from './harness/bundle.js';

/** The slowest first, so that the two lanes below end together. */
const EVERY_RUNTIME = 'dawn,chromium,deno,compat';

const [runtimeList = EVERY_RUNTIME, suitePattern = '', testPattern = ''] = process.argv.slice(2);
const suites = listSuites(suitePattern);
if (suites.length === 0) throw new Error(`No suite matches ${suitePattern}. There are: ${listSuites().join(', ')}`);

const NODE = ['--enable-source-maps', '--expose-gc'];
const DENO = [fromRoot('node_modules/deno/bin.cjs'), 'run', '--unstable-webgpu', '--no-config', '--no-lock', '-ERS'];
const PLAYWRIGHT = [fromRoot('node_modules/@playwright/test/cli.js'), 'test', '--project=conformance'];
const LAUNCHERS = { cpu: NODE, dawn: NODE, compat: NODE, deno: DENO, chromium: PLAYWRIGHT };

const runtimes = runtimeList.split(',');
for (const runtime of runtimes) {
  if (!(runtime in LAUNCHERS)) throw new Error(`${runtime} is not one of: ${Object.keys(LAUNCHERS).join(', ')}`);
}

async function passes(runtime, folder) {
  const inBrowser = runtime === 'chromium';
  const args = inBrowser ? [] : [fromRoot('test/gpu/harness/headless.js'), runtime, folder, testPattern, ...suites];
  const env = inBrowser
    ? { OCTOHIT_BUNDLE: folder, OCTOHIT_SUITE: suitePattern, OCTOHIT_TEST: testPattern }
    : runtime !== 'cpu' && vulkanEnvironment();
  const options = { cwd: fromRoot('.'), stdio: ['ignore', 'pipe', 'pipe'], env: { ...process.env, ...env } };
  const child = spawn(process.execPath, [...LAUNCHERS[runtime], ...args], options);
  const prefix = runtimes.length > 1 ? `[${runtime}] ` : '';
  for (const input of [child.stdout, child.stderr]) {
    createInterface({ input }).on('line', (line) => console.log(prefix + line));
  }
  const [status, signal] = await once(child, 'close');
  if (signal) console.error(`${runtime} was ended by ${signal}`);
  return status === 0;
}

const folder = await bundleSuites(suites);
const waiting = [...runtimes];
const failed = [];

async function lane() {
  for (let runtime; (runtime = waiting.shift());) if (!(await passes(runtime, folder))) failed.push(runtime);
}

try {
  // Compiling shaders and working out reference answers take one core, so two runtimes run at a time.
  await Promise.all([lane(), lane()]);
} finally {
  rmSync(folder, { recursive: true });
}
if (failed.length) console.error(`Conformance failed in: ${failed.join(', ')}`);
process.exitCode = failed.length ? 1 : 0;
