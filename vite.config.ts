import { readdirSync } from 'node:fs';
import { fileURLToPath } from 'node:url';
import { defineConfig } from 'vite';
import type { Connect, Plugin } from 'vite';
import { compileAssembly } from './tools/compile-assembly.ts';
import { entries } from './tools/entries.ts';
import { inlineConstants } from './tools/inline-constants.ts';
import { linkShaders } from './tools/link-shaders.ts';

export const fromRoot = (path: string): string => fileURLToPath(new URL(path, import.meta.url));

/** The demo and the tests import the package by name, as its users do. */
export const packageAliases = entries.map(({ specifier, source }) => ({
  find: new RegExp(`^${specifier}$`),
  replacement: fromRoot(source),
}));

/** Without these the source can't be loaded at all. */
export const sourcePlugins = [
  linkShaders(fromRoot('shaders'), fromRoot('src')),
  compileAssembly(fromRoot('assembly'), fromRoot('.cache/assembly')),
];

/** Every build of the engine has these, so that the demo and the benchmark are as fast as the package. */
export const enginePlugins = [...sourcePlugins, inlineConstants(fromRoot('src'))];

/** Static hosts send a folder's name on to the folder, where the page's relative links work. Vite does not. */
const addSlashToFolder: Connect.NextHandleFunction = (request, response, next) => {
  const { pathname, search } = new URL(request.url ?? '/', 'http://localhost');
  const folder = /\/(bench|gallery)$/.exec(pathname)?.[1];
  if (folder) response.writeHead(302, { location: `${folder}/${search}` }).end();
  else next();
};
const folderRedirect: Plugin = {
  name: 'folder-redirect',
  configureServer: ({ middlewares }) => void middlewares.use(addSlashToFolder),
  configurePreviewServer: ({ middlewares }) => void middlewares.use(addSlashToFolder),
};

const galleryPages = readdirSync(fromRoot('demo/gallery'))
  .filter((file) => file.endsWith('.html'))
  .map((file) => `gallery/${file}`);

export default defineConfig({
  root: fromRoot('demo'),
  base: './',
  // Otherwise every unknown path would open the battle.
  appType: 'mpa',
  plugins: [...enginePlugins, folderRedirect],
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
    // The icon is also an image in the page. Whether Vite inlined it would depend on which use it met first.
    assetsInlineLimit: (file) => (file.endsWith('.svg') ? false : undefined),
    rolldownOptions: {
      checks: { bundlerTimings: false },
      input: ['index.html', 'bench/index.html', ...galleryPages].map((page) => fromRoot(`demo/${page}`)),
    },
  },
});
