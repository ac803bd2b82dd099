import { defineConfig } from 'vitest/config';
import { linkShaders } from './tools/link-shaders.ts';
import { fromRoot, packageAliases } from './vite.config.ts';

export default defineConfig({
  plugins: [linkShaders(fromRoot('shaders'), fromRoot('src'))],
  resolve: { alias: packageAliases },
  test: { include: ['test/{unit,package,kit}/**/*.test.ts'], testTimeout: 120_000 },
});
