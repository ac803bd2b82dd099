// Forms of WGSL that run as fast on software adapters and much slower on some GPUs, so that no other test sees them.
import { expect, test } from 'vitest';
import embeddedCode from '../../shaders/queries/scene_shader.wesl?ALONE&embedded&EXACT=false&MOVING=false&linked';
import stackCode from '../../shaders/tree/stack.wesl?raw';
import { MAX_DEPTH } from '../../src/tree/node-layout.js';
import { EVERY_KERNEL } from '../support/every-kernel.js';

const sources = [...EVERY_KERNEL, { program: 'octohit/wgsl', code: embeddedCode }];
const programs = [...new Map(sources.map(({ program, code }) => [program, code.replace(/\/\/.*/g, '')]))];
const matches = (code: string, pattern: RegExp) => [...code.matchAll(pattern)];

/** The text between the brace at `from` and the one that closes it. */
function blockAt(code: string, from: number): string {
  let end = from;
  for (let depth = 1; depth > 0;) depth += Number(code[++end] === '{') - Number(code[end] === '}');
  return code.slice(from + 1, end);
}

/** Those that Tint can't prove finite, and so gives a 64-bit counter. */
function unprovenLoops(code: string): string[] {
  const constants = matches(code, /\bconst (\w+)/g).map(([, name]) => name);
  return matches(code, /\b(?:for|while|loop)\b[^{]*/g).flatMap(({ 0: head, index: at }) => {
    const [, index, bound] = /^for \(var (\w+) = \w+; \1 < (\w+); \1\+\+\) $/.exec(head) ?? [];
    const changesIndex = new RegExp(`&${index}\\b|(?<![.\\w])${index}(\\+\\+|--| [-+*/%&|^]?=[^=])`);
    const isProven =
      index && (/^\d/.test(bound) || constants.includes(bound)) && !changesIndex.test(blockAt(code, at + head.length));
    return isProven ? [] : [head.trim()];
  });
}

/** Whatever is indexed by other than a literal, and is not an array in a buffer. */
function indexedAtRunTime(code: string): string[] {
  const arrays = matches(code, /(\w+): array<(?:\w+|atomic<u32>)>/g).map(([, name]) => name);
  return matches(code, /(\w*)\[(?!\d+u?\])/g).flatMap(([, name]) => (arrays.includes(name) ? [] : [name]));
}

test('the scans find what they look for', () => {
  const loops = [
    'loop',
    'while (i < 3u)',
    'for (var i = 0u; i < 3u && go; i++)',
    'for (var i = 0u; i < count; i++)',
    'for (var i = 0u; i < 3u; i += 2u)',
    'for (var i = 0u; j < 3u; i++)',
  ];
  for (const head of loops) expect(unprovenLoops(`${head} {}`)).toEqual([head]);
  expect(unprovenLoops('for (var i = 0u; i < 3u; i++) { if (go) {} i -= 1u; }')).toHaveLength(1);
  expect(unprovenLoops('const N = 3u; for (var i = 0u; i < N; i++) { go = i == 1u; } i = 0u;')).toEqual([]);
  expect(indexedAtRunTime('rows: array<vec4u>; own: array<u32, 4>; rows[i][j] + own[i] + m[0] + v[i]')).toEqual([
    '',
    'own',
    'v',
  ]);
});

test.each(programs)('every loop of %s is one that Tint can prove finite', (_, code) => {
  expect(unprovenLoops(code)).toEqual([]);
});

test.each(programs)('%s indexes nothing but buffers at run time', (_, code) => {
  expect(indexedAtRunTime(code)).toEqual([]);
});

test('a walk’s stack has a word for each level but the deepest', () => {
  const members = matches(
    blockAt(stackCode, stackCode.indexOf('{', stackCode.indexOf('struct'))),
    /: (?:u32|vec(\d)u)/g,
  );
  expect(members.reduce((words, [, size = 1]) => words + Number(size), 0)).toBe(MAX_DEPTH - 1);
});
