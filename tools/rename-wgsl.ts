// Shortens the names in a set of shaders that are joined into programs. It knows WGSL only as this project lays it
// out: declarations start at the margin, a function's head is on one line, and a struct has one member a line.

import { LETTERS, shortNames } from './short-names.ts';

const WORD = /(?<![\w@])[A-Za-z]\w*/g;
/** A word, with the dot that makes it a member and the bracket that makes it a call. */
const USE = /(\.?)(?<![\w@]|\d\.)([A-Za-z]\w*)(\(?)/g;
/** Entry points and overrides are left out, since JavaScript names them. */
const GLOBAL = /(?<!\)\s)\bfn (\w+)|^(?:const|struct) (\w+)|\bvar<.*?> (\w+)/gm;
const MEMBER = /^ {2}(\w+):/gm;
const LOCAL = /\b(?:let|var) (\w+)|(\w+):/g;
const SHORT_NUMBER = /^const (\w+) = (\d[\w.-]{0,6});/gm;
const STRUCT = /^struct [^]*?^}/gm;
const STRUCT_FUNCTION_OR_LINE = /(^struct [^]*?^})|(^fn .*?(?:\{\}$|\{$[^]*?^\}))|.+/gm;
const SWIZZLE = /^([xyzw]{1,4}|[rgba]{1,4})$/;
const KEYWORDS = ['as', 'do', 'fn', 'if', 'of'];
const LOCAL_NAMES = LETTERS.slice(0, 21);

type Names = Map<string, string>;

const declared = (source: string, pattern: RegExp): string[] =>
  [...source.matchAll(pattern)].map((match) => match.slice(1).join(''));

/** `sources` have no comments. The words of `published` stay as they are. */
export function renameWgsl(sources: string[], published: string): string[] {
  const inlined = withNumbersInPlace(sources);
  const all = inlined.join('\n');
  const uses = all.match(WORD) ?? [];
  const kept = new Set(published.match(WORD));
  const shorten = (names: string[], taken: string[]): Names =>
    shortNames(
      names.filter((name) => !kept.has(name)),
      uses,
      new Set([...KEYWORDS, ...taken]),
    );
  const memberList = declared(all.match(STRUCT)?.join('\n') ?? '', MEMBER);
  const members = shorten(
    memberList.filter((name) => !SWIZZLE.test(name)),
    memberList,
  );
  const globals = shorten(declared(all, GLOBAL), LOCAL_NAMES);

  const rename = (code: string, locals?: Names): string =>
    code.replace(USE, (_, dot: string, name: string, call: string) => {
      const names = dot ? members : !call && locals?.has(name) ? locals : globals;
      return dot + (names.get(name) ?? name) + call;
    });
  // A local that hides a global takes the global's new name, so scopes need no tracking.
  const localsOf = (code: string): Names => {
    const locals = new Set(declared(code, LOCAL).filter((name) => !globals.has(name)));
    return new Map([...locals].map((name, i) => [name, LOCAL_NAMES[i] ?? `v${i}`]));
  };
  const renamePart = (code: string, struct?: string, fn?: string): string =>
    struct ? rename(code.replace(MEMBER, ' .$1:')).replaceAll(' .', '') : rename(code, fn ? localsOf(code) : undefined);
  return inlined.map((source) => source.replace(STRUCT_FUNCTION_OR_LINE, renamePart));
}

function withNumbersInPlace(sources: string[]): string[] {
  const numbers = new Map([...sources.join('\n').matchAll(SHORT_NUMBER)].map(([, name, number]) => [name, number]));
  return sources.map((source) => source.replace(SHORT_NUMBER, '').replace(WORD, (name) => numbers.get(name) ?? name));
}
