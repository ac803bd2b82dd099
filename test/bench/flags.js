import { parseArgs } from 'node:util';

export const USAGE = `Usage: npm run bench -- [options]

  --workloads LIST   names or groups of these, or all (default):
                       standard  level, town, dragon, fleet (these four: casts), spheres, clash, clearance, build
                       shapes    capsules, overlap, walk
                       deforming skin, cloth
                       engineering  poses, scan, report
                       picking   (a workload in no group)
                       scaling   more-casts, more-bodies, more-triangles, few-moving, twins
                       overhead  crowd, pending-search, pending-burst, adding, swapping, inexact, single
                       projectiles  swarm, combat, lull
                       slow      table, shells, pieces, plates, shaft, rolling, pipe, boulders, footing
  --contenders LIST  octohit-cpu, octohit-gpu, bvh-cpu, bvh-gpu, rapier, jolt, release-cpu, release-gpu; or
                     the groups octohit, release, cpu, gpu and all (default)
  --adapter NAME     auto (default: the system's, else a software one), lavapipe, swiftshader, the path of a
                     Vulkan driver manifest, or part of an adapter's name
  --size NUMBER      scales the numbers of casts, bodies and generated triangles (default 1)
  --rounds NUMBER    timed calls of each contender (default 7)
  --json FILE        where to write the report as JSON (default .cache/bench.json)
  --nice-adapter     on Linux, give a software adapter's threads the lowest priority, so that their work doesn't
                     count as the main thread's. Needs an idle machine
  --times-only       leave out the untimed calls that count bytes, dispatches and work

The release is built from the repository's history into .cache, once. Without that history it is left out.
Set OCTOHIT_DATA to a folder that holds meshes/ to run on the real meshes.
The exit status is 1 if a contender fails or its answers are too far off for its time to count.`;

/** The exit status with which the benchmark asks its launcher for a software adapter. */
export const NO_ADAPTER = 3;

/** The environment variable in which the launcher passes on the path of the release's module. */
export const RELEASE_VARIABLE = 'OCTOHIT_BENCH_RELEASE';

/** Names a folder in .cache that keeps the benchmark's bundle, for many runs of code that doesn't change. */
export const BUNDLE_VARIABLE = 'OCTOHIT_BENCH_BUNDLE';

export function refuse(message) {
  console.error(`${message}\nSee npm run bench -- --help`);
  process.exit(2);
}

export function readFlags(args = process.argv.slice(2)) {
  const text = (value) => ({ type: 'string', default: value });
  const options = {
    workloads: text('all'),
    contenders: text('all'),
    adapter: text('auto'),
    size: text('1'),
    rounds: text('7'),
    json: text('.cache/bench.json'),
    'nice-adapter': { type: 'boolean' },
    'times-only': { type: 'boolean' },
    help: { type: 'boolean', short: 'h' },
  };
  try {
    const { values } = parseArgs({ args, options });
    const [size, rounds] = [Number(values.size), Number(values.rounds)];
    if (!(size > 0 && size < Infinity)) throw new Error(`--size is ${values.size}, but must be a positive number`);
    if (!(Number.isInteger(rounds) && rounds > 0)) {
      throw new Error(`--rounds is ${values.rounds}, but must be a positive whole number`);
    }
    return { ...values, size, rounds };
  } catch (error) {
    return refuse(error.message);
  }
}

/** The names that a list of names and groups picks, in the order of `groups.all`. */
export function pick(flag, list, groups) {
  const picked = list.split(',').flatMap((name) => (Object.hasOwn(groups, name) ? groups[name] : name));
  const unknown = picked.find((name) => !groups.all.includes(name));
  if (unknown !== undefined) {
    refuse(`${flag} has "${unknown}", which is not one of: ${[...groups.all, ...Object.keys(groups)].join(', ')}`);
  }
  return groups.all.filter((name) => picked.includes(name));
}

/** Whether `--adapter` picks a Vulkan driver, as opposed to one of the system's adapters. */
export const namesDriver = (adapter) => /^(lavapipe|swiftshader|.*\.json)$/.test(adapter);
