import { defineConfig } from 'vite';
import manifest from './package.json' with { type: 'json' };
import { enginePlugins, fromRoot, packageAliases } from './vite.config.ts';

const externals = Object.keys({ ...manifest.dependencies, ...manifest.peerDependencies });
const entries = Object.values(manifest.exports).flatMap((entry) =>
  typeof entry === 'string' ? [] : fromRoot(entry.default.replace(/^\.\/dist\/(.*)\.js$/, 'src/$1.ts')),
);

export default defineConfig({
  logLevel: 'warn',
  plugins: enginePlugins,
  resolve: { alias: packageAliases },
  build: {
    target: 'es2022',
    minify: false,
    sourcemap: true,
    lib: { entry: entries, formats: ['es'] },
    rolldownOptions: {
      checks: { bundlerTimings: false },
      external: (id) => externals.some((name) => id === name || id.startsWith(`${name}/`)),
      // One file for each module, so that a bundler can drop whole modules, shaders above all.
      output: { preserveModules: true, preserveModulesRoot: fromRoot('src') },
    },
  },
});
