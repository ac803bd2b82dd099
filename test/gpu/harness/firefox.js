// Runs bundled suites in headless Firefox, which needs no driver program: the page posts its results. Started by ../run.js.
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { copyFileSync, rmSync, writeFileSync } from 'node:fs';
import { delimiter, join } from 'node:path';
import { findFirefox } from '../../tools/firefox.js';
import { serveFolders } from '../../tools/static-server.js';
import { createProfile } from './firefox-profile.js';

/** A tab that has crashed says nothing. The page itself ends a test that hangs, well before this. */
const LONGEST_SILENCE = 300_000;

const [, folder, pattern, ...suites] = process.argv.slice(2);
const { OCTOHIT_DATA, LD_LIBRARY_PATH, VK_ICD_FILENAMES } = process.env;
// Firefox tells a page nothing of its adapter.
if (VK_ICD_FILENAMES) console.log(`Vulkan driver: ${VK_ICD_FILENAMES}`);

copyFileSync(new URL('firefox-page.js', import.meta.url), join(folder, 'firefox-page.js'));
writeFileSync(
  join(folder, 'firefox.html'),
  '<!doctype html><meta charset="utf-8"><link rel="icon" href="data:,"><script type="module" src="firefox-page.js"></script>',
);

let status;
function finish(withStatus) {
  status ??= withStatus;
  firefox.kill();
}

const watchdog = setTimeout(() => {
  console.log(`FAIL Firefox has posted nothing for ${LONGEST_SILENCE / 1000} s`);
  firefox.kill('SIGKILL');
}, LONGEST_SILENCE);

const server = await serveFolders(
  { '/': folder, '/shared/': OCTOHIT_DATA },
  {
    onPost(message) {
      watchdog.refresh();
      if ('line' in message) console.log(message.line);
      if ('status' in message) finish(message.status);
    },
    onProxyRequest: (target) => console.log(`Refused Firefox's request for ${target}. See firefox-profile.js.`),
  },
);
const profile = createProfile(server.url);
const job = JSON.stringify({ suites, pattern, sharedDataUrl: OCTOHIT_DATA && `${server.url}shared/` });
const pageUrl = `${server.url}firefox.html?${new URLSearchParams({ job })}`;

const { path, libraries } = findFirefox();
const firefox = spawn(path, ['--headless', '--no-remote', '--profile', profile.folder, pageUrl], {
  stdio: ['ignore', 'pipe', 'pipe'],
  env: {
    ...process.env,
    ...profile.variables,
    LD_LIBRARY_PATH: [libraries, LD_LIBRARY_PATH].filter(Boolean).join(delimiter),
  },
});
for (const signal of ['SIGINT', 'SIGTERM']) process.on(signal, () => finish(1));

// Firefox grumbles about the missing desktop, so its own output is shown only when it dies.
let output = '';
for (const stream of [firefox.stdout, firefox.stderr]) stream.on('data', (text) => (output += text));

try {
  const [code, signal] = await once(firefox, 'close');
  if (status === undefined) console.log(`${output}FAIL Firefox ended before the tests did, with ${signal ?? code}`);
} finally {
  clearTimeout(watchdog);
  server.close();
  rmSync(profile.folder, { recursive: true, maxRetries: 5 });
}
process.exitCode = status ?? 1;
