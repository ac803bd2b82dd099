import { mkdtemp, rm } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { Document, NodeIO } from '@gltf-transform/core';
import { expect as baseExpect, test as baseTest } from '@playwright/test';
import type { Page } from '@playwright/test';
import { build } from 'vite';
import { torus } from '../support/shapes.js';
import { fromRoot } from '../tools/paths.js';
import { serveFolders } from '../tools/static-server.js';

const expect = baseExpect.configure({ timeout: 60_000 });
const SMALL_BATTLE = '?ships=6&projectiles=500';

/** Every test fails on an error in the console, a failed request among them. */
const test = baseTest.extend({
  page: async ({ page }, use) => {
    const errors: string[] = [];
    page.on('console', (message) => message.type() === 'error' && errors.push(message.text()));
    page.on('pageerror', (error) => errors.push(error.message));
    // Saving a source file meanwhile must not reload the page.
    await page.routeWebSocket(/./, () => undefined);
    await use(page);
    expect(errors).toEqual([]);
  },
});
// Small, because a software adapter pays for every pixel.
test.use({ viewport: { width: 840, height: 540 } });

const stat = (page: Page, name: string) => page.locator(`[data-stat="${name}"]`);
const figure = async (page: Page, name: string) => Number(await stat(page, name).textContent());
const press = (page: Page, name: string) => page.getByRole('button', { name, exact: true }).dispatchEvent('click');

async function expectToRise(page: Page, name: string) {
  const before = await figure(page, name);
  await expect.poll(() => figure(page, name), { message: name }).toBeGreaterThan(before);
}

async function open(page: Page, url: string) {
  await page.goto(url);
  await expect(page.locator('body')).toHaveAttribute('data-state', 'running');
}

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

async function drop(page: Page, name: string, bytes: Uint8Array) {
  await page.evaluate(
    ({ name, bytes }) => {
      const dataTransfer = new DataTransfer();
      dataTransfer.items.add(new File([Uint8Array.from(bytes)], name));
      document.body.dispatchEvent(new DragEvent('drop', { dataTransfer, bubbles: true, cancelable: true }));
    },
    { name, bytes: [...bytes] },
  );
}

/** 576 triangles. */
function ringGlb() {
  const { positions, indices } = torus(1, 0.3, 24, 12);
  const gltf = new Document();
  const buffer = gltf.createBuffer();
  const primitive = gltf
    .createPrimitive()
    .setAttribute('POSITION', gltf.createAccessor('', buffer).setType('VEC3').setArray(Float32Array.from(positions)))
    .setIndices(gltf.createAccessor('', buffer).setArray(Uint32Array.from(indices)));
  gltf.createScene().addChild(gltf.createNode().setMesh(gltf.createMesh().addPrimitive(primitive)));
  return new NodeIO().writeBinary(gltf);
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

test('the keyboard pauses, steps and picks, and so does a click', async ({ page }) => {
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
  await page.addInitScript(() => Reflect.deleteProperty(Navigator.prototype, 'gpu'));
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
