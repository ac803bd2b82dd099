// `npm run kit [FOLDER]`. What it writes is described in docs/testing.md.
import { execFileSync } from 'node:child_process';
import { chmodSync, copyFileSync, mkdirSync, mkdtempSync, rmSync, statSync, writeFileSync } from 'node:fs';
import { join, resolve } from 'node:path';
import { gzipSync } from 'node:zlib';
import { fromRoot } from '../tools/paths.js';
import { addBinaries } from './build/binaries.js';
import { addScripts } from './build/scripts.js';

const MOST_MEGABYTES = 50;

const kit = resolve(process.argv[2] ?? fromRoot('dist-kit'));
const [archive, script] = [join(kit, 'kit.tar.gz'), join(kit, 'run')];

mkdirSync(fromRoot('.cache'), { recursive: true });
const contents = mkdtempSync(fromRoot('.cache/kit-contents-'));
try {
  addBinaries(contents);
  await addScripts(contents);
  mkdirSync(kit, { recursive: true });
  // Not xz, which is smaller but missing from most container images. Node packs twice as fast as gzip.
  const tar = execFileSync('tar', ['-cf', '-', '-C', contents, '.'], { maxBuffer: Infinity });
  writeFileSync(archive, gzipSync(tar));
} finally {
  rmSync(contents, { recursive: true });
}
copyFileSync(fromRoot('test/kit/run.sh'), script);
chmodSync(script, 0o755);

const megabytes = (statSync(archive).size + statSync(script).size) / 1e6;
console.log(`Wrote ${kit}: ${megabytes.toFixed(1)} MB, with Node ${process.versions.node}.`);
if (megabytes > MOST_MEGABYTES) throw new Error(`The kit is over ${MOST_MEGABYTES} MB. Build it with Node 20.`);
console.log(`Copy that folder to the machine with the GPU, and there: sh run REPORT_FOLDER`);
