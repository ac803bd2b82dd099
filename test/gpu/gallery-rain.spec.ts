import { rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { writeExamples } from '../support/doc-examples.js';
import { expect, test } from './demo-page.js';
import { count, openExample } from './gallery-page.js';

test.use({ viewport: { width: 160, height: 100 } });

const dropsOf = (numbers: number[]) =>
  Array.from({ length: numbers.length / 4 }, (_, i) => numbers.slice(4 * i, 4 * i + 4));

test('rain bounces off the pavilion, and stays out from under it', async ({ page }) => {
  await openExample(page, 'rain', 'gpu');
  const readDrops = async () =>
    dropsOf(
      await page.evaluate(async () => {
        const { places, renderer } = await import(document.querySelector<HTMLScriptElement>('[src*="pages/"]').src);
        return [...new Float32Array(await renderer.getArrayBufferAsync(places.value))];
      }),
    );
  // models/yard.ts: the roof spans 4.5 to 6.5 in height, over a terrace at 1.5.
  const near = (drops: number[][], centreX: number, low: number, high: number) =>
    drops.filter(([x, y, z]) => Math.hypot(x - centreX, z + 10) < 2 && y > low && y < high);
  let drops: number[][];
  await expect(async () => {
    drops = await readDrops();
    expect(near(drops, 6, 1.5, 4.5).length, 'beside the pavilion').toBeGreaterThan(12);
    // Only a bounce leaves a drop so little time.
    const bounced = near(drops, 0, 4.5, 7).filter(([, , , left]) => left > 0 && left <= 0.4);
    expect(bounced.length, 'bounced off its roof').toBeGreaterThan(12);
  }).toPass({ intervals: [100] });
  expect(near(drops, 0, -Infinity, 4.5)).toEqual([]);
  expect(drops.length).toBe(await count(page, 'drops'));

  await page.locator('#wet').dispatchEvent('click');
  await expect(page.locator('#wet')).toHaveAttribute('aria-pressed', 'true');
  const [casts, perFrame] = [await count(page, 'casts'), drops.length];
  await expect.poll(() => count(page, 'casts')).toBeGreaterThan(casts + perFrame);
});

test('without WebGPU the rain page says so', async ({ page }) => {
  await openExample(page, 'rain', 'cpu');
  await expect(page.locator('#notice')).toContainText('needs WebGPU');
});

/** Runs the samples of docs/particles.md over a floor at height 0, with a roof at 3 over the half where x < 0. */
const DRIVER = `
import { createWorld } from 'octohit';
import { addObject } from 'octohit/three';
import { createSceneNodes, deviceOf } from 'octohit/tsl';
import * as THREE from 'three/webgpu';
import { createRain } from './rain.ts';
import { createShadowed } from './shadows.ts';

const renderer = new THREE.WebGPURenderer();
const sheet = (width) => new THREE.Mesh(new THREE.PlaneGeometry(width, 30).rotateX(-Math.PI / 2));
const [floor, roof] = [sheet(30), sheet(15).translateX(-7.5).translateY(3)];
const level = new THREE.Group().add(floor, roof);
const camera = new THREE.OrthographicCamera(-10, 10, 10, -10, 0, 30).translateY(20).rotateX(-Math.PI / 2);
const target = new THREE.RenderTarget(64, 64);
async function draw(...objects) {
  renderer.setRenderTarget(target);
  renderer.render(new THREE.Scene().add(...objects), camera);
  return [...(await renderer.readRenderTargetPixelsAsync(target, 0, 0, 64, 64))].filter((_, i) => i % 4 === 0);
}

const rain = await createRain(renderer, level, 1000);
for (let step = 0; step < 70; step++) rain.step();
export const places = [...new Float32Array(await renderer.getArrayBufferAsync(rain.places.value))];
export const withDrops = await draw(rain.drops);

const world = await createWorld({ device: await deviceOf(renderer) });
addObject(world, level);
floor.material = createShadowed(createSceneNodes(world, renderer), new THREE.Vector3(0, 50, 0));
export const withShadow = await draw(floor, new THREE.AmbientLight(0xffffff, Math.PI));
`;

test("the manual's recipes run as they stand", { tag: '@long' }, async ({ page }) => {
  const folder = writeExamples('docs/particles.md');
  try {
    writeFileSync(join(folder, 'driver.js'), DRIVER);
    await page.goto('gallery/source.html?page=rain');
    const { places, withDrops, withShadow } = await page.evaluate(
      async (url) => ({ ...(await import(url)) }),
      `/@fs${folder}/driver.js`,
    );
    // Unhindered, the drops would have fallen 16 by now, from between 8 and 16.
    const drops = dropsOf(places);
    expect(drops.filter(([x, y]) => y < (x < 0 ? 3 : 0))).toEqual([]);
    expect(drops.filter(([x, y]) => y < (x < 0 ? 5 : 2)).length).toBe(1000);
    expect(drops.filter(([x, y]) => y > (x < 0 ? 3.2 : 0.2)).length).toBeGreaterThan(300);
    expect(withDrops.some((red: number) => red > 0)).toBe(true);
    expect(withShadow.slice(0, 64)).toEqual([...Array(32).fill(51), ...Array(32).fill(255)]);
  } finally {
    rmSync(folder, { recursive: true });
  }
});
