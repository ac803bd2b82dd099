import { nameOf } from './wgsl-text.ts';

export interface Program {
  /** The part of the package that imports it. */
  owner: string;
  declarations: readonly string[];
}

/** Writes JavaScript modules for programs, so that a declaration that several of them have is shipped once. */
export class SharedDeclarations {
  /** By the declaration's text. */
  private readonly exports = new Map<string, { owner: string; name: string }>();

  /** A declaration goes with the owner of the first program that has it. */
  constructor(programs: readonly Program[]) {
    const firstOwners = new Map<string, string>();
    const variants = new Map<string, number>();
    for (const program of programs) {
      for (const text of program.declarations) {
        const owner = firstOwners.get(text);
        const name = nameOf(text);
        if (owner === undefined) firstOwners.set(text, program.owner);
        else if (name && !this.exports.has(text)) {
          // Conditions give one name several texts.
          const variant = (variants.get(name) ?? 0) + 1;
          variants.set(name, variant);
          this.exports.set(text, { owner, name: variant === 1 ? name : `${name}$${variant}` });
        }
      }
    }
  }

  /** It exports each of the owner's shared declarations as a string. */
  sharedModule(owner: string): string {
    return [...this.exports]
      .filter(([, shared]) => shared.owner === owner)
      .map(([text, { name }]) => `export const ${name} = ${JSON.stringify(text)};`)
      .join('\n');
  }

  /** It exports the program's code, and holds the declarations that no other program has. */
  programModule(declarations: readonly string[], sharedModuleId: (owner: string) => string): string {
    const imports: string[] = [];
    const parts = declarations.map((text) => {
      const shared = this.exports.get(text);
      if (shared) imports.push(`import { ${shared.name} } from ${JSON.stringify(sharedModuleId(shared.owner))};`);
      return shared?.name ?? JSON.stringify(text);
    });
    return [...imports, `export default /* @__PURE__ */ [${parts.join(',\n')}].join('\\n');`].join('\n');
  }
}
