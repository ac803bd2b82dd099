import type { FreeSpace } from '../../base/free-space.js';
import type { Scaffold } from '../../mesh/deform/scaffold.js';
import { countBits, NODE, OCTREE_DETAILS } from '../../tree/node-layout.js';
import { FACING_SHIFT, LEVEL_SHIFT, ROW_WORDS, TO_NODES } from './layout.js';
import type { Uploader } from './uploader.js';

/** A scaffold's rows in `nodes`. */
export interface ScaffoldPlace {
  readonly linksAt: number;
  readonly notesAt: number;
  readonly indicesAt: number;
  readonly rows: number;
  uses: number;
  isSent: boolean;
}

/** The scaffolds on the GPU. Each goes up once, for all the bodies and frames that use it. */
export class ScaffoldStore {
  private readonly places = new Map<Scaffold, ScaffoldPlace>();

  constructor(private readonly space: FreeSpace) {}

  /** Counts one more use. The user counts it down again. */
  acquire(scaffold: Scaffold): ScaffoldPlace {
    let place = this.places.get(scaffold);
    if (!place) {
      const nodeCount = scaffold.nodes.words.length / NODE.size;
      const noteRows = Math.ceil(scaffold.numbers.length / ROW_WORDS);
      const rows = nodeCount + 4 * noteRows;
      const linksAt = this.space.take(rows);
      const notesAt = linksAt + nodeCount;
      place = { linksAt, notesAt, indicesAt: notesAt + noteRows, rows, uses: 0, isSent: false };
      this.places.set(scaffold, place);
    }
    place.uses++;
    return place;
  }

  /** Only here are unused ones freed, since a body's old vertices go before its new ones come. */
  send(uploader: Uploader): void {
    for (const [scaffold, place] of this.places) {
      if (place.uses === 0) {
        this.space.give(place.linksAt, place.rows);
        this.places.delete(scaffold);
      } else if (!place.isSent) {
        // The facings are those of a sealed mesh.
        const notes = scaffold.numbers.map((number) => number | (1 << FACING_SHIFT));
        uploader.write(TO_NODES, place.linksAt, linksOf(scaffold));
        uploader.write(TO_NODES, place.notesAt, notes);
        uploader.write(TO_NODES, place.indicesAt, scaffold.indices);
        place.isSent = true;
      }
    }
  }
}

function linksOf({ nodes: { words } }: Scaffold): Uint32Array<ArrayBuffer> {
  const links = new Uint32Array((ROW_WORDS * words.length) / NODE.size);
  // Children come after their parents, so each has its level by the time that it is read.
  for (let node = 0, at = 0; node < words.length; node += NODE.size, at += ROW_WORDS) {
    const level = links[at] >> LEVEL_SHIFT;
    for (let i = 0; i < ROW_WORDS; i++) links[at + i] |= words[node + NODE.slots + i];
    const firstChild = words[node + NODE.details + OCTREE_DETAILS.firstChild];
    for (let i = countBits(links[at] & 255) - 1; i >= 0; i--)
      links[ROW_WORDS * (firstChild + i)] = (level + 1) << LEVEL_SHIFT;
  }
  return links;
}
