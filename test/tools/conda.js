import { spawnSync } from 'node:child_process';
import { existsSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { fromRoot } from './paths.js';

/** The folder `.cache/NAME` with these conda-forge packages, installed if need be. Undefined without micromamba. */
export function condaPrefix(name, packages) {
  const prefix = fromRoot(`.cache/${name}`);
  // Written last, so that an interrupted installation is repeated.
  const receipt = join(prefix, 'installed.txt');
  if (existsSync(receipt) && readFileSync(receipt, 'utf8') === packages.join(' ')) return prefix;
  if (spawnSync('micromamba', ['--version']).status !== 0) return undefined;

  console.error(`Installing from conda-forge into .cache/${name}: ${packages.join(' ')}`);
  rmSync(prefix, { recursive: true, force: true });
  const options = ['--quiet', '--yes', '--prefix', prefix, '--override-channels', '--channel', 'conda-forge'];
  const { status } = spawnSync('micromamba', ['create', ...options, ...packages], { stdio: 'inherit' });
  if (status !== 0) throw new Error(`micromamba could not install ${packages.join(' ')}`);
  writeFileSync(receipt, packages.join(' '));
  return prefix;
}
