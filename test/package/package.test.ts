import { mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { pathToFileURL } from 'node:url';
import { gzipSync } from 'node:zlib';
import { chromium } from '@playwright/test';
import { build } from 'vite';
import { afterAll, beforeAll, describe, expect, it } from 'vitest';
import manifest from '../../package.json';
import { SAMPLE_ANSWERS } from '../support/sample-job.js';
import { findBrowser, SWIFTSHADER_FLAGS } from '../tools/browser.js';
import { fromRoot } from '../tools/paths.js';
import { serveFolders } from '../tools/static-server.js';
import { vulkanEnvironment } from '../tools/vulkan.js';
import { createConsumer, createRepository, pinned, run } from './consumer.js';

const MOST_CORE_BYTES = 120_000;
const WGSL = /@compute|@workgroup_size|vec3f/;
const PEERS = ['three', '@types/three', '@gltf-transform/core'];

const scratch = mkdtempSync(join(tmpdir(), 'octohit-'));
const tarball = join(scratch, `${manifest.name}-${manifest.version}.tgz`);
const [packed, cloned] = [join(scratch, 'packed'), join(scratch, 'cloned')];
const tool = (path: string) => [process.execPath, fromRoot(`node_modules/${path}`)];
let browser;

beforeAll(async () => {
  await run(fromRoot('.'), ['npm', 'pack', '--pack-destination', scratch]);
  await createConsumer(packed, [tarball, ...PEERS.map(pinned)]);
  // This one has no peers, which shows that the core needs none.
  await createConsumer(cloned, [await createRepository(join(scratch, 'repository'))]);
  browser = await chromium.launch({ executablePath: findBrowser(), args: SWIFTSHADER_FLAGS });
}, 600_000);

afterAll(async () => {
  await browser?.close();
  rmSync(scratch, { recursive: true });
});

async function answersOfPage(folder: string, path: string) {
  const server = await serveFolders({ '/': folder });
  const page = await browser.newPage();
  try {
    page.on('pageerror', (error) => expect.soft(error).toBeUndefined());
    await page.goto(server.url + path);
    return await page.evaluate(() => globalThis.answers);
  } finally {
    await page.close();
    server.close();
  }
}

/** What a user's bundler makes of a module, minified. The package's dependencies are inside. */
async function bundled(source: string): Promise<string> {
  const input = join(packed, 'entry.js');
  writeFileSync(input, source);
  const { output } = await build({
    root: packed,
    logLevel: 'error',
    build: { write: false, rolldownOptions: { input, preserveEntrySignatures: 'strict' } },
  });
  return output.map(({ code }) => code).join('\n');
}

async function typeErrors(folder: string, entries: string[], options: string[]): Promise<string> {
  writeFileSync(join(folder, 'types.ts'), entries.map((entry, i) => `export * as e${i} from '${entry}';`).join('\n'));
  const flags = ['--noEmit', '--strict', '--skipLibCheck', 'false', ...options];
  return run(folder, [...tool('typescript/bin/tsc'), ...flags, 'types.ts']);
}

describe.each([
  ['npm pack', packed],
  ['a git URL', cloned],
])('installed from %s', (_, folder) => {
  it.each(['cpu', 'gpu'])('runs in Node on the %s, and lets the process end', async (backend) => {
    const webgpuUrl = pathToFileURL(fromRoot('node_modules/webgpu/index.js')).href;
    const output = await run(folder, [process.execPath, 'node.js', backend, webgpuUrl], vulkanEnvironment());
    expect(JSON.parse(output)).toEqual({ backend, ...SAMPLE_ANSWERS });
  });

  it('runs in a Vite app', async () => {
    await run(folder, [...tool('vite/bin/vite.js'), 'build']);
    expect(await answersOfPage(join(folder, 'dist'), '')).toEqual({ backend: 'gpu', ...SAMPLE_ANSWERS });
  });

  it('runs in a page with an import map', async () => {
    expect(await answersOfPage(folder, 'import-map.html')).toEqual({ backend: 'gpu', ...SAMPLE_ANSWERS });
  });
});

it('has sub-path entries that run in Node', async () => {
  expect(JSON.parse(await run(packed, [process.execPath, 'sub-paths.js']))).toEqual({
    contacts: 1,
    character: [1, 0, 0],
    combat: 'function',
    sceneShader: 'function',
    swarm: 0,
    visible: [1, 2],
    inBox: true,
  });
});

it('passes publint', async () => {
  expect(await run(scratch, [...tool('publint/src/cli.js'), 'run', tarball, '--strict'])).toContain('All good');
});

it('passes attw', async () => {
  const attw = [...tool('@arethetypeswrong/cli/dist/index.js'), tarball, '--profile', 'esm-only'];
  expect(await run(scratch, attw)).toContain('octohit/combat');
});

it('has types that compile without skipLibCheck', async () => {
  const core = [
    'octohit',
    'octohit/character',
    'octohit/combat',
    'octohit/geometry',
    'octohit/visibility',
    'octohit/wgsl',
  ];
  expect(await typeErrors(cloned, core, ['--target', 'es2022', '--module', 'nodenext'])).toBe('');
  // glTF-Transform's own types name Float16Array, which is newer than ES2022.
  const all = [...core, 'octohit/three', 'octohit/gltf'];
  expect(await typeErrors(packed, all, ['--target', 'esnext', '--moduleResolution', 'bundler'])).toBe('');
});

it('has the API that docs/api reports', async () => {
  await expect(run(fromRoot('.'), [process.execPath, 'test/tools/api-report.js'])).resolves.toBeTypeOf('string');
});

it('has a core of at most 120 kB, minified and gzipped with its dependencies', async () => {
  const code = await bundled("export * from 'octohit';");
  const bytes = gzipSync(code).length;
  console.log(`The core takes ${bytes} bytes`);
  expect(WGSL.test(code)).toBe(true);
  expect(bytes).toBeLessThanOrEqual(MOST_CORE_BYTES);
});

it("ships what the core's shaders have in common once, and an add-on's shader only with the add-on", async () => {
  const core = await bundled("export * from 'octohit';");
  expect(core.match(/fn loadBody\(/g)).toHaveLength(1);
  expect(core).not.toContain('octohitCast');
  expect(await bundled("export * from 'octohit/wgsl';")).toContain('fn octohitCast(');
});

it.each(['sphereHitsSphere', 'boxHitsBox', 'segmentHitsTriangle', 'triangleHitsTriangle'])(
  'brings in no shader with %s',
  async (name) => {
    const code = await bundled(`export { ${name} } from 'octohit';`);
    expect(code).toContain(name);
    expect(WGSL.exec(code)?.[0]).toBeUndefined();
  },
);
