import { spawnSync } from 'node:child_process';
import { existsSync, mkdirSync, mkdtempSync, readFileSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { Vector3 } from 'three';
import { afterAll, describe, expect, it, onTestFinished } from 'vitest';
import { compareAnswers } from '../../demo/bench/suite/compare.js';
import { STEP_TIME, walking } from '../../demo/bench/suite/contenders/walking.js';
import { leadOf } from '../../demo/bench/suite/format.js';
import { checkTargets } from '../../demo/bench/suite/targets.js';
import { MISS } from '../../demo/bench/suite/types.js';
import { WORKLOAD_GROUPS } from '../../demo/bench/suite/workloads.js';
import { BUNDLE_VARIABLE, RELEASE_VARIABLE } from '../bench/flags.js';
import { findRelease } from '../bench/release.js';
import { fromRoot } from '../tools/paths.js';
import { vulkanEnvironment } from '../tools/vulkan.js';

mkdirSync(fromRoot('.cache'), { recursive: true });
/** Bundling takes longer than a tiny run, so only the first run does it. */
const bundle = mkdtempSync(fromRoot('.cache/bench-'));
afterAll(() => rmSync(bundle, { recursive: true }));
const env = {
  ...process.env,
  ...vulkanEnvironment(),
  OCTOHIT_DATA: '',
  [BUNDLE_VARIABLE]: bundle,
  [RELEASE_VARIABLE]: (await findRelease()) ?? '',
};

/** Through the launcher until there is a bundle, and then without it, since it too takes a second to start. */
function bench(...args) {
  const script = [join(bundle, 'main.js'), fromRoot('test/bench/run.js')].find((path) => existsSync(path));
  return spawnSync(process.execPath, [script, ...args], { encoding: 'utf8', env });
}

/** What a tiny run wrote and printed. It must succeed. */
function report(...args) {
  const folder = mkdtempSync(join(tmpdir(), 'octohit-bench-'));
  onTestFinished(() => rmSync(folder, { recursive: true }));
  const json = join(folder, 'report.json');
  const { status, stdout, stderr } = bench('--size=0.01', '--rounds=1', ...args, '--json', json);
  expect(status, stdout + stderr).toBe(0);
  return { ...JSON.parse(readFileSync(json, 'utf8')), stdout, stderr };
}

/** A run that tests share, since each process loads the peers and compiles the kernels anew. */
function shared(...args) {
  let run;
  return () => (run ??= report(...args));
}

/** Counting sets each GPU contender up twice more, so only the workloads whose counts are checked have it. */
const COUNTED = ['crowd', 'pending-burst', 'plates'];
const UNCOUNTED = [...WORKLOAD_GROUPS.overhead, 'projectiles'].filter((name) => !COUNTED.includes(name));
const countedRun = shared(`--workloads=${COUNTED}`, '--contenders=octohit');
const uncountedRun = shared(`--workloads=${UNCOUNTED}`, '--contenders=octohit', '--times-only');
/** Jolt starts sixteen threads as it loads, so only this run has it. */
const enginesRun = shared(
  '--workloads=level,build,fleet,spheres,capsules,walk',
  '--contenders=octohit-cpu,rapier,jolt',
  '--times-only',
);
const releaseRun = shared('--workloads=overlap,slow', '--contenders=octohit,release', '--size=0.002', '--times-only');

const named = ({ workloads }, pattern) => workloads.filter(({ workload }) => pattern.test(workload));

/** The targets whose names match, each with a figure from whichever run has one. */
function figuresOf(runs, isWanted) {
  const figures = runs[0].targets.map((_, i) => runs.map(({ targets }) => targets[i].value).find(Number.isFinite));
  return figures.filter((_, i) => isWanted(runs[0].targets[i].target));
}

/** A shallow clone lacks the commit. */
const hasRelease = spawnSync('git', ['cat-file', '-e', '68cf98a'], { cwd: fromRoot('.') }).status === 0;

const LONG = { tags: ['long'] };

describe('npm run bench', () => {
  it('compares, times and counts every contender, and names its meshes', () => {
    const { workloads, stdout, stderr } = report(
      '--workloads=level,build',
      '--contenders=octohit,bvh-cpu,bvh-gpu,release',
      '--rounds=2',
    );
    expect(stdout).toContain('OCTOHIT_DATA is not set');

    const [level, build] = workloads;
    const [, ours, , peer] = level.contenders;
    expect(level.contenders.map(({ timing }) => timing.samples.length)).toEqual(Array(hasRelease ? 6 : 4).fill(2));
    const engines = named(enginesRun(), /^(level|build)/).flatMap(({ contenders }) => contenders.slice(1));
    expect(engines.map(({ timing }) => timing.samples.length)).toEqual(Array(4).fill(1));
    expect(stdout + stderr).toContain(hasRelease ? 'Speed over the release' : 'goes on without it');
    expect(ours.comparison).toMatchObject({ compared: 655, missing: 0, extra: 0, different: 0 });
    expect(ours.work.triangles).toBeGreaterThanOrEqual(ours.found);
    // The peer's kernel takes two float32 points a cast and gives three words.
    expect(peer.device).toMatchObject({ bytesUp: 24 * 655, bytesDown: 12 * 655, readBacks: 1, dispatches: 1 });
    expect(build.contenders[0].bytesPerTriangle).toBeGreaterThan(0);
  });

  it("holds Rapier's and Jolt's rays, spheres and capsules among moving bodies to octohit's answers", () => {
    const peers = named(enginesRun(), /fleet|spheres|capsules/).flatMap(({ contenders }) => contenders.slice(1));
    expect(peers).toHaveLength(6);
    for (const { found, comparison } of peers) {
      expect(found).toBeGreaterThan(0);
      expect(comparison).toMatchObject({ missing: 0, extra: 0, different: 0 });
    }
  });

  it('walks every controller through both levels, mostly on the ground and now and then into something', () => {
    const walkers = named(enginesRun(), /walk/).flatMap(({ contenders }) => contenders);
    expect(walkers).toHaveLength(6);
    for (const { walked } of walkers) {
      expect(walked.escaped).toBe(0);
      expect(walked.grounded).toBeGreaterThan(0.7);
      expect(walked.covered).toBeGreaterThan(0.7);
      expect(walked.covered).toBeLessThan(0.99);
    }
    expect(enginesRun().stdout).toContain('On the ground %');
    const figures = figuresOf([enginesRun()], (target) => /^(CPU capsules|Walk)/.test(target));
    expect(figures).toEqual(Array(3).fill(expect.any(Number)));
  });

  it("holds three-mesh-bvh's skinned characters and blocked poses to octohit's answers", () => {
    const run = report(
      '--workloads=deforming,poses,scan',
      '--contenders=octohit-cpu,bvh-cpu',
      '--size=0.05',
      '--times-only',
    );
    for (const { workload, contenders } of run.workloads) expect(contenders[0].found, workload).toBeGreaterThan(0);
    const peers = named(run, /skin|poses/).map(({ contenders }) => contenders[1].comparison);
    expect(peers).toEqual(Array(3).fill(expect.objectContaining({ missing: 0, extra: 0, different: 0 })));
  });

  it('finds the same 22 bodies with an overlap as the release does with clearances', LONG, () => {
    const [{ contenders }] = named(releaseRun(), /overlap/);
    expect(contenders.map(({ found }) => found)).toEqual(Array(hasRelease ? 4 : 2).fill(22));
    const figures = figuresOf([releaseRun()], (target) => target.startsWith('CPU overlap'));
    expect(figures).toEqual([hasRelease ? expect.any(Number) : undefined]);
  });

  it('runs the overhead workloads, whose casts hit and whose burst outgrows its buffer', LONG, () => {
    const runs = [countedRun(), uncountedRun()];
    const workloads = runs.flatMap((run) => named(run, /^(?!plates|swarm|combat|lull)/));
    const gpu = Object.fromEntries(workloads.map(({ workload, contenders }) => [workload, contenders.at(-1)]));
    for (const [workload, { found }] of Object.entries(gpu)) expect(found, workload).toBeGreaterThan(0);
    // Fifty casts through forty sheets.
    expect(gpu['burst, moving'].found).toBe(2000);
    expect(gpu['burst, moving'].device.readBacks).toBeGreaterThan(1);
    const ours = figuresOf(runs, (target) => /^(Crowd|Pending|Adding|Swapping)(?!.*release)/.test(target));
    expect(ours.map((value) => typeof value)).toEqual(Array(9).fill('number'));
  });

  it('runs the projectiles through a swarm and through combat, which find the same hits', LONG, () => {
    const workloads = named(uncountedRun(), /swarm|combat|lull/);
    const [swarm, combat, ...lulls] = workloads.map(({ contenders }) => contenders.at(-1));
    expect(swarm.found).toBeGreaterThan(0);
    expect([combat.found, ...lulls.map(({ found }) => found)]).toEqual([swarm.found, 0, 0]);
  });

  it('runs the slow cases, on which both backends agree and every target gets a figure', LONG, () => {
    const run = releaseRun();
    const finding = named(run, /^(?!overlap)/)
      .filter(({ contenders }) => contenders[0].found > 0)
      .map(({ workload }) => workload);
    // The shaft and the balls only just stay clear.
    const footings = ['flat x1', 'flat x10', 'rippled x1', 'rippled x10'].map((name) => `footing ${name}`);
    expect(finding).toEqual(['table', 'shells x1', 'shells x10', 'pieces', 'plates', 'pipe', 'boulders', ...footings]);
    const slow = figuresOf(
      [run, countedRun()],
      (target) => target.startsWith('Slow') && (hasRelease || !/release/.test(target)),
    );
    expect(slow.map((value) => typeof value)).toEqual(Array(hasRelease ? 19 : 10).fill('number'));
  });

  it('refuses a bad flag by name', () => {
    expect(bench('--rounds=0')).toMatchObject({ status: 2, stderr: expect.stringContaining('--rounds is 0') });
    expect(bench('--workloads=lvl')).toMatchObject({ status: 2, stderr: expect.stringContaining('has "lvl"') });
  });
});

describe("the benchmark's comparison of answers", () => {
  const job = { kind: 'cast', radius: 0 };
  const casts = (body, fraction, triangle) => ({ kind: 'cast', body, fraction, triangle });

  it('counts lost, invented and misplaced hits', () => {
    const expected = casts([0, MISS, 0, 0, 0, MISS], [0.5, 0, 0.5, 0.5, 0.5, 0]);
    const actual = casts([MISS, 0, 1, 0, 0, MISS], [0, 0.5, 0.5, 0.6, 0.500001, 1]);
    expect(compareAnswers(job, expected, actual, false)).toEqual({
      compared: 6,
      missing: 1,
      extra: 1,
      different: 2,
      counts: false,
    });
  });

  it("holds octohit's two backends, but not a peer, to the same triangle", () => {
    const [expected, actual] = [casts([0], [0.5], [7]), casts([0], [0.5], [8])];
    expect(compareAnswers(job, expected, actual, true).counts).toBe(false);
    expect(compareAnswers(job, expected, actual, false).counts).toBe(true);
  });
});

describe("the benchmark's comparison of walks", () => {
  const filled = (usual, first) => Array.from({ length: 100 }, (_, i) => first[i] ?? usual);
  const walk = ({ pace = 0.9, covered = [], escaped = [] }) => ({
    kind: 'walk',
    covered: filled(pace, covered),
    grounded: filled(0.9, []),
    escaped: filled(0, escaped),
  });
  const against = (changes) => compareAnswers({ kind: 'walk' }, walk({}), walk(changes), false);

  it('lets a few characters go another way, but not all of them lag', () => {
    expect(against({ covered: [0.1, 0.2] })).toMatchObject({ different: 2, counts: true });
    expect(against({ pace: 0.7 })).toMatchObject({ different: 0, counts: false });
  });

  it('gives no time to a controller that loses characters', () => {
    expect(against({ escaped: [1, 1] })).toMatchObject({ missing: 2, counts: false });
  });

  it('sees a character that falls through the floor', async () => {
    const floor = { positions: Float32Array.of(-9, 0, 9, 9, 0, 9, 0, 0, -9), indices: Uint32Array.of(0, 1, 2) };
    const input = Array(60).fill(Float32Array.of(1, 0, 1, 0));
    const job = { scene: { shapes: [floor] }, gait: { height: 1.8 }, start: new Float32Array(6), input };
    const places = [new Vector3(), new Vector3()];
    const runner = walking(job, {
      restart() {},
      move(character, velocity, feet) {
        if (character === 0) velocity.y = 0;
        feet.copy(places[character].addScaledVector(velocity, STEP_TIME));
        return character === 0;
      },
    });
    await runner.run(0);
    const { covered, grounded, escaped } = runner.answer();
    expect([...covered, ...grounded, ...escaped]).toEqual([expect.closeTo(1), expect.closeTo(1), 1, 0, 0, 1]);
  });
});

describe("the benchmark's targets", () => {
  const timed = (contender, median, counts = true) => ({ contender, timing: { median }, comparison: { counts } });
  const targetOf = (results, name) => checkTargets(results).find(({ target }) => target.startsWith(name));
  const cpuCasts = (ourTimes, counts) => {
    const results = ['level', 'town', 'dragon', 'fleet'].map((workload, i) => ({
      workload,
      contenders: [
        timed('octohit-cpu', ourTimes[i], counts),
        timed('bvh-cpu', 32),
        timed('rapier', i % 2 ? 16 : 20),
        timed('jolt', i % 2 ? 20 : 16),
      ],
    }));
    return targetOf(results, 'CPU casts');
  };

  it('take the geometric mean against the fastest peer', () => {
    expect(cpuCasts([1, 16, 4, 4], true)).toMatchObject({ value: 4, met: true });
    expect(cpuCasts([8, 8, 8, 8], true)).toMatchObject({ value: 2, met: false });
  });

  it('take the lowest speed over the release on the same backend, which is no peer', () => {
    const results = WORKLOAD_GROUPS.standard.map((workload) => ({
      workload,
      contenders: [
        timed('octohit-cpu', workload === 'clash' ? 8 : 2),
        timed('release-cpu', 4),
        timed('release-gpu', 1),
      ],
    }));
    expect(targetOf(results, 'CPU standard workloads')).toMatchObject({ value: 0.5, met: false });
    expect(targetOf(results, 'GPU standard workloads').met).toBeUndefined();
    expect(leadOf(results[0].contenders[0], results[0])).toBeUndefined();
  });

  it('give no verdict on a time whose answers were wrong', () => {
    expect(cpuCasts([1, 1, 1, 1], false).met).toBeUndefined();
  });
});
