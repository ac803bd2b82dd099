export interface Program {
  /** The part of the package that imports it. */
  owner: string;
  declarations: readonly string[];
}

/** The declarations that the same programs have. */
interface Group {
  owner: string;
  name: string;
  isShared: boolean;
  texts: string[];
}

/**
 * Writes JavaScript modules for programs, so that a declaration that several of them have is shipped once. That changes
 * the order of a program's declarations, which means nothing in WGSL.
 */
export class SharedDeclarations {
  /** By a declaration's text. */
  private readonly groups = new Map<string, Group>();

  /** A declaration goes with the owner of the first program that has it. */
  constructor(programs: readonly Program[]) {
    const users = new Map<string, number[]>();
    programs.forEach(({ declarations }, program) => {
      for (const text of declarations) users.set(text, [...(users.get(text) ?? []), program]);
    });
    const byName = new Map<string, Group>();
    for (const [text, numbers] of users) {
      const name = `ofPrograms${numbers.join('_')}`;
      const group = byName.get(name) ?? {
        owner: programs[numbers[0]].owner,
        name,
        isShared: numbers.length > 1,
        texts: [],
      };
      group.texts.push(text);
      byName.set(name, group);
      this.groups.set(text, group);
    }
  }

  /** It exports each of the owner's shared groups as a string. */
  sharedModule(owner: string): string {
    return [...new Set(this.groups.values())]
      .filter((group) => group.isShared && group.owner === owner)
      .map((group) => `export const ${group.name} = ${literalOf(group)};`)
      .join('\n');
  }

  /** It exports the program's code, and holds the declarations that no other program has. */
  programModule(declarations: readonly string[], sharedModuleId: (owner: string) => string): string {
    const groups = [...new Set(declarations.map((text) => this.groups.get(text) as Group))];
    const imports = groups
      .filter(({ isShared }) => isShared)
      .map(({ name, owner }) => `import { ${name} } from ${JSON.stringify(sharedModuleId(owner))};`);
    const parts = groups.map((group) => (group.isShared ? group.name : literalOf(group)));
    return [...imports, `export default /* @__PURE__ */ [${parts.join(',\n')}].join('\\n');`].join('\n');
  }
}

function literalOf({ texts }: Group): string {
  return JSON.stringify(texts.join('\n'));
}
