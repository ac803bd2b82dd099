// What the build does to linked WGSL as text.

const OVERRIDE = /^override (\w+)([^=;]*)(?:=([^;]+))?;/gm;

/** A space stays between two words, and between two operators, which could otherwise read as one. */
export function withoutCommentsOrSpaces(code: string): string {
  return code
    .replace(/\/\/.*/g, '')
    .replace(/\s+/g, ' ')
    .replace(/ ?([(){}[\],;:]) ?/g, '$1')
    .replace(/(?<=\w) (?!\w)|(?<!\w) (?=\w)/g, '');
}

/** The top-level declarations of code that has no comments, in order. */
export function declarationsOf(code: string): string[] {
  const declarations: string[] = [];
  let depth = 0;
  let start = 0;
  for (const { 0: mark, index } of code.matchAll(/[{};]/g)) {
    if (mark !== ';') depth += mark === '{' ? 1 : -1;
    if (depth > 0) continue;
    declarations.push(code.slice(start, index + 1).trim());
    start = index + 1;
  }
  return declarations;
}

/** Turns every override into a constant, with the value given for it or else its default. */
export function withFixedOverrides(code: string, values: ReadonlyMap<string, string>): string {
  const unused = new Set(values.keys());
  const fixed = code.replace(OVERRIDE, (_, name: string, type: string, usual: string | undefined) => {
    const value = values.get(name) ?? usual?.trim();
    if (value === undefined) throw new Error(`the override ${name} needs a value`);
    unused.delete(name);
    return `const ${name}${type.trimEnd()} = ${value};`;
  });
  if (unused.size > 0) throw new Error(`the shader has no override ${[...unused].join(' or ')}`);
  return fixed;
}
