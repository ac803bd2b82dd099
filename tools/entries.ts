import manifest from '../package.json' with { type: 'json' };

export interface Entry {
  /** What users import. */
  specifier: string;
  /** From the project's root. */
  source: string;
  /** The built file within dist, without its ending. Import maps name it, so it stays when the source moves. */
  output: string;
}

/** The one table of entries is `exports` in package.json. Declarations lie as the sources do, so `types` names those. */
export const entries: Entry[] = Object.entries(manifest.exports).flatMap(([subPath, files]) =>
  typeof files === 'string'
    ? []
    : {
        specifier: subPath.replace('.', manifest.name),
        source: files.types.replace(/^\.\/dist\/(.*)\.d\.ts$/, 'src/$1.ts'),
        output: files.default.replace(/^\.\/dist\/(.*)\.js$/, '$1'),
      },
);
