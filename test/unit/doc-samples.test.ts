// Every ```ts block of the manual is checked as a module of its own. So is each of the first release's manual.
import { spawnSync } from 'node:child_process';
import { mkdirSync, mkdtempSync, readdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import ts from 'typescript';
import { afterAll, expect, it, vi } from 'vitest';
import { fromRoot } from '../tools/paths.js';

const pages = ['README.md', ...readdirSync(fromRoot('docs')).map((file) => `docs/${file}`)].filter((page) =>
  page.endsWith('.md'),
);

const RELEASE = '68cf98a';
const git = (...args: string[]) => spawnSync('git', args, { cwd: fromRoot('.'), encoding: 'utf8' }).stdout ?? '';
/** None in a shallow clone. */
const releasedPages = git('ls-tree', '--name-only', RELEASE, 'README.md', 'docs/')
  .split('\n')
  .filter((page) => page.endsWith('.md'))
  .map((page) => `${RELEASE}:${page}`);

mkdirSync(fromRoot('.cache'), { recursive: true });
const folder = mkdtempSync(fromRoot('.cache/samples-'));
afterAll(() => rmSync(folder, { recursive: true }));

/** Writes each sample to a file, on the same lines as in its page, so that errors point into the page. */
function extractSamples(page: string) {
  const text = releasedPages.includes(page) ? git('show', page) : readFileSync(fromRoot(page), 'utf8');
  return [...text.matchAll(/^ *```(?:ts|typescript)\r?\n([^]*?)^ *```/gm)].map(({ 1: code, index }, number) => {
    const file = join(folder, `${page.replace(/\W/g, '-')}-${number}.ts`);
    writeFileSync(file, '\n'.repeat(text.slice(0, index).split('\n').length) + code);
    return { page, file };
  });
}

it('the code samples compile', () => {
  const samples = [...pages, ...releasedPages].flatMap(extractSamples);
  expect(samples).not.toEqual([]);
  const { config } = ts.readConfigFile(fromRoot('tsconfig.json'), ts.sys.readFile);
  const program = ts.createProgram(
    samples.map(({ file }) => file),
    {
      ...ts.parseJsonConfigFileContent(config, ts.sys, fromRoot('.'), undefined, fromRoot('tsconfig.json')).options,
      types: ['vite/client', 'node'],
      moduleDetection: ts.ModuleDetectionKind.Force,
      noUnusedLocals: false,
      noUnusedParameters: false,
    },
  );
  const errors = samples.flatMap(({ page, file }) => {
    const source = program.getSourceFile(file);
    return [...program.getSyntacticDiagnostics(source), ...program.getSemanticDiagnostics(source)].map(
      ({ start, messageText }) =>
        `${page}:${source.getLineAndCharacterOfPosition(start).line + 1}: ${ts.flattenDiagnosticMessageText(messageText, ' ')}`,
    );
  });
  expect(errors).toEqual([]);
});

it.for(['README.md', `${RELEASE}:README.md`])(
  'the first sample of %s runs and prints its result',
  async (page, { skip }) => {
    skip(![...pages, ...releasedPages].includes(page), "needs the repository's history");
    const log = vi.spyOn(console, 'log').mockImplementation(() => {});
    await import(extractSamples(page)[0].file);
    expect(log).toHaveBeenCalled();
    expect(log.mock.calls.flat().join(' ')).not.toMatch(/undefined|NaN/);
    log.mockRestore();
  },
);
