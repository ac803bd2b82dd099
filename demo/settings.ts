import type { Load } from './simulation/battle.js';

export type Backend = 'gpu' | 'cpu';

/** What the URL holds. */
export interface Settings extends Load {
  backend: Backend;
  seed: number;
}

export const LIMITS = {
  ships: { min: 2, max: 2000 },
  projectiles: { min: 0, max: 4_000_000 },
  seed: { min: 0, max: 2 ** 31 - 1 },
};

const FULL_LOAD: Load = { ships: 200, projectiles: 20_000 };
const LIGHT_LOAD: Load = { ships: 24, projectiles: 3000 };

export function backendAskedFor(search: string): Backend {
  return new URLSearchParams(search).get('backend')?.toLowerCase() === 'cpu' ? 'cpu' : 'gpu';
}

/** A number out of range is brought into it, and anything else unreadable gets its default. */
export function readSettings(search: string, adapter: 'hardware' | 'software' | 'none'): Settings {
  const parameters = new URLSearchParams(search);
  const backend = adapter === 'none' ? 'cpu' : backendAskedFor(search);
  const defaults = { seed: 1, ...(adapter === 'hardware' && backend === 'gpu' ? FULL_LOAD : LIGHT_LOAD) };
  const read = (name: keyof typeof LIMITS): number => {
    const value = Math.round(Number(parameters.get(name) || NaN));
    return Number.isNaN(value) ? defaults[name] : Math.min(LIMITS[name].max, Math.max(LIMITS[name].min, value));
  };
  return { backend, ships: read('ships'), projectiles: read('projectiles'), seed: read('seed') };
}

export function writeSettings(search: string, settings: Settings): string {
  const parameters = new URLSearchParams(search);
  for (const [name, value] of Object.entries(settings)) parameters.set(name, String(value));
  return `?${parameters}`;
}
