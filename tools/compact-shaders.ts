import { readdirSync, readFileSync } from 'node:fs';
import { basename, join } from 'node:path';
import type { Plugin } from 'vite';
import layout from '../src/gpu/layout-wgsl.ts';

/** Minifiers leave strings alone, so this drops the shaders' comments and spacing. */
export function compactShaders(folder: string): Plugin {
  let shaderOfModule = new Map<string, string>();
  const read = (file: string): string => readFileSync(join(folder, file), 'utf8').replace(/\/\/.*/g, '');
  return {
    name: 'compact-shaders',
    apply: 'build',
    enforce: 'pre',
    buildStart() {
      const files = readdirSync(folder);
      const modules = ['layout-wgsl.ts', ...files.map((file) => `${file}?raw`)];
      const shaders = [layout, ...files.map(read)];
      shaderOfModule = new Map(modules.map((module, i) => [module, withoutSpacing(shaders[i])]));
    },
    load(id) {
      const shader = shaderOfModule.get(basename(id));
      return shader && `export default ${JSON.stringify(shader)};`;
    },
  };
}

function withoutSpacing(source: string): string {
  return (
    source
      .replace(/\s+/g, ' ')
      // A space stays between two words, and between two operators, which could otherwise fuse.
      .replace(/ ?([(){}[\],;:]) ?/g, '$1')
      .replace(/(?<=\w) (?=\W)|(?<=\W) (?=\w)/g, '')
      .replace(/,([)}])/g, '$1')
      .replace(/(?<=\d\.)0(?!\w)/g, '')
  );
}
