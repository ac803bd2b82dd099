import { fileURLToPath } from 'node:url';
import { defineConfig } from 'vite';
import { compactShaders } from './tools/compact-shaders.ts';
import { inlineConstants } from './tools/inline-constants.ts';

export const fromRoot = (path: string): string => fileURLToPath(new URL(path, import.meta.url));

/** The demo and the tests import the package by name, as its users do. */
export const packageAliases = [
  { find: /^octohit$/, replacement: fromRoot('src/index.ts') },
  { find: /^octohit\/(\w+)$/, replacement: fromRoot('src/$1/index.ts') },
];

/** Every build of the engine has these, so that the demo and the benchmark are as fast as the package. */
export const enginePlugins = [compactShaders(fromRoot('shaders')), inlineConstants(fromRoot('src'))];

export default defineConfig({
  root: fromRoot('demo'),
  base: './',
  plugins: enginePlugins,
  resolve: { alias: packageAliases },
  optimizeDeps: {
    // Found late, a worker's imports would reload the page in the middle of a drop.
    entries: ['**/*.html', '**/worker.ts'],
    // It finds its decoder beside its own file.
    exclude: ['three/addons/loaders/DRACOLoader.js'],
  },
  worker: { format: 'es', plugins: () => enginePlugins },
  build: {
    outDir: fromRoot('dist-demo'),
    emptyOutDir: true,
    chunkSizeWarningLimit: 5000,
    rolldownOptions: {
      checks: { bundlerTimings: false },
      input: ['demo/index.html', 'demo/bench/index.html'].map(fromRoot),
    },
  },
});
