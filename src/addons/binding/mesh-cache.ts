import type { Mesh } from '../../index.js';
import { meshOf, type Shape } from './shape.js';

interface Entry {
  mesh: Mesh;
  revision: number | undefined;
  /** The cache that read it, by number: a reference would keep every earlier one alive. */
  generation: number;
}

/** The meshes of the shapes that one walk of a scene meets. */
export class MeshCache {
  readonly #entries = new Map<string, Entry>();
  readonly #generation: number;
  /** The last walk's entries. */
  #inherited: Map<string, Entry> | undefined;

  constructor(last?: MeshCache) {
    this.#generation = last ? last.#generation + 1 : 0;
    this.#inherited = last && last.#entries;
  }

  /** Holds on to a shape's mesh without reading it, so that showing a hidden object again builds nothing. */
  keep({ key }: Shape): Entry | undefined {
    const kept = this.#entries.get(key);
    if (kept) return kept;
    const entry = this.#inherited?.get(key);
    if (entry) this.#entries.set(key, entry);
    return entry;
  }

  /** The mesh of a shape as it is now. */
  current(shape: Shape): Mesh {
    const { key, revision } = shape;
    const entry = this.keep(shape);
    if (entry?.generation === this.#generation) return entry.mesh;
    if (entry && revision !== undefined && revision === entry.revision) return entry.mesh;
    const mesh = meshOf(shape);
    this.#entries.set(key, { mesh, revision, generation: this.#generation });
    return mesh;
  }

  /** Lets go of the meshes that this walk did not meet. */
  close(): void {
    this.#inherited = undefined;
  }
}
