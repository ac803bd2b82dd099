// Usage: node test/gpu/run.js [RUNTIMES] [SUITE] [TEST]. See harness/index.ts.
import { spawnSync } from 'node:child_process';
import { rmSync } from 'node:fs';
import { fromRoot } from '../tools/paths.js';
import { vulkanEnvironment } from '../tools/vulkan.js';
import { bundleSuites, listSuites } from './harness/bundle.js';

const [runtimeList = 'dawn,compat,deno,chromium', suitePattern = '', testPattern = ''] = process.argv.slice(2);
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

function passes(runtime, folder) {
  const inBrowser = runtime === 'chromium';
  const args = inBrowser ? [] : [fromRoot('test/gpu/harness/headless.js'), runtime, folder, testPattern, ...suites];
  const env = inBrowser
    ? { OCTOHIT_BUNDLE: folder, OCTOHIT_SUITE: suitePattern, OCTOHIT_TEST: testPattern }
    : runtime !== 'cpu' && vulkanEnvironment();
  const options = { cwd: fromRoot('.'), stdio: 'inherit', env: { ...process.env, ...env } };
  const { status, signal } = spawnSync(process.execPath, [...LAUNCHERS[runtime], ...args], options);
  if (signal) console.error(`${runtime} was ended by ${signal}`);
  return status === 0;
}

const folder = await bundleSuites(suites);
try {
  const failed = runtimes.filter((runtime) => !passes(runtime, folder));
  if (failed.length) console.error(`Conformance failed in: ${failed.join(', ')}`);
  process.exitCode = failed.length ? 1 : 0;
} finally {
  rmSync(folder, { recursive: true });
}
