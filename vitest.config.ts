import { defineConfig } from 'vitest/config';
import { packageAliases, sourcePlugins } from './vite.config.ts';

export default defineConfig({
  plugins: sourcePlugins,
  resolve: { alias: packageAliases },
  // Every core: Vitest would leave one idle, which on a machine with two doubles the time.
  test: { include: ['test/{unit,package,kit}/**/*.test.ts'], testTimeout: 300_000, maxWorkers: '100%' },
});
