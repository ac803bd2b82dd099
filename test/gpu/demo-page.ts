// What the tests of the demo's page share.
import { expect as baseExpect, test as baseTest } from '@playwright/test';
import type { Page } from '@playwright/test';

export const expect = baseExpect.configure({ timeout: 60_000 });
export const SMALL_BATTLE = '?ships=6&projectiles=500';

/** Every test fails on an error in the console, a failed request among them. */
export const test = baseTest.extend({
  // Small, because a software adapter pays for every pixel.
  viewport: { width: 840, height: 540 },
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

export const stat = (page: Page, name: string) => page.locator(`[data-stat="${name}"]`);
export const figure = async (page: Page, name: string) => Number(await stat(page, name).textContent());
export const press = (page: Page, name: string) =>
  page.getByRole('button', { name, exact: true }).dispatchEvent('click');

export async function expectToRise(page: Page, name: string) {
  const before = await figure(page, name);
  await expect.poll(() => figure(page, name), { message: name }).toBeGreaterThan(before);
}

export async function open(page: Page, url: string) {
  await page.goto(url);
  await expect(page.locator('body')).toHaveAttribute('data-state', 'running');
}

export async function drop(page: Page, name: string, bytes: Uint8Array) {
  await page.evaluate(
    ({ name, bytes }) => {
      const dataTransfer = new DataTransfer();
      dataTransfer.items.add(new File([Uint8Array.from(bytes)], name));
      document.body.dispatchEvent(new DragEvent('drop', { dataTransfer, bubbles: true, cancelable: true }));
    },
    { name, bytes: [...bytes] },
  );
}

export const withoutWebGpu = (page: Page) =>
  page.addInitScript(() => Reflect.deleteProperty(Navigator.prototype, 'gpu'));
