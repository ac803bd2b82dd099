import { readFileSync } from 'node:fs';
import type { Plugin } from 'vite';

/** Minifiers leave strings alone, so this drops a shader's comments and spacing. */
export const compactShaders: Plugin = {
  name: 'compact-shaders',
  apply: 'build',
  enforce: 'pre',
  load(id) {
    if (!id.endsWith('.wgsl?raw')) return undefined;
    const source = readFileSync(id.slice(0, -'?raw'.length), 'utf8')
      .replace(/\/\/.*|\/\*[^]*?\*\//g, ' ')
      .replace(/\s+/g, ' ')
      // A space stays between two words, and between two operators, which could otherwise fuse.
      .replace(/ ?([(){}[\],;:]) ?/g, '$1')
      .replace(/(?<=\w) (?=\W)|(?<=\W) (?=\w)/g, '');
    return `export default ${JSON.stringify(source)};`;
  },
};
