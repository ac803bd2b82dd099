import { find } from './page.js';

const sources = import.meta.glob<string>('./pages/*.ts', { query: '?raw', import: 'default' });
const page = new URLSearchParams(location.search).get('page') ?? '';
const path = `./pages/${page}.ts`;

if (Object.hasOwn(sources, path)) {
  find('h1').textContent = `demo/gallery/pages/${page}.ts`;
  find<HTMLAnchorElement>('#run').href = `./${page}.html`;
  find('code').textContent = await sources[path]();
} else find('h1').textContent = `The gallery has no page "${page}"`;
