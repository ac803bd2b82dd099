import { readFileSync } from 'node:fs';
import { defineConfig, type Plugin } from 'vite';
import manifest from './package.json' with { type: 'json' };
import { entries } from './tools/entries.ts';
import { enginePlugins, fromRoot, packageAliases } from './vite.config.ts';

const externals = Object.keys({ ...manifest.dependencies, ...manifest.peerDependencies });
const sourcesByOutput = Object.fromEntries(entries.map(({ source, output }) => [output, fromRoot(source)]));

/** crc-32 is CommonJS, which no import map can load, so the package carries it, with its licence. */
const crcLicence: Plugin = {
  name: 'crc-licence',
  generateBundle() {
    const source = readFileSync(fromRoot('node_modules/crc-32/LICENSE'));
    this.emitFile({ type: 'asset', fileName: 'vendor/crc-32/LICENSE', source });
  },
};

const fileOf = ({ name }: { name: string }): string => `${name.replace(/^.*node_modules/, 'vendor')}.js`;

export default defineConfig({
  logLevel: 'warn',
  plugins: [...enginePlugins, crcLicence],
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
      output: { preserveModules: true, preserveModulesRoot: fromRoot('src'), entryFileNames: fileOf },
    },
  },
});
