import { existsSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { condaPrefix } from './conda.js';

/** conda-forge's Firefox links to a desktop's libraries even when headless, but does not depend on them. */
const PACKAGES = ['firefox>=157', 'gtk3', 'alsa-lib', 'dbus', 'libvulkan-loader'];

export const NO_FIREFOX = 'there is no Firefox. Set FIREFOX_PATH, or on Linux put micromamba on the PATH to get one.';

/** Firefox's executable, installed if need be, and the folder of any libraries that it needs. Or undefined. */
export function findFirefox() {
  const { FIREFOX_PATH: path } = process.env;
  if (path && !existsSync(path)) throw new Error(`FIREFOX_PATH is ${path}, which does not exist`);
  if (path) return { path };
  const prefix = process.platform === 'linux' && condaPrefix('firefox', PACKAGES);
  if (!prefix) return undefined;
  const application = join(prefix, 'bin/FirefoxApp');
  // No preference stops the check for updates.
  const policies = { DisableAppUpdate: true, DisableTelemetry: true };
  writeFileSync(join(application, 'distribution/policies.json'), JSON.stringify({ policies }));
  return { path: join(application, 'firefox'), libraries: join(prefix, 'lib') };
}
