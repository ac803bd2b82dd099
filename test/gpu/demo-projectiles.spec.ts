// What the demo draws of a swarm, judged by pixels.
import type { Page } from '@playwright/test';
import { expect, figure, open, stat, test } from './demo-page.js';

test.use({ viewport: { width: 400, height: 300 }, reducedMotion: 'reduce' });

/** Paused before its first step, with a still camera, so that only the projectiles can change the picture. */
async function openStill(page: Page, projectiles: number) {
  await page.addInitScript(() => {
    const { setVertexBuffer } = GPURenderPassEncoder.prototype;
    const { createBuffer } = GPUDevice.prototype;
    const blanks = new WeakMap<GPUBuffer, GPUBuffer>();
    GPUDevice.prototype.createBuffer = function (descriptor) {
      const buffer = createBuffer.call(this, descriptor);
      if (descriptor.label?.includes('resident')) blanks.set(buffer, createBuffer.call(this, descriptor));
      return buffer;
    };
    GPURenderPassEncoder.prototype.setVertexBuffer = function (slot, buffer, ...rest) {
      setVertexBuffer.call(this, slot, (window.blankSwarm && blanks.get(buffer)) || buffer, ...rest);
    };
    const { requestAnimationFrame } = window;
    window.requestAnimationFrame = (callback) => {
      if (document.querySelector('#pause').onclick) {
        window.requestAnimationFrame = requestAnimationFrame;
        document.querySelector('#pause').click();
      }
      return requestAnimationFrame(callback);
    };
  });
  await open(page, `?ships=6&projectiles=${projectiles}`);
  await page.addStyleTag({ content: 'body > :not(#scene) { opacity: 0 }' });
  await expect(stat(page, 'projectiles')).toHaveText(String(projectiles));
  expect(await figure(page, 'steps')).toBe(0);
}

/** The canvas as RGBA, from a frame that was begun after this call. */
async function pixelsOf(page: Page): Promise<Buffer> {
  const encoded = await page.evaluate(
    () =>
      new Promise<string>((resolve) => {
        const { getCurrentTexture } = GPUCanvasContext.prototype;
        GPUCanvasContext.prototype.getCurrentTexture = function () {
          GPUCanvasContext.prototype.getCurrentTexture = getCurrentTexture;
          queueMicrotask(() => {
            const { width, height } = this.canvas;
            const context = new OffscreenCanvas(width, height).getContext('2d', { willReadFrequently: true });
            context.drawImage(this.canvas, 0, 0);
            const { data } = context.getImageData(0, 0, width, height);
            resolve(btoa(Array.from(data, (byte) => String.fromCharCode(byte)).join('')));
          });
          return getCurrentTexture.call(this);
        };
      }),
  );
  return Buffer.from(encoded, 'base64');
}

/** How many pixels differ by more than rounding does. */
function changedPixels(a: Buffer, b: Buffer): number {
  let changed = 0;
  for (let at = 0; at < a.length; at += 4) changed += +[0, 1, 2].some((i) => Math.abs(a[at + i] - b[at + i]) > 8);
  return changed;
}

/** Has the renderer read a buffer of zeros wherever it binds one of the swarm's. */
const blankSwarm = (page: Page, isBlank: boolean) => page.evaluate((isBlank) => (window.blankSwarm = isBlank), isBlank);

test("projectiles are drawn from the swarm's own buffer, just as they are from a list", async ({ page }) => {
  await openStill(page, 1500);
  const fromBuffer = await pixelsOf(page);
  await blankSwarm(page, true);
  const blanked = await pixelsOf(page);
  const lit = changedPixels(fromBuffer, blanked);
  expect(lit).toBeGreaterThan(1000);

  // The list's sprites are hidden by hulls, so these must be too.
  await page.keyboard.press('c');
  await expect(stat(page, 'backend')).toHaveText('CPU');
  expect(changedPixels(fromBuffer, await pixelsOf(page))).toBeLessThan(lit / 100);

  await blankSwarm(page, false);
  await page.keyboard.press('g');
  await expect(stat(page, 'backend')).toHaveText('GPU');
  expect(changedPixels(fromBuffer, await pixelsOf(page))).toBeLessThan(lit / 100);

  await page.locator('#projectiles').evaluate((slider) => {
    slider.value = '0';
    slider.dispatchEvent(new Event('input'));
  });
  await expect(stat(page, 'projectiles')).toHaveText('0');
  expect(changedPixels(blanked, await pixelsOf(page))).toBe(0);
});

test(
  'a load of several batches arrives while paused, and every record is drawn without a white-out',
  { tag: '@long' },
  async ({ page }) => {
    await page.addInitScript(() => {
      // Nothing but the specks has so many vertices.
      const { draw } = GPURenderPassEncoder.prototype;
      GPURenderPassEncoder.prototype.draw = function (count, ...rest) {
        if (count >= 100_000) window.speckCount = count;
        if (count < 100_000 || !window.hideSpecks) draw.call(this, count, ...rest);
      };
    });
    await openStill(page, 150_000);
    const all = await pixelsOf(page);
    expect(await page.evaluate(() => window.speckCount)).toBe(150_000);
    await page.evaluate(() => (window.hideSpecks = true));
    const boltsAlone = await pixelsOf(page);
    expect(changedPixels(all, boltsAlone)).toBeGreaterThan(1000);
    await blankSwarm(page, true);
    expect(changedPixels(boltsAlone, await pixelsOf(page))).toBeGreaterThan(1000);

    const white = all.filter((red, at) => at % 4 === 0 && Math.min(red, all[at + 1], all[at + 2]) > 240);
    expect(white.length / (all.length / 4)).toBeLessThan(0.02);
  },
);
