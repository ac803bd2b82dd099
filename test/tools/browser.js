import { spawnSync } from 'node:child_process';
import { existsSync } from 'node:fs';
import { delimiter, join } from 'node:path';
import { chromium } from '@playwright/test';
import { fromRoot } from './paths.js';

/** WebGPU on SwiftShader. Compute needs only the first flag; drawing to a canvas needs them all. */
export const SWIFTSHADER_FLAGS = [
  '--enable-unsafe-webgpu',
  '--use-webgpu-adapter=swiftshader',
  '--enable-features=Vulkan',
  '--use-vulkan=swiftshader',
  '--use-angle=swiftshader',
];

const BROWSER_NAMES = ['chromium', 'chromium-browser', 'google-chrome', 'google-chrome-stable', 'chrome', 'chrome.exe'];

function onPath(names) {
  const folders = (process.env.PATH ?? '').split(delimiter).filter(Boolean);
  return names.flatMap((name) => folders.map((folder) => join(folder, name))).find((path) => existsSync(path));
}

function succeeds([command, ...args], options) {
  return spawnSync(command, args, { stdio: ['ignore', 'inherit', 'inherit'], ...options }).status === 0;
}

function fromPlaywright() {
  const path = chromium.executablePath();
  if (!existsSync(path)) {
    const cli = fromRoot('node_modules/@playwright/test/cli.js');
    succeeds([process.execPath, cli, 'install', '--no-shell', 'chromium'], { timeout: 300_000 });
  }
  // On a bare Linux the download lacks the system libraries that it needs.
  const starts = process.platform !== 'linux' || succeeds([path, '--version'], { stdio: 'ignore' });
  return existsSync(path) && starts ? path : undefined;
}

function fromDebian() {
  if (!onPath(['apt-get'])) return undefined;
  const asRoot = process.getuid?.() === 0 ? [] : ['sudo', '--non-interactive'];
  const apt = (...args) => succeeds([...asRoot, 'env', 'DEBIAN_FRONTEND=noninteractive', 'apt-get', '-qq', ...args]);
  apt('update');
  return apt('install', '--yes', '--no-install-recommends', 'chromium') ? onPath(['chromium']) : undefined;
}

/** The path of a Chromium or Chrome, installed if need be. */
export function findBrowser() {
  const { CHROME_PATH } = process.env;
  if (CHROME_PATH && !existsSync(CHROME_PATH)) throw new Error(`CHROME_PATH is ${CHROME_PATH}, which does not exist`);
  const path = CHROME_PATH || onPath(BROWSER_NAMES) || fromPlaywright() || fromDebian();
  if (!path) {
    throw new Error(
      'The tests need Chromium or Chrome. Install one (`sudo apt-get install chromium`, or ' +
        '`npx playwright install --with-deps chromium`), or set CHROME_PATH to its executable.',
    );
  }
  // Child processes then skip the search.
  return (process.env.CHROME_PATH = path);
}
