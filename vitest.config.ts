import { defineConfig } from 'vitest/config';
import { packageAliases, sourcePlugins } from './vite.config.ts';

export default defineConfig({
  plugins: sourcePlugins,
  resolve: { alias: packageAliases },
  test: {
    include: ['test/{unit,package,kit}/**/*.test.ts'],
    tags: [{ name: 'long', description: 'Left out of `npm test`, which must fit CI’s time.' }],
    testTimeout: 300_000,
    execArgv: ['--expose-gc'],
    // Vitest would leave one core idle, which on a machine with two doubles the time.
    maxWorkers: '100%',
  },
});
