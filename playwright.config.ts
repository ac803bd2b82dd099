import { defineConfig } from '@playwright/test';
import { findBrowser, SWIFTSHADER_FLAGS } from './test/tools/browser.js';

const demoPort = Number(process.env.OCTOHIT_PORT ?? 5199);
const demoUrl = `http://127.0.0.1:${demoPort}/`;

export default defineConfig({
  testDir: 'test/gpu',
  outputDir: `test-results/${process.env.OCTOHIT_BUNDLE ? 'conformance' : demoPort}`,
  // A software adapter already keeps every core busy.
  workers: 1,
  timeout: 120_000,
  forbidOnly: Boolean(process.env.CI),
  reporter: 'list',
  use: { launchOptions: { executablePath: findBrowser(), args: SWIFTSHADER_FLAGS } },
  projects: [
    { name: 'conformance', testMatch: 'conformance.spec.ts', timeout: 600_000 },
    { name: 'pages', testMatch: '*.spec.ts', testIgnore: 'conformance.spec.ts', use: { baseURL: demoUrl } },
  ],
  // test/gpu/run.js, which sets OCTOHIT_BUNDLE, has no use for the demo.
  webServer: process.env.OCTOHIT_BUNDLE
    ? []
    : { command: `npm start -- --host 127.0.0.1 --port ${demoPort} --strictPort`, port: demoPort },
});
