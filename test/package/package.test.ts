import { existsSync, mkdtempSync, readdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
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
import { entries } from '../../tools/entries.js';
import { createConsumer, createRepository, pinned, run, withPeers } from './consumer.js';

const WGSL = /@compute|@workgroup_size|vec3f/;
const THREE = ['three', '@types/three'];
const PEERS_OF = {
  'octohit/three': THREE,
  'octohit/tsl': THREE,
  'octohit/gltf': ['@gltf-transform/core'],
  'octohit/babylon': ['@babylonjs/core'],
};
const SPECIFIERS = entries.map(({ specifier }) => specifier);

const scratch = mkdtempSync(join(tmpdir(), 'octohit-'));
const tarball = join(scratch, `${manifest.name}-${manifest.version}.tgz`);
const [packed, cloned] = [join(scratch, 'packed'), join(scratch, 'cloned')];
const tool = (path: string) => [process.execPath, fromRoot(`node_modules/${path}`)];
let browser;

beforeAll(async () => {
  await run(fromRoot('.'), ['npm', 'pack', '--pack-destination', scratch]);
  await createConsumer(packed, [tarball]);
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

describe('installed from npm pack', () => testInstalled(packed));

// For this npm installs every development dependency, and builds the package again.
describe('installed from a git URL', { tags: ['long'] }, () => {
  beforeAll(async () => createConsumer(cloned, [await createRepository(join(scratch, 'repository'))]), 600_000);
  testInstalled(cloned);
});

function testInstalled(folder: string) {
  it.each(['cpu', 'gpu'])('runs in Node on the %s, and lets the process end', async (backend) => {
    const webgpuUrl = pathToFileURL(fromRoot('node_modules/webgpu/index.js')).href;
    const output = await run(folder, [process.execPath, 'node.js', backend, webgpuUrl], vulkanEnvironment());
    expect(JSON.parse(output)).toEqual({ backend, ...SAMPLE_ANSWERS });
  });

  it.each(SPECIFIERS)('loads %s with only its own peer', async (specifier) => {
    const script = `console.log(Object.keys(await import('${specifier}')).length)`;
    const load = () => run(folder, [process.execPath, '--input-type=module', '--eval', script]);
    expect(Number(await withPeers(folder, PEERS_OF[specifier] ?? [], load))).toBeGreaterThan(0);
  });

  it('carries its manual, and no link in that is dead', () => {
    const installed = join(folder, 'node_modules/octohit');
    const pages = ['README.md', ...readdirSync(join(installed, 'docs')).map((file) => `docs/${file}`)];
    const textOf = (path: string) => readFileSync(path, 'utf8').replace(/^```[^]*?^```/gm, '');
    const anchorsOf = (path: string) =>
      Array.from(textOf(path).matchAll(/^#+ (.*)/gm), ([, title]) =>
        title
          .toLowerCase()
          .replace(/[^\w -]/g, '')
          .replaceAll(' ', '-'),
      );
    const dead = pages
      .filter((page) => page.endsWith('.md'))
      .flatMap((page) =>
        [...textOf(join(installed, page)).matchAll(/\]\((?!https:)([^)#]*)#?([^)]*)\)/g)].flatMap(
          ([link, file, anchor]) => {
            const target = file ? join(installed, page, '..', file) : join(installed, page);
            return existsSync(target) && (!anchor || anchorsOf(target).includes(anchor)) ? [] : [`${page}: ${link}`];
          },
        ),
      );
    expect(pages).toContain('docs/queries.md');
    expect(dead).toEqual([]);
  });

  it('has types that compile without skipLibCheck', async () => {
    const core = SPECIFIERS.filter((specifier) => !PEERS_OF[specifier]);
    expect(await typeErrors(folder, core, ['--target', 'es2022', '--module', 'nodenext'])).toBe('');
  });

  it('runs in a Vite app', async () => {
    await run(folder, [...tool('vite/bin/vite.js'), 'build']);
    expect(await answersOfPage(join(folder, 'dist'), '')).toEqual({ backend: 'gpu', ...SAMPLE_ANSWERS });
  });

  it('runs in a page with an import map', async () => {
    expect(await answersOfPage(folder, 'import-map.html')).toEqual({ backend: 'gpu', ...SAMPLE_ANSWERS });
  });
}

it('has sub-path entries that run in Node', async () => {
  const output = await withPeers(packed, ['three', '@gltf-transform/core'], () =>
    run(packed, [process.execPath, 'sub-paths.js']),
  );
  expect(JSON.parse(output)).toEqual({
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

it('accepts the peers that it is tested with', async () => {
  const peers = Object.keys(manifest.peerDependencies).map(pinned);
  await expect(run(packed, ['npm', 'install', '--dry-run', '--prefer-offline', ...peers])).resolves.toContain('three');
});

it("has adapters' types that compile without skipLibCheck", async () => {
  // glTF-Transform's own types name Float16Array, which is newer than ES2022.
  const compile = (names: string[]) => {
    const peers = [...new Set(names.flatMap((name) => PEERS_OF[name]))];
    return withPeers(packed, peers, () =>
      typeErrors(packed, names, ['--target', 'esnext', '--moduleResolution', 'bundler']),
    );
  };
  expect(await compile(['octohit/three', 'octohit/tsl'])).toBe('');
  expect(await compile(['octohit/gltf', 'octohit/babylon'])).toBe('');
});

it('has the API that docs/api reports', async () => {
  await expect(run(fromRoot('.'), [process.execPath, 'test/tools/api-report.js'])).resolves.toBeTypeOf('string');
});

describe('the core, minified and gzipped with its dependencies', () => {
  let bytes: number;
  beforeAll(async () => {
    const code = await bundled("export * from 'octohit';");
    bytes = gzipSync(code).length;
    console.log(`The core takes ${bytes} bytes`);
    expect(WGSL.test(code)).toBe(true);
  });

  // A known miss: see "Download size" in docs/performance.md.
  it.fails('is within its budget of 120 kB', () => expect(bytes).toBeLessThanOrEqual(120_000));

  it('takes no more than the manual says', () => {
    const manual = readFileSync(fromRoot('docs/performance.md'), 'utf8');
    const [, stated] = /everything in `octohit` +\| +([\d.]+)/.exec(manual);
    expect(bytes / 1000).toBeLessThanOrEqual(Number(stated) + 0.5);
  });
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
