// The kit's command, once ../run.sh has unpacked it.
import { appendFileSync, mkdirSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { RELEASE_VARIABLE } from '../../bench/flags.js';
import { NO_TEST_MATCHES } from '../../gpu/harness/exit-status.js';
import { commit, fromKit, hasRelease } from './contents.js';
import { findDriver } from './driver.js';
import { readOptions, USAGE } from './options.js';
import { runProgram } from './program.js';

const REPORTS = ['summary.txt', 'driver.log', 'conformance.log', 'bench.log', 'bench.json'];
const SOFTWARE =
  '!!! THIS IS A SOFTWARE ADAPTER, NOT A GPU. These results say nothing of hardware. See driver.log. !!!';

const { OCTOHIT_KIT_REMOVE } = process.env;
if (OCTOHIT_KIT_REMOVE) process.on('exit', () => rmSync(OCTOHIT_KIT_REMOVE, { recursive: true, maxRetries: 5 }));
// Without this Mesa makes a folder of its own, and complains.
process.env.XDG_RUNTIME_DIR ??= fromKit('.');

let options;
try {
  options = readOptions();
  if (options) mkdirSync(options.reports, { recursive: true });
} catch (error) {
  console.error(`${error.message}\nSee sh run --help`);
  process.exit(2);
}
if (!options) {
  console.log(USAGE);
  process.exit(0);
}

const report = (name) => join(options.reports, name);
// An earlier run's figures must not pass for this one's.
for (const name of REPORTS) rmSync(report(name), { force: true });

function say(line) {
  console.log(line);
  appendFileSync(report('summary.txt'), `${line}\n`);
}

for (const signal of ['SIGHUP', 'SIGINT', 'SIGTERM']) {
  process.on(signal, () => {
    say(`FAILED: interrupted by ${signal}`);
    process.exit(1);
  });
}

say(`octohit at commit ${commit}, Node ${process.versions.node}`);
const { driver, complaints } = findDriver();
if (complaints) writeFileSync(report('driver.log'), complaints);
if (!driver) {
  console.log(complaints);
  say("FAILED: no WebGPU adapter. See driver.log. NVIDIA's containers need NVIDIA_DRIVER_CAPABILITIES=all.");
  process.exit(1);
}
say(`Adapter: ${driver.adapter.name}, through ${driver.source}`);
if (driver.adapter.software) say(SOFTWARE);
say(`Data: ${options.data || 'generated, because OCTOHIT_DATA is not set'}`);
if (!hasRelease) say('The kit was built without the release, so the benchmark leaves it out.');

const variables = {
  ...driver.variables,
  OCTOHIT_DATA: options.data,
  [RELEASE_VARIABLE]: hasRelease ? fromKit('release/main.js') : '',
};
const failed = [];

/** Resolves to whether there was anything to run. */
async function step(name, log, args) {
  const started = performance.now();
  const { status, fault } = await runProgram(args, { log: report(log), variables, timeout: options.timeout });
  if (status === NO_TEST_MATCHES) return false;
  if (fault) failed.push(name);
  const seconds = ((performance.now() - started) / 1000).toFixed(1);
  say(fault ? `FAIL ${name}: ${fault} (${seconds} s). See ${log}.` : `ok   ${name} (${seconds} s)`);
  return true;
}

if (options.parts.includes('conformance')) {
  let hasRun = false;
  for (const runtime of options.runtimes) {
    // A process for each suite, so that a crash or a hung driver costs only that one.
    for (const suite of options.suites) {
      const program = ['--enable-source-maps', '--expose-gc', fromKit('conformance/main.js')];
      const args = [...program, runtime, fromKit('suites'), options.tests, suite];
      if (await step(`${runtime} ${suite}`, 'conformance.log', args)) hasRun = true;
    }
  }
  if (!hasRun) failed.push(`conformance, where no test matches ${options.tests}`);
}
if (options.parts.includes('bench')) {
  await step('bench', 'bench.log', [fromKit('bench/main.js'), ...options.benchArgs, '--json', report('bench.json')]);
}

if (driver.adapter.software) say(SOFTWARE);
say(failed.length ? `FAILED on ${driver.adapter.name}: ${failed.join('; ')}` : `PASSED on ${driver.adapter.name}`);
process.exitCode = failed.length ? 1 : 0;
