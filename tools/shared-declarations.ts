export interface Program {
  /** The part of the package that imports it. */
  owner: string;
  declarations: readonly string[];
}

/** The declarations that the same programs have. */
interface Group {
  owner: string;
  /** In its owner's list. */
  place: number;
  texts: string[];
}

/**
 * Writes JavaScript modules for programs, so that a declaration that several of them have is shipped once. That changes
 * the order of a program's declarations, which means nothing in WGSL.
 */
export class SharedDeclarations {
  /** By a declaration's text. */
  private readonly groups = new Map<string, Group>();
  private readonly byOwner = new Map<string, Group[]>();

  /** A declaration goes with the owner of the first program that has it. */
  constructor(programs: readonly Program[]) {
    const users = new Map<string, number[]>();
    programs.forEach(({ declarations }, program) => {
      for (const text of declarations) users.set(text, [...(users.get(text) ?? []), program]);
    });
    const byUsers = new Map<string, Group>();
    for (const [text, numbers] of users) {
      const { owner } = programs[numbers[0]];
      const list = this.byOwner.get(owner) ?? [];
      const group = byUsers.get(numbers.join()) ?? { owner, place: list.length, texts: [] };
      list[group.place] = group;
      group.texts.push(text);
      this.byOwner.set(owner, list);
      byUsers.set(numbers.join(), group);
      this.groups.set(text, group);
    }
  }

  /** It exports the owner's groups as one list of strings. Scattered among the JavaScript they would compress worse. */
  sharedModule(owner: string): string {
    const texts = this.byOwner.get(owner)?.map((group) => group.texts.join('\n'));
    return `export default ${JSON.stringify(texts ?? [], undefined, 2)};`;
  }

  /** It exports the program's code. */
  programModule(declarations: readonly string[], sharedModuleId: (owner: string) => string): string {
    const groups = [...new Set(declarations.map((text) => this.groups.get(text) as Group))];
    const imports = [...new Set(groups.map(({ owner }) => owner))].map(
      (owner) => `import ${owner}Groups from ${JSON.stringify(sharedModuleId(owner))};`,
    );
    const parts = groups.map(({ owner, place }) => `${owner}Groups[${place}]`);
    // In a function, since a bundler can't tell that reading an element has no effect.
    return [...imports, `export default /* @__PURE__ */ (() => [${parts.join(', ')}].join('\\n'))();`].join('\n');
  }
}
