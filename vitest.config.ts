import { defineConfig } from 'vitest/config';
import { packageAliases, sourcePlugins } from './vite.config.ts';

export default defineConfig({
  plugins: sourcePlugins,
  resolve: { alias: packageAliases },
  test: { include: ['test/{unit,package,kit}/**/*.test.ts'], testTimeout: 120_000 },
});
