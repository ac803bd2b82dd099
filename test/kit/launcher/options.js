import { existsSync } from 'node:fs';
import { resolve } from 'node:path';
import { parseArgs } from 'node:util';
import { WORKLOAD_GROUPS } from '../../../demo/bench/suite/workloads.js';
import { pick, readFlags } from '../../bench/flags.js';
import { suites } from './contents.js';

const RUNTIMES = ['dawn', 'compat'];
const PARTS = ['conformance', 'bench'];
const BENCH_FLAGS = ['workloads', 'contenders', 'size', 'rounds'];

export const USAGE = `Usage: sh run REPORT_FOLDER [options]

  --only PART         conformance or bench (default: both, in that order)
  --timeout SECONDS   ends a suite or the benchmark that takes longer, as a failure (default 900)

  --runtimes LIST     dawn (default), compat
  --suites PATTERN    a regular expression for: ${suites.join(', ')}
  --tests PATTERN     a regular expression for the tests' names

  --workloads LIST    groups (${Object.keys(WORKLOAD_GROUPS).join(', ')}) or names: ${WORKLOAD_GROUPS.all.join(', ')}
  --contenders LIST   groups (all, octohit, release, cpu, gpu) or names, such as octohit-gpu
  --size NUMBER       scales the benchmark's scenes (default 1)
  --rounds NUMBER     timed calls of each contender (default 7)
  --times-only        leave out the benchmark's untimed calls

Set OCTOHIT_DATA to use the real meshes and cases, and VK_DRIVER_FILES to choose a driver by its manifest.
The exit status is 1 if anything fails or there is no adapter, and 2 for a wrong option.`;

function requireOneOf(flag, value, allowed) {
  if (!allowed.includes(value)) throw new Error(`${flag} has "${value}", which is not one of: ${allowed.join(', ')}`);
}

/** Throws at a mistake, so that it costs no time on the GPU. Undefined for `--help`. */
export function readOptions() {
  const text = (value) => ({ type: 'string', default: value });
  const { values, positionals } = parseArgs({
    allowPositionals: true,
    options: {
      only: text(),
      timeout: text('900'),
      runtimes: text('dawn'),
      suites: text(''),
      tests: text(''),
      ...Object.fromEntries(BENCH_FLAGS.map((flag) => [flag, text()])),
      'times-only': { type: 'boolean' },
      help: { type: 'boolean', short: 'h' },
    },
  });
  if (values.help) return undefined;
  if (positionals.length !== 1) throw new Error('Give one folder for the reports');

  if (values.only !== undefined) requireOneOf('--only', values.only, PARTS);
  const timeout = Number(values.timeout);
  if (!(timeout > 0 && timeout <= 1e6)) throw new Error(`--timeout is ${values.timeout}, but must be from 0 to 1e6`);
  const runtimes = values.runtimes.split(',');
  for (const runtime of runtimes) requireOneOf('--runtimes', runtime, RUNTIMES);
  const [suitePattern, testPattern] = [new RegExp(values.suites), new RegExp(values.tests)];
  const chosenSuites = suites.filter((suite) => suitePattern.test(suite));
  if (chosenSuites.length === 0) throw new Error(`No suite matches ${values.suites}`);

  const benchArgs = BENCH_FLAGS.filter((flag) => values[flag] !== undefined).map((flag) => `--${flag}=${values[flag]}`);
  if (values['times-only']) benchArgs.push('--times-only');
  pick('--workloads', readFlags(benchArgs).workloads, WORKLOAD_GROUPS);

  const data = process.env.OCTOHIT_DATA && resolve(process.env.OCTOHIT_DATA);
  if (data && !existsSync(data)) throw new Error(`OCTOHIT_DATA is ${data}, which does not exist`);

  return {
    reports: resolve(positionals[0]),
    parts: values.only ? [values.only] : PARTS,
    timeout,
    runtimes,
    suites: chosenSuites,
    tests: values.tests && testPattern.source,
    benchArgs,
    data,
  };
}
