import { defineConfig } from 'vitest/config';
import { packageAliases } from './vite.config.ts';

export default defineConfig({
  resolve: { alias: packageAliases },
  test: { include: ['test/{unit,package}/**/*.test.ts'], testTimeout: 120_000 },
});
