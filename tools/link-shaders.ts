import { readdirSync, readFileSync } from 'node:fs';
import { join, relative, sep } from 'node:path';
import type { Plugin } from 'vite';
import { link } from 'wesl';
import { sharedWgsl } from './shared-wgsl.ts';

const LINKED = /^(.*\.wesl)\?(.*)linked$/;

/**
 * Turns `import code from './root.wesl?linked'` into the WGSL of that module and all that it imports. Names before
 * `linked`, as in `?IN_MOTION&linked`, are the conditions that hold. A build drops comments and indentation.
 */
export function linkShaders(folder: string): Plugin {
  let isBuild = false;
  const nameOf = (path: string): string => relative(folder, path).replaceAll(sep, '/');
  return {
    name: 'link-shaders',
    enforce: 'pre',
    configResolved: ({ command }) => void (isBuild = command === 'build'),
    async load(id) {
      const [, root, conditions] = LINKED.exec(id) ?? [];
      if (!root) return undefined;
      const files = readdirSync(folder, { recursive: true, encoding: 'utf8' })
        .filter((file) => file.endsWith('.wesl'))
        .map((file) => join(folder, file));
      for (const file of files) this.addWatchFile(file);
      const { dest } = await link({
        weslSrc: {
          'generated.wesl': sharedWgsl,
          ...Object.fromEntries(files.map((file) => [nameOf(file), readFileSync(file, 'utf8')])),
        },
        rootModuleName: nameOf(root),
        conditions: Object.fromEntries(conditions.split('&').map((name) => [name, true])),
      });
      const code = isBuild ? dest.replace(/\/\/.*/g, '').replace(/\s*\n\s*/g, '\n') : dest;
      return { code: `export default ${JSON.stringify(code)};`, moduleType: 'js' };
    },
  };
}
