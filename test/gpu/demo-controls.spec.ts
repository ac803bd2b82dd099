import type { Page } from '@playwright/test';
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

const TIMES = ['collision-time', 'main-thread-time', 'read-back-delay', 'rechecked', 'casts-per-second'];

async function expectNoTimes(page: Page) {
  for (const name of TIMES) await expect(stat(page, name)).toHaveText('–');
}

/** All in one task, so that no frame or promise comes between them. */
const pressAtOnce = (page: Page, keys: string[]) =>
  page.evaluate((keys) => keys.forEach((key) => dispatchEvent(new KeyboardEvent('keydown', { key }))), keys);

test('a paused battle follows the controls', { tag: '@long' }, async ({ page }) => {
  await open(page, SMALL_BATTLE);
  await expect(stat(page, 'read-back-delay')).toHaveText(/ms$/);
  await press(page, 'Pause');
  await press(page, 'CPU');
  await expect(stat(page, 'backend')).toHaveText('CPU');
  await expectNoTimes(page);

  await press(page, 'Resume');
  await expect(stat(page, 'collision-time')).toHaveText(/ms$/);
  await press(page, 'Pause');
  await expect(page.locator('#pause')).toHaveText('Resume');
  const steps = await figure(page, 'steps');
  for (const [key, projectiles] of [
    ['Home', '0'],
    ['ArrowRight', '100'],
  ]) {
    await page.getByLabel('Projectiles').press(key);
    await expect(stat(page, 'projectiles')).toHaveText(projectiles);
  }
  await expectNoTimes(page);

  const triangles = await stat(page, 'triangles').textContent();
  await page.getByLabel('Ships', { exact: true }).press('ArrowRight');
  await expect(stat(page, 'triangles')).not.toHaveText(triangles);
  // The newest ship has the last place in the fleets.
  await pressAtOnce(page, Array(await figure(page, 'ships')).fill('n'));
  await page.getByLabel('Ships', { exact: true }).press('Home');
  await expect(stat(page, 'ship-detail')).toHaveText('Withdrawn');
  expect(await figure(page, 'steps')).toBe(steps);
});

test('Space pauses after a click, and presses a button that was reached with Tab', async ({ page }) => {
  await open(page, '?ships=2&projectiles=0');
  await page.locator('#normals').click();
  await page.keyboard.press('Space');
  await expect(page.locator('#pause')).toHaveText('Resume');
  await page.keyboard.press('Tab');
  await page.keyboard.press('Space');
  await expect(page.locator('[aria-pressed="true"]')).toHaveText(['GPU', 'Normals', 'Curves']);
  await expect(page.locator('#pause')).toHaveText('Resume');
});

test('the last backend chosen wins, and Verify needs casts on the GPU', { tag: '@long' }, async ({ page }) => {
  await open(page, '?ships=2&projectiles=0');
  await press(page, 'Verify');
  await expect(page.getByRole('status')).toHaveText('Nothing to verify: no projectiles are in flight.');

  await pressAtOnce(page, ['c', 'g']);
  // No step is taken during a switch.
  await expectToRise(page, 'steps');
  await expectToRise(page, 'steps');
  expect(await stat(page, 'backend').textContent()).toBe('GPU');
  await expect(page).toHaveURL(/backend=gpu/);

  await page.getByLabel('Projectiles').press('ArrowRight');
  await pressAtOnce(page, ['c', 'g', 'c', 'v']);
  await expect(page.getByRole('status')).toHaveText('Nothing to verify: collisions are on the CPU.');
  await expect(page).toHaveURL(/backend=cpu/);
});

test('after a lost GPU the battle goes on, and a reload is on the GPU again', { tag: '@long' }, async ({ page }) => {
  await page.addInitScript(() => {
    const { requestDevice } = GPUAdapter.prototype;
    GPUAdapter.prototype.requestDevice = async function (descriptor) {
      return (window.device = await requestDevice.call(this, descriptor));
    };
  });
  await open(page, SMALL_BATTLE);
  await expectToRise(page, 'steps');
  await page.evaluate(() => window.device.destroy());
  await expect(page.getByRole('status')).toContainText('The GPU was lost');
  await expect(stat(page, 'backend')).toHaveText('CPU');
  await expect(page.locator('#gpu')).toBeDisabled();
  await expectToRise(page, 'hits');
  await open(page, page.url());
  expect(await stat(page, 'backend').textContent()).toBe('GPU');
});

test('a lost WebGL context is named, and the battle goes on', { tag: '@long' }, async ({ page }) => {
  await withoutWebGpu(page);
  await open(page, SMALL_BATTLE);
  await page
    .locator('#scene')
    .evaluate((canvas) => canvas.getContext('webgl2').getExtension('WEBGL_lose_context').loseContext());
  await expect(page.getByRole('status')).toContainText('The WebGL context was lost');
  await expectToRise(page, 'hits');
});

/** The panels that overlap or stick out of the window, and the controls on show that a finger would miss. */
function layoutFaults() {
  const shown = (selector: string) => [...document.querySelectorAll(selector)].filter((each) => each.checkVisibility());
  const faults: string[] = [];
  const panels = shown('.panel, h1, #score, footer');
  panels.forEach((panel, index) => {
    const a = panel.getBoundingClientRect();
    const name = panel.id || panel.tagName;
    if (a.left < 0 || a.top < 0 || a.right > innerWidth || a.bottom > innerHeight) faults.push(`${name} sticks out`);
    for (const other of panels.slice(0, index)) {
      const b = other.getBoundingClientRect();
      const overlaps = a.left < b.right && b.left < a.right && a.top < b.bottom && b.top < a.bottom;
      if (overlaps) faults.push(`${name} overlaps ${other.id || other.tagName}`);
    }
  });
  for (const control of shown('button, input, a')) {
    const { left, top, width, height } = control.getBoundingClientRect();
    const isReached = [0.1, 0.9].every((share) =>
      control.contains(document.elementFromPoint(left + share * width, top + share * height)),
    );
    if (!isReached) faults.push(`${control.id} is out of reach`);
  }
  return faults;
}

test('without WebGL too it says so and runs unseen, with every control in reach at any size', async ({ page }) => {
  await withoutWebGpu(page);
  await page.addInitScript(() => {
    const { getContext } = HTMLCanvasElement.prototype;
    HTMLCanvasElement.prototype.getContext = function (kind, options) {
      return kind === '2d' ? getContext.call(this, kind, options) : null;
    };
  });
  await open(page, SMALL_BATTLE);
  await expect(page.getByRole('status')).toContainText('neither WebGPU nor WebGL 2');
  await expectToRise(page, 'hits');

  // The fullest page: a ship's card, the octree's slider and a long notice.
  await pressAtOnce(page, ['p', 'n', '2']);
  await drop(page, 'a scanned bracket (final copy 2).ply', Buffer.from('hello'));
  await expect(page.getByRole('status')).toContainText('not a PLY file');
  const sizes = [
    [667, 331],
    [375, 553],
    [1280, 600],
    [568, 320],
    [360, 640],
    [768, 1024],
    [840, 540],
    [1366, 730],
  ];
  for (const [width, height] of sizes) {
    await page.setViewportSize({ width, height });
    // Each press opens that sheet, and the last one closes it.
    for (const sheet of ['figures', 'controls', 'controls']) {
      await page.locator(`#show-${sheet}`).dispatchEvent('click');
      expect(await page.evaluate(layoutFaults), `${width} x ${height}, ${sheet}`).toEqual([]);
    }
  }
});
