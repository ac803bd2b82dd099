import { readFileSync } from 'node:fs';
import { fileURLToPath } from 'node:url';
import { defineConfig, type Plugin } from 'vite';

export const fromRoot = (path: string): string => fileURLToPath(new URL(path, import.meta.url));

/** The demo and the tests import the package by name, as its users do. */
export const packageAliases = [
  { find: /^octohit$/, replacement: fromRoot('src/index.ts') },
  { find: /^octohit\/(\w+)$/, replacement: fromRoot('src/$1/index.ts') },
];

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

export default defineConfig({
  root: fromRoot('demo'),
  base: './',
  plugins: [compactShaders],
  resolve: { alias: packageAliases },
  optimizeDeps: {
    // Found late, a worker's imports would reload the page in the middle of a drop.
    entries: ['**/*.html', '**/worker.ts'],
    // It finds its decoder beside its own file.
    exclude: ['three/addons/loaders/DRACOLoader.js'],
  },
  worker: { format: 'es' },
  build: {
    outDir: fromRoot('dist-demo'),
    emptyOutDir: true,
    chunkSizeWarningLimit: 5000,
    rolldownOptions: { input: ['demo/index.html', 'demo/bench/index.html'].map(fromRoot) },
  },
});
