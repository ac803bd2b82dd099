// Builds the kit, and runs it as a bare machine would: far from node_modules, with no variables and no Node on the PATH.
import { execFileSync, spawn } from 'node:child_process';
import { once } from 'node:events';
import * as fs from 'node:fs';
import { tmpdir } from 'node:os';
import { dirname, join } from 'node:path';
import { text } from 'node:stream/consumers';
import { afterAll, beforeAll, describe, expect, it } from 'vitest';
import { fromRoot } from '../tools/paths.js';
import { findLavapipe } from '../tools/vulkan.js';

/** All that the kit may ask of the machine, besides /bin/sh and glibc. */
const PROGRAMS = ['dirname', 'gzip', 'mktemp', 'rm', 'tar', 'uname'];
const TINY_BENCH = ['--size', '0.01', '--rounds', '1', '--times-only'];

const lavapipe = process.arch === 'x64' ? findLavapipe() : undefined;
if (!lavapipe) console.warn('SKIPPED the kit: its test needs x86-64 Linux, and the lavapipe that .ci/run installs.');

describe.runIf(lavapipe)('the kit', () => {
  let folder: string;
  const inFolder = (...path: string[]) => join(folder, ...path);

  beforeAll(() => {
    folder = fs.mkdtempSync(join(tmpdir(), 'octohit-'));
    execFileSync(process.execPath, [fromRoot('test/kit/build.js'), inFolder('the kit')]);
    for (const name of ['bin', 'tmp', 'nvidia']) fs.mkdirSync(inFolder(name));
    for (const name of PROGRAMS) {
      const path = execFileSync('/bin/sh', ['-c', `command -v ${name}`], { encoding: 'utf8' }).trim();
      fs.symlinkSync(path, inFolder('bin', name));
    }
  }, 300_000);
  afterAll(() => fs.rmSync(folder, { recursive: true }));

  async function run(args: string[], variables: object = { VK_DRIVER_FILES: lavapipe }) {
    const env = { PATH: inFolder('bin'), TMPDIR: inFolder('tmp'), ...variables };
    const child = spawn('/bin/sh', ['the kit/run', 'reports', ...args], { cwd: folder, env });
    const [stdout, stderr, [status]] = await Promise.all([
      text(child.stdout),
      text(child.stderr),
      once(child, 'close'),
    ]);
    expect(fs.readdirSync(inFolder('tmp')), 'left behind').toEqual([]);
    return { status, output: stdout + stderr };
  }
  const read = (report: string) => fs.readFileSync(inFolder('reports', report), 'utf8');

  it('takes at most 50 MB, and holds none of the shared data', () => {
    const sizes = fs.readdirSync(inFolder('the kit')).map((file) => fs.statSync(inFolder('the kit', file)).size);
    expect(sizes.reduce((sum, size) => sum + size)).toBeLessThanOrEqual(50e6);
    const listing = execFileSync('tar', ['-tzf', inFolder('the kit/kit.tar.gz')], { encoding: 'utf8' });
    expect(listing).not.toMatch(/\.(glb|gltf|obj|stl|ply)$|\/(meshes|cases|formats)\//m);
  });

  it('runs suites and every contender, and says that the adapter is software', async () => {
    const { status, output } = await run([
      ...['--suites', 'devices|process-exit|recheck-share|^casts', '--tests', 'device of its own|last call|the dragon'],
      ...['--workloads', 'dragon', ...TINY_BENCH],
    ]);
    expect(status, output).toBe(0);
    expect(read('summary.txt')).toMatch(/Adapter: .*llvmpipe[^]*SOFTWARE ADAPTER[^]*ok +bench[^]*PASSED/);
    expect(read('conformance.log')).toMatch(/ok +devices: [^]*ok +process-exit: [^]*skip recheck-share: the dragon/);

    const { meshes, workloads } = JSON.parse(read('bench.json'));
    expect(meshes).toMatch(/knot in place of the dragon/);
    const expected = ['octohit-cpu', 'octohit-gpu', 'bvh-cpu', 'bvh-gpu', 'rapier', 'jolt'];
    if (!output.includes('built without the release')) expected.push('release-cpu', 'release-gpu');
    expect(workloads[0].contenders.map(({ contender }) => contender)).toEqual(expected);
  });

  it('goes on after a suite that fails and one that crashes, and then fails', async () => {
    // The first suite dies as a driver would kill it, and the last finds no mesh in this OCTOHIT_DATA.
    const crash = "if (process.argv.at(-1) === 'casts') process.kill(process.pid, 'SIGKILL');";
    fs.writeFileSync(inFolder('crash.cjs'), crash);
    const { status, output } = await run(
      [
        ...['--suites', '^casts|devices|recheck-share', '--tests', 'default limits|the level workload'],
        ...['--workloads', 'twins', '--contenders', 'octohit-cpu', ...TINY_BENCH],
      ],
      { VK_ICD_FILENAMES: lavapipe, OCTOHIT_DATA: 'nvidia', NODE_OPTIONS: `--require ${inFolder('crash.cjs')}` },
    );
    expect(status, output).toBe(1);
    expect(read('summary.txt')).toMatch(
      /FAIL dawn casts: crashed[^]*ok +dawn devices[^]*FAIL dawn recheck-share[^]*ok +bench[^]*FAILED/,
    );
    expect(read('conformance.log')).toContain(inFolder('nvidia/meshes/level-zdm2.glb'));
  });

  it("finds NVIDIA's library without a manifest, and stops a suite that takes too long", async () => {
    const libraries = join(dirname(lavapipe), '../../../lib');
    fs.symlinkSync(join(libraries, 'libvulkan_lvp.so'), inFolder('nvidia/libGLX_nvidia.so.0'));
    fs.writeFileSync(inFolder('hang.cjs'), "while (process.argv.at(-1) === 'devices');");
    const { status, output } = await run(['--only', 'conformance', '--suites', 'devices', '--timeout', '0.1'], {
      LD_LIBRARY_PATH: `${inFolder('nvidia')}:${libraries}`,
      NODE_OPTIONS: `--require ${inFolder('hang.cjs')}`,
      // Hides any driver that this machine has.
      VK_LOADER_DRIVERS_SELECT: 'libGLX_nvidia*',
    });
    expect(status, output).toBe(1);
    expect(read('summary.txt')).toMatch(/the kit's manifest for libGLX_nvidia[^]*FAIL dawn devices: stopped after/);
    expect(fs.readdirSync(inFolder('reports'))).not.toContain('bench.json');
  });

  it('fails without an adapter, and says why', async () => {
    expect((await run([], { VK_DRIVER_FILES: 'absent.json' })).status).toBe(1);
    expect(read('summary.txt')).toMatch(/FAILED: no WebGPU adapter/);
    expect(read('driver.log')).toMatch(/absent\.json/);
  });

  it('refuses a mistaken workload before it runs any suite', async () => {
    const { status, output } = await run(['--workloads', 'levle']);
    expect(status).toBe(2);
    expect(output).toMatch(/^--workloads has "levle"/);
  });
});
