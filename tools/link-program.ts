import { readdirSync, readFileSync } from 'node:fs';
import { join, relative, sep } from 'node:path';
import { link, minimallyMangledName, type ManglerFn } from 'wesl';
import { sharedWgsl } from './shared-wgsl.ts';
import { withFixedOverrides } from './wgsl-text.ts';

const EMBEDDED = 'embedded';
const PREFIX = 'octohit_';

/** The linker leaves the root module's own names as they are. */
const addPrefix: ManglerFn = (_declaration, _module, name, taken) => minimallyMangledName(PREFIX + name, taken);

export function filesIn(folder: string, ending: string): string[] {
  return readdirSync(folder, { recursive: true, encoding: 'utf8' })
    .filter((file) => file.endsWith(ending))
    .map((file) => join(folder, file))
    .sort();
}

/**
 * The WGSL of a module and all that it imports. Each option is a condition that holds, or `embedded`, which is for code
 * that goes into a user's shader: imported names get a prefix, and overrides become constants, which options such as
 * `EXACT=false` set.
 */
export async function linkProgram(folder: string, root: string, options: readonly string[]): Promise<string> {
  const moduleOf = (path: string): string => relative(folder, path).replaceAll(sep, '/');
  const isEmbedded = options.includes(EMBEDDED);
  const { dest } = await link({
    weslSrc: {
      'generated.wesl': sharedWgsl,
      ...Object.fromEntries(filesIn(folder, '.wesl').map((file) => [moduleOf(file), readFileSync(file, 'utf8')])),
    },
    rootModuleName: moduleOf(root),
    conditions: Object.fromEntries(options.map((name) => [name, true])),
    ...(isEmbedded && { mangler: addPrefix }),
  });
  if (!isEmbedded) return dest;
  const settings = options.map((option) => option.split('=')).filter((parts) => parts.length === 2);
  return withFixedOverrides(dest, new Map(settings.map(([name, value]) => [PREFIX + name, value])));
}
