// What only a browser can show, in a small app that is bundled as a user's would be.
import { expect, test } from '@playwright/test';
import { rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { build } from 'vite';
import { packageAliases, sourcePlugins } from '../../vite.config.js';
import { writeExamples } from '../support/doc-examples.js';
import { serveFolders } from '../tools/static-server.js';

const APP = `
import { buildMesh, createWorld } from 'octohit';
import { meshFromGeometry } from 'octohit/three';
import { BufferGeometry, Float16BufferAttribute } from 'three';
import { buildMeshInWorker } from './build-in-worker.ts';

globalThis.castAtTriangle = async (height) => {
  const positions = Float32Array.of(0, 0, height, 4, 0, height, 0, 4, height);
  const world = await createWorld({ backend: 'cpu' });
  world.addBody(await buildMeshInWorker({ positions }));
  return { fraction: world.castSegment([1, 1, 0], [1, 1, 8]).fraction, numbersKept: positions.length };
};

globalThis.castAndWatchPolicy = async () => {
  const blocked = [];
  addEventListener('securitypolicyviolation', ({ blockedURI }) => blocked.push(blockedURI));
  const world = await createWorld({ backend: 'cpu' });
  world.addBody(buildMesh({ positions: [0, 0, 2, 4, 0, 2, 0, 4, 2] }));
  const fractions = [4, 8].map((depth) => world.castSegment([1, 1, 0], [1, 1, depth]).fraction);
  const { distance } = await world.findClosestPoints({ points: [1, 1, 5] });
  await new Promise((resume) => setTimeout(resume, 100));
  return { fractions, distance: distance[0], blocked };
};

globalThis.boundHalfFloats = (numbers) => {
  const position = new Float16BufferAttribute(numbers, 3);
  const { boundingBox } = meshFromGeometry(new BufferGeometry().setAttribute('position', position));
  return { ...boundingBox, bytesEach: position.array.BYTES_PER_ELEMENT };
};`;

let root, server;
test.beforeAll(async () => {
  root = writeExamples('docs/node.md');
  writeFileSync(join(root, 'index.html'), '<script type="module" src="./app.js"></script>');
  writeFileSync(join(root, 'app.js'), APP);
  await build({
    root,
    configFile: false,
    logLevel: 'error',
    plugins: sourcePlugins,
    worker: { plugins: () => sourcePlugins },
    resolve: { alias: packageAliases },
  });
  server = await serveFolders({ '/': join(root, 'dist') });
});
test.beforeEach(({ page }) => page.goto(server.url));
test.afterAll(() => {
  server?.close();
  rmSync(root, { recursive: true });
});

test('the worker recipe of docs/node.md builds meshes, and rejects bad geometry', async ({ page }) => {
  expect(await page.evaluate(() => Promise.all([2, 6].map(globalThis.castAtTriangle)))).toEqual([
    { fraction: 0.25, numbersKept: 9 },
    { fraction: 0.75, numbersKept: 9 },
  ]);
  await expect(page.evaluate(() => globalThis.castAtTriangle(NaN))).rejects.toThrow('positions[2] is NaN');
});

for (const [policy, blocked] of [
  ["script-src 'self'", ['wasm-eval']],
  ["script-src 'self' 'wasm-unsafe-eval'", []],
]) {
  test(`a page gets its answers under ${policy}`, async ({ page }) => {
    await page.route(server.url, async (route) => {
      const response = await route.fetch();
      await route.fulfill({ response, headers: { ...response.headers(), 'content-security-policy': policy } });
    });
    await page.reload();
    const found = await page.evaluate(() => globalThis.castAndWatchPolicy());
    expect(found).toEqual({ fractions: [0.5, 0.25], distance: 3, blocked });
  });
}

// Node 20 has no Float16Array, and three then stores float32.
test('half-float positions are read as their values', async ({ page }) => {
  const found = await page.evaluate(() => globalThis.boundHalfFloats([0, 0, -1.5, 2049, 0, 0, 0, 0.1, 0]));
  expect(found).toEqual({ min: [0, 0, -1.5], max: [2048, 1638 / 2 ** 14, 0], bytesEach: 2 });
});
