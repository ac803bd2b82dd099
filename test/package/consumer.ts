// Projects outside the checkout that install the package as its users do.
import { execFile } from 'node:child_process';
import { cpSync, mkdirSync, readdirSync, readFileSync, symlinkSync, unlinkSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { pathToFileURL } from 'node:url';
import { fromRoot } from '../tools/paths.js';

// npm passes its own settings and the project's programs to scripts. A user's shell has neither.
const userEnvironment = {
  ...Object.fromEntries(Object.entries(process.env).filter(([name]) => !/^(npm_(?!config_)|NODE_ENV$)/.test(name))),
  npm_config_local_prefix: undefined,
  npm_config_loglevel: undefined,
};

/** Resolves to the program's output, or rejects with it. */
export function run(cwd: string, [command, ...args]: string[], env = {}): Promise<string> {
  const options = {
    cwd,
    env: { ...userEnvironment, ...env },
    shell: command === 'npm' && process.platform === 'win32',
  };
  return new Promise((resolve, reject) => {
    execFile(command, args, options, (error, output) => {
      if (error) reject(new Error(`${error.message}\n${output}`));
      else resolve(output);
    });
  });
}

/** Commits the working tree to a new repository, and returns its git URL. */
export async function createRepository(folder: string): Promise<string> {
  const ignored = ['.git', ...readFileSync(fromRoot('.gitignore'), 'utf8').split('\n')];
  for (const name of readdirSync(fromRoot('.'))) {
    if (!ignored.includes(name)) cpSync(fromRoot(name), join(folder, name), { recursive: true });
  }
  const git = ['git', '-c', 'user.name=test', '-c', 'user.email=test@localhost', '-c', 'commit.gpgsign=false'];
  for (const step of [['init'], ['add', '.'], ['commit', '-m', 'Snapshot']]) await run(folder, [...git, ...step]);
  return `git+${pathToFileURL(folder)}`;
}

/** Makes a project from the files in ./project, and installs `packages` in it. */
export async function createConsumer(folder: string, packages: string[]): Promise<void> {
  mkdirSync(folder);
  cpSync(fromRoot('test/package/project'), folder, { recursive: true });
  cpSync(fromRoot('test/support/sample-job.js'), join(folder, 'sample-job.js'));
  writeFileSync(join(folder, 'package.json'), JSON.stringify({ private: true, type: 'module' }));
  await run(folder, ['npm', 'install', '--prefer-offline', '--no-audit', '--no-fund', ...packages]);
}

/** A package at the version that this checkout has. */
export function pinned(name: string): string {
  return `${name}@${JSON.parse(readFileSync(fromRoot(`node_modules/${name}/package.json`), 'utf8')).version}`;
}

/** Lends a project some of this checkout's packages, for the time of `work`. */
export async function withPeers<Result>(folder: string, names: string[], work: () => Promise<Result>): Promise<Result> {
  const links = names.map((name) => join(folder, 'node_modules', name));
  links.forEach((link, i) => {
    mkdirSync(dirname(link), { recursive: true });
    symlinkSync(fromRoot(`node_modules/${names[i]}`), link, 'junction');
  });
  try {
    return await work();
  } finally {
    for (const link of links) unlinkSync(link);
  }
}
