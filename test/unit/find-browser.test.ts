// The search for a browser, on a PATH of stand-in programs and with a download server that has nothing.
import { execFile } from 'node:child_process';
import { mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { promisify } from 'node:util';
import { afterEach, beforeEach, describe, expect, it } from 'vitest';
import { fromRoot } from '../tools/paths.js';
import { serveFolders } from '../tools/static-server.js';

const SCRIPT = "console.log((await import('./test/tools/browser.js')).findBrowser())";

describe.runIf(process.platform === 'linux')('findBrowser', () => {
  let folder, downloads;
  beforeEach(async () => {
    folder = mkdtempSync(join(tmpdir(), 'octohit-'));
    downloads = await serveFolders({});
  });
  afterEach(() => {
    downloads.close();
    rmSync(folder, { recursive: true });
  });

  function addProgram(name: string, script = '') {
    writeFileSync(join(folder, name), `#!/bin/sh\n${script}\n`, { mode: 0o755 });
    return join(folder, name);
  }

  async function find(variables = {}) {
    const env = {
      PATH: folder,
      PLAYWRIGHT_BROWSERS_PATH: folder,
      PLAYWRIGHT_DOWNLOAD_HOST: downloads.url,
      ...variables,
    };
    const args = ['--input-type=module', '--eval', SCRIPT];
    const { stdout } = await promisify(execFile)(process.execPath, args, { cwd: fromRoot('.'), env });
    return stdout.trim().split('\n').at(-1);
  }

  it('takes CHROME_PATH, and else one on the PATH', async () => {
    const [named, onPath] = [addProgram('my-browser'), addProgram('google-chrome')];
    expect(await find({ CHROME_PATH: named })).toBe(named);
    expect(await find()).toBe(onPath);
    await expect(find({ CHROME_PATH: join(folder, 'absent') })).rejects.toThrow(/CHROME_PATH is .*absent/);
  });

  it("installs Debian's when the download fails", async () => {
    addProgram('sudo', 'shift; exec "$@"');
    addProgram('env', 'shift; exec "$@"');
    addProgram('apt-get', `case "$*" in *install*chromium) : > '${folder}/chromium';; esac`);
    expect(await find()).toBe(join(folder, 'chromium'));
  });

  it('says what to install when it can get none', async () => {
    await expect(find()).rejects.toThrow(/apt-get install chromium/);
  });
});
