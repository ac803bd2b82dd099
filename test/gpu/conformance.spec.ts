// Runs the conformance suites in Chromium, one Playwright test for each. See harness/index.ts.
import { rmSync } from 'node:fs';
import { expect, test } from '@playwright/test';
import { serveFolders } from '../tools/static-server.js';
import { bundleSuites, listSuites } from './harness/bundle.js';

const { OCTOHIT_BUNDLE, OCTOHIT_DATA, OCTOHIT_SUITE, OCTOHIT_TEST = '' } = process.env;
const suites = listSuites(OCTOHIT_SUITE);
let folder, server, page;
const pageErrors = [];

// The suites share a page, and so a device and its compiled pipelines.
test.beforeAll(async ({ browser }) => {
  folder = OCTOHIT_BUNDLE ?? (await bundleSuites(suites));
  server = await serveFolders({ '/': folder, '/shared/': OCTOHIT_DATA });
  page = await browser.newPage();
  page.on('pageerror', (error) => pageErrors.push(error));
  await page.goto(server.url);
  await page.evaluate(
    async ([runnerUrl, sharedDataUrl]) => {
      const { Host, runSuite } = await import(runnerUrl);
      const host = new Host('chromium', navigator.gpu);
      await host.sharedDevice();
      Object.assign(globalThis, { sharedDataUrl, runSuite: (url, pattern) => runSuite(host, url, pattern) });
    },
    [`${server.url}runner.js`, OCTOHIT_DATA && `${server.url}shared/`],
  );
});

test.afterAll(async () => {
  await page?.close();
  server?.close();
  if (folder && !OCTOHIT_BUNDLE) rmSync(folder, { recursive: true });
});

for (const suite of suites) {
  test(suite, async () => {
    const outcomes = await page.evaluate(
      ([url, pattern]) => Array.fromAsync(globalThis.runSuite(url, pattern)),
      [`${server.url}${suite}.suite.js`, OCTOHIT_TEST],
    );
    for (const { name, status, lines, milliseconds } of outcomes) {
      console.log([`${status} ${suite}: ${name} (${milliseconds} ms)`, ...lines].join('\n       '));
      expect.soft(status, [name, ...lines].join('\n')).not.toBe('failed');
    }
    expect(pageErrors.splice(0)).toEqual([]);
  });
}
