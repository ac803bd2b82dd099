// Usage: node test/gpu/run.js [RUNTIMES] [SUITE] [TEST]. See harness/index.ts.
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { rmSync } from 'node:fs';
import { createInterface } from 'node:readline';
import { findFirefox, NO_FIREFOX } from '../tools/firefox.js';
import { fromRoot } from '../tools/paths.js';
import { vulkanEnvironment } from '../tools/vulkan.js';
import { bundleSuites, listSuites } from './harness/bundle.js';

/** The slowest first, so that the two lanes below end together. */
const EVERY_RUNTIME = 'dawn,chromium,firefox,deno,compat,no-wasm';

/**
 * These test the engine's own logic more than a WebGPU implementation, or are slow. To fit CI's time, the default run
 * gives them to Dawn and to `no-wasm` only.
 */
const ENGINE_SUITES = [
  ...['awkward-bodies', 'awkward-meshes', 'bad-input', 'bindings', 'brute-force', 'calls-in-flight', 'combat'],
  ...['combat-swarm', 'costs', 'device-faults', 'error-bounds', 'geometry-forms', 'immediate', 'large-results'],
  ...['long-work', 'many-hits', 'mistakes', 'scene-shader-updates', 'slow-cases', 'steady-state', 'swarm-costs'],
  'swarm-model',
  ...['binding-matrices', 'binding-skins', 'binding-surfaces', 'deformation', 'signed-distance', 'tsl', 'world-model'],
];

/** These compile many kernels. The default run gives them to one runtime for each compiler: Dawn and Firefox. */
const COMPILING_SUITES = [
  ...['backends-agree', 'blocked-poses', 'blocking', 'blocking-cells', 'blocking-sheets', 'blocking-sunk'],
  ...['cast-buffers', 'devices', 'impacts', 'long-casts', 'moving-casts', 'overlaps', 'refused-shaders'],
  ...['shape-casts', 'swarm'],
];
const SPARED = {
  chromium: [...ENGINE_SUITES, ...COMPILING_SUITES, 'scene-shader'],
  compat: [...ENGINE_SUITES, ...COMPILING_SUITES],
  deno: [...ENGINE_SUITES, ...COMPILING_SUITES, 'scene-shader'],
  firefox: ENGINE_SUITES,
  'no-wasm': ['bad-input', 'costs', 'mistakes', 'steady-state', 'swarm-costs'],
};

const [choice, suitePattern = '', testPattern = ''] = process.argv.slice(2);
const isBrief = !choice && !suitePattern && !testPattern;
const namedRuntimes = choice === 'all' ? '' : choice;
const suites = listSuites(suitePattern);
if (suites.length === 0) throw new Error(`No suite matches ${suitePattern}. There are: ${listSuites().join(', ')}`);

const NODE = ['--enable-source-maps', '--expose-gc'];
const DENO = [fromRoot('node_modules/deno/bin.cjs'), 'run', '--unstable-webgpu', '--no-config', '--no-lock', '-ERS'];
const PLAYWRIGHT = [fromRoot('node_modules/@playwright/test/cli.js'), 'test', '--project=conformance'];
const LAUNCHERS = {
  cpu: NODE,
  'no-wasm': NODE,
  dawn: NODE,
  compat: NODE,
  deno: DENO,
  chromium: PLAYWRIGHT,
  firefox: [],
};

const runtimes = (namedRuntimes || EVERY_RUNTIME).split(',');
for (const runtime of runtimes) {
  if (!(runtime in LAUNCHERS)) throw new Error(`${runtime} is not one of: ${Object.keys(LAUNCHERS).join(', ')}`);
}

const lacksFirefox = runtimes.includes('firefox') && !findFirefox();
if (lacksFirefox && namedRuntimes) throw new Error(`firefox was named, but ${NO_FIREFOX}`);

async function passes(runtime, folder) {
  const underPlaywright = runtime === 'chromium';
  const script = fromRoot(`test/gpu/harness/${runtime === 'firefox' ? 'firefox' : 'headless'}.js`);
  const own = suites.filter((suite) => !(isBrief && SPARED[runtime]?.includes(suite)));
  const args = underPlaywright ? [] : [script, runtime, folder, testPattern, ...own];
  const env = underPlaywright
    ? { OCTOHIT_BUNDLE: folder, OCTOHIT_SUITE: `^(${own.join('|')})$`, OCTOHIT_TEST: testPattern }
    : !['cpu', 'no-wasm'].includes(runtime) && vulkanEnvironment();
  const brief = isBrief && { OCTOHIT_BRIEF: '1' };
  const options = { cwd: fromRoot('.'), stdio: ['ignore', 'pipe', 'pipe'], env: { ...process.env, ...env, ...brief } };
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
const waiting = runtimes.filter((runtime) => !(runtime === 'firefox' && lacksFirefox));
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
if (lacksFirefox) console.error(`SKIPPED firefox: ${NO_FIREFOX}`);
if (failed.length) console.error(`Conformance failed in: ${failed.join(', ')}`);
process.exitCode = failed.length ? 1 : 0;
