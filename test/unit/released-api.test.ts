// The reports in ./released are those of the first release, commit 68cf98a. Never write them again.
import { readdirSync, readFileSync } from 'node:fs';
import ts from 'typescript';
import { describe, expect, test } from 'vitest';
import { entries } from '../../tools/entries.js';
import { fromRoot } from '../tools/paths.js';

/** Changes of text that no caller can tell: an options type that gained an optional field. */
const WIDENED = {
  'findImpacts(options?: PairFilter): Promise<Impact[]>;': 'findImpacts(options?: ImpactOptions): Promise<Impact[]>;',
};
/** Only the engine makes these, so a new member asks nothing of a caller. */
const MADE_BY_THE_ENGINE = ['CastHit', 'CastHits', 'Mesh', 'PointHits', 'World'];

/** By name, a declaration's text without its members, and theirs. */
function declarationsIn(report: string) {
  const [, code] = /```ts\n([^]*)```/.exec(readFileSync(fromRoot(report), 'utf8'));
  const source = ts.createSourceFile('report.d.ts', code, ts.ScriptTarget.Latest, true);
  const exported = source.statements.filter((node) => node.getText().startsWith('export'));
  return new Map(
    exported.flatMap((node) => {
      const name = (node.name ?? node.declarationList?.declarations[0].name)?.getText();
      const members = node.members?.map((member) => member.getText()) ?? [];
      const head = node.members ? node.getText().split('{')[0] : node.getText();
      return name ? [[name, { head, members, isInterface: ts.isInterfaceDeclaration(node) }]] : [];
    }),
  );
}

describe.each(readdirSync(fromRoot('test/unit/released')))('%s', (file) => {
  const released = declarationsIn(`test/unit/released/${file}`);

  test('every declaration and member is as it was, and no input needs more', () => {
    const today = declarationsIn(`docs/api/${file}`);
    expect(released.size).toBeGreaterThan(3);
    for (const [name, { head, members, isInterface }] of released) {
      const kept = members.map((member) => WIDENED[member] ?? member);
      expect(today.get(name), name).toMatchObject({ head, members: expect.arrayContaining(kept) });
      if (!isInterface || MADE_BY_THE_ENGINE.includes(name)) continue;
      const required = today
        .get(name)
        .members.filter((member) => !kept.includes(member) && !/^(readonly )?\w+\?/.test(member));
      expect(required, name).toEqual([]);
    }
  });

  test('every function, class and constant is there at run time', async () => {
    const { source } = entries.find(({ specifier }) => `${specifier.replace('/', '-')}.api.md` === file);
    const values = [...released].filter(([, { head }]) => /^export (function|class|const)/.test(head));
    expect(Object.keys(await import(fromRoot(source)))).toEqual(expect.arrayContaining(values.map(([name]) => name)));
  });
});
