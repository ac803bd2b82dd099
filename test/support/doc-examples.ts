import { mkdirSync, mkdtempSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { fromRoot } from '../tools/paths.js';

/** Writes each sample of a page into a new folder, under the name in its first line. The caller removes the folder. */
export function writeExamples(page = 'docs/examples.md'): string {
  mkdirSync(fromRoot('.cache'), { recursive: true });
  const folder = mkdtempSync(fromRoot('.cache/examples-'));
  for (const [, name, code] of readFileSync(fromRoot(page), 'utf8').matchAll(/^```ts\n\/\/ (\S+)\n([^]*?)^```/gm)) {
    writeFileSync(join(folder, name), code);
  }
  return folder;
}
