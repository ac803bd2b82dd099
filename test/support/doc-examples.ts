import { mkdirSync, mkdtempSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { fromRoot } from '../tools/paths.js';

/** Writes each sample of the pages into a new folder, under the name in its first line. The caller removes the folder. */
export function writeExamples(...pages: string[]): string {
  mkdirSync(fromRoot('.cache'), { recursive: true });
  const folder = mkdtempSync(fromRoot('.cache/examples-'));
  const text = pages.map((page) => readFileSync(fromRoot(page), 'utf8')).join('\n');
  for (const [, name, code] of text.matchAll(/^```ts\n\/\/ (\S+)\n([^]*?)^```/gm)) {
    writeFileSync(join(folder, name), code);
  }
  return folder;
}
