import { defineConfig } from 'vite';
import manifest from './package.json' with { type: 'json' };
import { entries } from './tools/entries.ts';
import { enginePlugins, fromRoot, packageAliases } from './vite.config.ts';

const externals = Object.keys({ ...manifest.dependencies, ...manifest.peerDependencies });
const sourcesByOutput = Object.fromEntries(entries.map(({ source, output }) => [output, fromRoot(source)]));

export default defineConfig({
  logLevel: 'warn',
  plugins: enginePlugins,
  resolve: { alias: packageAliases },
  build: {
    target: 'es2022',
    minify: false,
    sourcemap: true,
    lib: { entry: sourcesByOutput, formats: ['es'] },
    rolldownOptions: {
      checks: { bundlerTimings: false },
      external: (id) => externals.some((name) => id === name || id.startsWith(`${name}/`)),
      // One file for each module, so that a bundler can drop whole modules, shaders above all.
      output: { preserveModules: true, preserveModulesRoot: fromRoot('src') },
    },
  },
});
