import { fileURLToPath } from 'node:url';
import { defineConfig } from 'vite';

const fromRoot = (path: string): string => fileURLToPath(new URL(path, import.meta.url));

/** The demo and the tests import the package by name, as its users do. */
export const packageAliases = [
  { find: /^octohit$/, replacement: fromRoot('src/index.ts') },
  { find: /^octohit\/(\w+)$/, replacement: fromRoot('src/$1/index.ts') },
];

export default defineConfig({
  root: fromRoot('demo'),
  base: './',
  resolve: { alias: packageAliases },
  build: { outDir: fromRoot('dist-demo'), emptyOutDir: true },
});
