// The unpacked kit, as ../build.js lays it out.
import { readFileSync } from 'node:fs';
import { fileURLToPath } from 'node:url';

export const fromKit = (path) => fileURLToPath(new URL(`../${path}`, import.meta.url));

export const { commit, suites, hasRelease } = JSON.parse(readFileSync(fromKit('package.json'), 'utf8'));
