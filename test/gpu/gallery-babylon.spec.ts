import { fileURLToPath } from 'node:url';
import { expect, stat, test } from './demo-page.js';
import { BACKENDS, count, openExample } from './gallery-page.js';

const [width, height] = [640, 400];
test.use({ viewport: { width, height } });

for (const backend of BACKENDS) {
  test(`the Babylon.js example picks and casts on the ${backend} backend`, async ({ page, baseURL }) => {
    const foreign: string[] = [];
    page.on('request', (request) => request.url().startsWith(baseURL) || foreign.push(request.url()));
    await openExample(page, 'babylon', backend);
    // The floor, the knot, three tentacles and 56 pillars.
    await expect(stat(page, 'bodies')).toHaveText('61');
    const stopped = await count(page, 'beams stopped');
    expect(stopped).toBeGreaterThan(100);
    expect(stopped).toBeLessThan(1000);
    await expect.poll(() => count(page, 'beams stopped')).not.toBe(stopped);

    await page.addStyleTag({ content: 'header { pointer-events: none }' });
    await page.mouse.move(width / 2, 0.6 * height);
    await expect(stat(page, 'picked')).toHaveText('floor');
    await page.mouse.move(width - 5, 5);
    await expect(stat(page, 'picked')).toHaveText('nothing');
    expect(foreign).toEqual([]);
  });
}

test('the front is the side that Babylon.js renders', async ({ page }) => {
  await page.goto('gallery/source.html?page=babylon');
  const url = `/@fs/${fileURLToPath(new URL('babylon-sides.ts', import.meta.url))}`;
  const rows = await page.evaluate(async (url) => (await import(url)).compareSides(), url);
  expect(rows.filter(({ isDrawn, isFront }) => isDrawn !== isFront)).toEqual([]);
  expect(rows.map(({ isDrawn }) => isDrawn)).toEqual([1, 1, 0, 0, 0, 0, 1, 1, 0, 0, 0, 0].map(Boolean));
});
