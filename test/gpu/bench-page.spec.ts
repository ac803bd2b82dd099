import { expect, test } from '@playwright/test';

const WORKLOADS = ['level', 'town', 'dragon', 'fleet', 'spheres', 'clash', 'clearance', 'build'];

/** Runs the page at a tiny size, and returns the errors in its console. */
async function runBenchmark(page) {
  const errors = [];
  page.on('pageerror', (error) => errors.push(error.message));
  page.on('console', (message) => message.type() === 'error' && errors.push(message.text()));
  await page.goto('bench/?size=0.01&rounds=1');
  await page.getByRole('button', { name: 'Run' }).click();
  await expect(page.getByRole('status')).toHaveText(/^Done|failed/, { timeout: 200_000 });
  await expect(page.locator('[data-workload] h2')).toHaveText(WORKLOADS);
  await expect(page.locator('#charts')).not.toContainText(/failed|not counted/);
  return errors;
}

test('the benchmark page charts every contender and copies its report', { tag: '@long' }, async ({ page, context }) => {
  test.slow();
  await context.grantPermissions(['clipboard-read', 'clipboard-write']);
  const errors = await runBenchmark(page);
  await expect(page.locator('#adapter')).toContainText('software adapter');
  await expect(page.locator('[data-workload=fleet] [data-contender]')).toHaveCount(6);

  await page.getByRole('button', { name: 'Copy results' }).click();
  const copied = await page.evaluate(() => navigator.clipboard.readText());
  expect(copied).toMatch(/\| level +\| octohit GPU .* agree/);
  expect(errors).toEqual([]);
});

test('the benchmark page runs on a phone without WebGPU', async ({ page }) => {
  await page.setViewportSize({ width: 360, height: 700 });
  await page.addInitScript(() => delete Navigator.prototype.gpu);
  const errors = await runBenchmark(page);
  await expect(page.locator('#adapter')).toContainText('only the CPU contenders');
  await expect(page.locator('[data-workload=fleet] [data-contender]')).toHaveCount(4);
  expect(await page.evaluate(() => document.documentElement.scrollWidth)).toBeLessThanOrEqual(360);
  expect(errors).toEqual([]);
});

test('the benchmark page opens without its slash, and an unknown path opens nothing', async ({ page }) => {
  await page.goto('bench?size=0.01');
  await expect(page).toHaveURL('bench/?size=0.01');
  await expect(page.getByRole('button', { name: 'Run' })).toBeVisible();
  expect((await page.request.get('benches')).status()).toBe(404);
});
