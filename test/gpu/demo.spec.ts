import { mkdtemp, rm } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { Document, NodeIO } from '@gltf-transform/core';
import { KHRDracoMeshCompression } from '@gltf-transform/extensions';
import { test as testWithErrors } from '@playwright/test';
import type { Page } from '@playwright/test';
import draco from 'draco3dgltf';
import { build } from 'vite';
import { torus } from '../support/shapes.js';
import { fromRoot } from '../tools/paths.js';
import { serveFolders } from '../tools/static-server.js';
import {
  drop,
  expect,
  expectToRise,
  figure,
  open,
  press,
  SMALL_BATTLE,
  stat,
  test,
  withoutWebGpu,
} from './demo-page.js';

async function clickAndDraw(page: Page, x: number, y: number) {
  await page.mouse.click(x, y);
  await page.evaluate(() => new Promise(requestAnimationFrame));
}

/** How many colours a patch of the battle has. An empty canvas has one. */
async function coloursDrawn(page: Page) {
  const png = await page.screenshot({ clip: { x: 300, y: 200, width: 80, height: 200 } });
  return page.evaluate(
    async (bytes) => {
      const image = await createImageBitmap(new Blob([Uint8Array.from(bytes)]));
      const context = new OffscreenCanvas(image.width, image.height).getContext('2d', { willReadFrequently: true });
      context.drawImage(image, 0, 0);
      return new Set(new Uint32Array(context.getImageData(0, 0, image.width, image.height).data.buffer)).size;
    },
    [...png],
  );
}

/** 576 triangles. */
function ringGltf() {
  const { positions, indices } = torus(1, 0.3, 24, 12);
  const gltf = new Document();
  const buffer = gltf.createBuffer();
  const primitive = gltf
    .createPrimitive()
    .setAttribute('POSITION', gltf.createAccessor('', buffer).setType('VEC3').setArray(Float32Array.from(positions)))
    .setIndices(gltf.createAccessor('', buffer).setArray(Uint32Array.from(indices)));
  gltf.createScene().addChild(gltf.createNode().setMesh(gltf.createMesh().addPrimitive(primitive)));
  return gltf;
}
const ringGlb = () => new NodeIO().writeBinary(ringGltf());

async function damagedDracoGlb() {
  const gltf = ringGltf();
  gltf.createExtension(KHRDracoMeshCompression).setRequired(true);
  const io = new NodeIO().registerExtensions([KHRDracoMeshCompression]);
  const bytes = await io
    .registerDependencies({ 'draco3d.encoder': await draco.createEncoderModule() })
    .writeBinary(gltf);
  // The compressed stream keeps only its header.
  return bytes.fill(255, Buffer.from(bytes).indexOf('DRACO') + 11);
}

test('the battle runs on the GPU with the hits of the CPU, and switches between them', async ({ page }) => {
  await open(page, '/?backend=gpu&ships=24&projectiles=6000&seed=1');
  await expect(stat(page, 'backend')).toHaveText('GPU');
  await expect(stat(page, 'adapter')).toContainText('software adapter');
  await press(page, 'Verify');
  await expect(page.getByRole('status')).toContainText(/casts of one step, with [1-9][\d,]* hits: the CPU agrees/);
  expect(await figure(page, 'projectiles')).toBeGreaterThanOrEqual(5000);
  await expectToRise(page, 'hits');
  for (const name of ['shield-hits', 'hull-hits', 'bounces']) {
    await expect.poll(() => figure(page, name), { message: name }).toBeGreaterThan(0);
  }
  for (const name of ['collision-time', 'drawing-time', 'main-thread-time', 'read-back-delay', 'rechecked']) {
    await expect(stat(page, name)).toHaveText(/^[\d.]+ (ms|%)$/);
  }
  expect(await coloursDrawn(page)).toBeGreaterThan(500);

  for (const backend of ['CPU', 'GPU']) {
    await press(page, backend);
    await expect(stat(page, 'backend')).toHaveText(backend);
    await expect(page).toHaveURL(new RegExp(`backend=${backend.toLowerCase()}&ships=24&projectiles=6000&seed=1`));
    await expectToRise(page, 'steps');
    await expectToRise(page, 'hits');
    expect(await figure(page, 'projectiles')).toBeGreaterThanOrEqual(5000);
  }
});

test('the slider and the URL go up to four million', { tag: '@long' }, async ({ page }) => {
  await withoutWebGpu(page);
  await open(page, '?ships=2&projectiles=0');
  await press(page, 'Pause');
  await page.getByLabel('Projectiles').press('End');
  await expect(page).toHaveURL(/projectiles=4000000/);
  await expect(page.locator('#projectiles-value')).toHaveText('4,000,000');
  await expect(stat(page, 'projectiles')).not.toHaveText('0');
  await page.getByLabel('Projectiles').press('Home');
  await expect(stat(page, 'projectiles')).toHaveText('0');
});

test('the keyboard pauses, steps and picks, and so does a click', { tag: '@long' }, async ({ page }) => {
  await open(page, '?ships=24&projectiles=500');
  for (const key of ['1', '2', '3', '4', 'n']) await page.keyboard.press(key);
  await expect(page.locator('[aria-pressed="true"]')).toHaveText(['GPU', 'Spheres', 'Octree', 'Normals', 'Curves']);
  await expect(page.locator('#gauges dt')).toContainText(['Shield', 'Hull', 'Guns', 'Engines']);
  await page.keyboard.press('Space');
  await expect(page.locator('#pause')).toHaveText('Resume');
  const steps = await figure(page, 'steps');
  await page.keyboard.press('.');
  await expect(stat(page, 'steps')).toHaveText(String(steps + 1));

  await page.keyboard.press('Escape');
  await expect(page.locator('#ship')).toBeHidden();
  // Somewhere across the middle of the view there is a ship.
  for (let x = 300; x < 580 && (await page.locator('#ship').isHidden()); x += 20) {
    for (const y of [330, 270]) if (await page.locator('#ship').isHidden()) await clickAndDraw(page, x, y);
  }
  await expect(stat(page, 'ship-name')).toHaveText(/^(Blue|Orange) /);
  await expect(page.locator('#ship')).toBeVisible();
  await page.keyboard.press('Escape');
  await expect(page.locator('#ship')).toBeHidden();
  expect(await figure(page, 'steps')).toBe(steps + 1);

  await page.getByLabel('Projectiles').press('ArrowRight');
  await expect(page).toHaveURL(/projectiles=700/);
});

test('without WebGPU it says so and runs on the CPU and WebGL, on a phone', async ({ page }) => {
  await withoutWebGpu(page);
  await page.setViewportSize({ width: 390, height: 700 });
  await open(page, `${SMALL_BATTLE}&backend=gpu`);
  await expect(page.getByRole('status')).toContainText('no WebGPU');
  await expect(stat(page, 'backend')).toHaveText('CPU');
  await expectToRise(page, 'hits');
  expect(await coloursDrawn(page)).toBeGreaterThan(200);
  await press(page, 'Controls');
  await expect(page.locator('#gpu')).toBeDisabled();
  for (const id of ['#ships', '#ramp', '#open']) await expect(page.locator(id)).toBeInViewport({ ratio: 1 });
});

test('the static build runs under any path, alone, and takes dropped files', async ({ page, context }) => {
  const outDir = await mkdtemp(join(tmpdir(), 'octohit-demo-'));
  await build({ configFile: fromRoot('vite.config.ts'), logLevel: 'error', build: { outDir } });
  const server = await serveFolders({ '/some/path/': outDir });
  const site = `${server.url}some/path/`;
  const requests: string[] = [];
  context.on('request', (request) => requests.push(request.url()));
  try {
    await open(page, site + SMALL_BATTLE);
    await drop(page, 'broken.glb', (await ringGlb()).slice(0, 200));
    await expect(page.getByRole('status')).toContainText("Can't use broken.glb");
    await expectToRise(page, 'hits');

    await drop(page, '<b>dart.obj', Buffer.from('v 0 0 0\nv 2 1 0\nv 4 0 0\nv 2 3 0\nf 1 2 3 4 # a quad\nl 1 3\n'));
    await expect(page.getByRole('status')).toHaveText('<b>dart.obj is now a target, with 2 triangles.');

    await drop(page, 'ring.glb', await ringGlb());
    await expect(stat(page, 'ship-name')).toHaveText('ring.glb');
    await expect(stat(page, 'ship-detail')).toHaveText('576 triangles');
    await expectToRise(page, 'ship-hits');

    for (const link of await page.locator('a, link').all()) {
      expect((await page.request.get(new URL(await link.getAttribute('href'), site).href)).ok()).toBe(true);
    }
    expect(requests.filter((url) => !url.startsWith(site))).toEqual([]);
    expect(requests.filter((url) => url.includes('worker'))).not.toEqual([]);
  } finally {
    await page.close();
    server.close();
    await rm(outDir, { recursive: true });
  }
});

// Draco's decoder logs its failure as well.
testWithErrors('damaged Draco data is named as the cause', { tag: '@long' }, async ({ page }) => {
  await withoutWebGpu(page);
  await page.setViewportSize({ width: 390, height: 400 });
  await open(page, '?ships=2&projectiles=0');
  await drop(page, 'damaged.glb', await damagedDracoGlb());
  await expect(page.getByRole('status')).toContainText('its compressed geometry is damaged');
});
