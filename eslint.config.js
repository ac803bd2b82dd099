import js from '@eslint/js';
import { defineConfig, globalIgnores } from 'eslint/config';
import globals from 'globals';
import typescript from 'typescript-eslint';

/** Each layer of src, and the ones directly under it. A layer may also import what those may import. */
const LAYERS = {
  base: [],
  geometry: ['base'],
  tree: ['geometry'],
  mesh: ['tree'],
  scene: ['mesh'],
  search: ['scene', 'assembly'],
  queries: ['search', 'shaders'],
  backends: ['queries'],
  world: ['backends'],
};
/** Each folder of src/addons, and what it may import besides the public API, as for a layer. */
const ADD_ONS = {
  swarm: ['world'],
  combat: ['base', 'swarm'],
  character: ['base'],
  three: ['binding', 'world'],
  gltf: ['binding'],
  babylon: ['binding'],
  binding: ['base'],
  inspect: ['world'],
  visibility: ['world'],
  wgsl: ['world'],
  tsl: ['wgsl'],
};
const FOLDERS = [...Object.keys(LAYERS), ...Object.keys(ADD_ONS), 'addons', 'shaders', 'assembly'];

const reachOf = (layer) => [layer, ...(LAYERS[layer] ?? ADD_ONS[layer] ?? []).flatMap(reachOf)];

function forbidImports(folder, regex, message) {
  return { files: [`${folder}/**`], rules: { 'no-restricted-imports': ['error', { patterns: [{ regex, message }] }] } };
}

function anyFolderBut(allowed) {
  return `^(\\.\\./)+(${FOLDERS.filter((folder) => !allowed.includes(folder)).join('|')})/`;
}

export default defineConfig(
  globalIgnores(['dist', 'dist-demo', 'dist-docs', '.cache', 'test-results', 'playwright-report']),
  js.configs.recommended,
  {
    files: ['{src,demo}/**/*.ts'],
    extends: [typescript.configs.recommendedTypeChecked],
    languageOptions: { parserOptions: { projectService: true, tsconfigRootDir: import.meta.dirname } },
    rules: { '@typescript-eslint/explicit-module-boundary-types': 'error' },
  },
  {
    files: ['{test,tools}/**/*.{js,ts}', '*.{js,ts}'],
    extends: [typescript.configs.recommended],
    languageOptions: { globals: { ...globals.node, ...globals.browser } },
    // Some of Chai's assertions are getters.
    rules: { '@typescript-eslint/no-unused-expressions': 'off' },
  },
  { files: ['assembly/**/*.ts'], extends: [typescript.configs.recommended] },
  { rules: { eqeqeq: ['error', 'always', { null: 'ignore' }] } },
  Object.keys(LAYERS).map((layer) =>
    forbidImports(
      `src/${layer}`,
      `${anyFolderBut(reachOf(layer))}|^\\.\\./index\\.js$|^(octohit|three|@gltf-transform|@babylonjs)(/|$)`,
      `src/${layer} may import only these: ${[...new Set(reachOf(layer))].join(', ')}.`,
    ),
  ),
  Object.keys(ADD_ONS).map((addOn) =>
    forbidImports(
      `src/addons/${addOn}`,
      anyFolderBut(reachOf(addOn)),
      `src/addons/${addOn} may import only the public API and these: ${[...new Set(reachOf(addOn))].join(', ')}.`,
    ),
  ),
  forbidImports('demo', '^(\\.\\./)+(src|shaders|assembly)/', "The demo imports the package's entries by name."),
);
