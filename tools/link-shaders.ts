import { readFileSync } from 'node:fs';
import { dirname, join, relative, resolve, sep } from 'node:path';
import { normalizePath, type Plugin } from 'vite';
import { filesIn, linkProgram } from './link-program.ts';
import { SharedDeclarations } from './shared-declarations.ts';
import { declarationsOf, withoutCommentsOrSpaces } from './wgsl-text.ts';

const LINKED = /^(.*\.wesl)\?(.*)linked$/;
const LINKED_IMPORT = /(?<=from ')[^']*\.wesl\?[^']*linked(?=')/g;
const SHARED = /\/(\w+)-declarations\.wesl\?shared$/;
const CORE = 'core';

/**
 * Turns `import code from './root.wesl?linked'` into the WGSL of that module and all that it imports. Names before
 * `linked`, as in `?IN_MOTION&linked`, are options for `linkProgram`. A build drops comments and white space, and puts
 * the declarations of the core's programs in one module, and those of each add-on in another.
 */
export function linkShaders(folder: string, sourceFolder: string): Plugin {
  let isBuild = false;
  let shared: Promise<SharedDeclarations> | undefined;
  const compacted = new Map<string, Promise<string[]>>();

  function linked(id: string): Promise<string> {
    const [, root, options] = LINKED.exec(id) ?? [];
    return linkProgram(folder, root, options.split('&'));
  }

  function declarationsIn(id: string): Promise<string[]> {
    const declarations = compacted.get(id) ?? linked(id).then(withoutCommentsOrSpaces).then(declarationsOf);
    compacted.set(id, declarations);
    return declarations;
  }

  async function findShared(): Promise<SharedDeclarations> {
    const programs = [...ownersOfPrograms(sourceFolder)].map(async ([id, owner]) => ({
      owner,
      declarations: await declarationsIn(id),
    }));
    return new SharedDeclarations(await Promise.all(programs));
  }

  const sharedModuleId = (owner: string): string => normalizePath(join(folder, `${owner}-declarations.wesl?shared`));

  return {
    name: 'link-shaders',
    enforce: 'pre',
    configResolved: ({ command }) => void (isBuild = command === 'build'),
    watchChange() {
      shared = undefined;
      compacted.clear();
    },
    resolveId: (id) => (SHARED.test(id) ? id : undefined),
    async load(id) {
      const owner = SHARED.exec(id)?.[1];
      if (!owner && !LINKED.test(id)) return undefined;
      for (const file of filesIn(folder, '.wesl')) this.addWatchFile(file);
      if (!isBuild) return { code: `export default ${JSON.stringify(await linked(id))};`, moduleType: 'js' };
      const writer = await (shared ??= findShared());
      const code = owner ? writer.sharedModule(owner) : writer.programModule(await declarationsIn(id), sharedModuleId);
      // A source map would only repeat the text.
      return { code, moduleType: 'js', map: { mappings: '' } };
    },
  };
}

/** The programs that the source imports, each with its add-on or CORE. The core's come first, so that it needs no add-on. */
function ownersOfPrograms(sourceFolder: string): Map<string, string> {
  const imports = filesIn(sourceFolder, '.ts').flatMap((file) => {
    const [layer, addOn] = relative(sourceFolder, file).split(sep);
    return Array.from(readFileSync(file, 'utf8').matchAll(LINKED_IMPORT), ([path]) => ({
      id: normalizePath(resolve(dirname(file), path)),
      owner: layer === 'addons' ? addOn : CORE,
    }));
  });
  const owners = new Map<string, string>();
  for (const { id, owner } of [...imports.filter(({ owner }) => owner === CORE), ...imports]) {
    if (!owners.has(id)) owners.set(id, owner);
  }
  return owners;
}
