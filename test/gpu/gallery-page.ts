// What the tests of the gallery's pages share.
import type { Page } from '@playwright/test';
import { expect, open, stat, withoutWebGpu } from './demo-page.js';

export const BACKENDS = ['gpu', 'cpu'] as const;

/** The CPU backend is had by hiding WebGPU. */
export async function openExample(page: Page, name: string, backend: (typeof BACKENDS)[number]) {
  if (backend === 'cpu') await withoutWebGpu(page);
  await open(page, `gallery/${name}.html`);
  await expect(stat(page, 'backend')).toHaveText(backend);
}

export const count = async (page: Page, name: string) =>
  Number((await stat(page, name).textContent()).replaceAll(',', ''));
