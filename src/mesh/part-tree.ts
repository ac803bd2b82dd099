import { clearBox, growBox } from '../tree/box.js';
import { boundTriangles } from '../tree/octree.js';
import type { MeshData } from './mesh-data.js';

const LEAF_SIZE = 8;
const ROOT = 1;

/** What is sought among the parts. */
export interface PartSearch {
  /** Whether a triangle within the stored-space box at `at` could be accepted. */
  mayAccept(boxes: Float64Array, at: number): boolean;
  accepts(triangle: number): boolean;
}

/**
 * One triangle from each connected part of a mesh, in a binary tree of boxes. A node halves a run of places, whose
 * triangles the octree has already brought near each other. Node n has the children 2n and 2n + 1.
 */
export class PartTree {
  private readonly samples: Uint32Array;
  private readonly boxes: Float64Array;

  constructor({ triangles }: MeshData, samples: Uint32Array) {
    this.samples = samples.sort();
    const levels = 1 + Math.max(0, Math.ceil(Math.log2(samples.length / LEAF_SIZE)));
    this.boxes = new Float64Array(6 * 2 ** levels);
    this.fit(triangles, ROOT, 0, samples.length);
  }

  /** Whether the search accepts some part's triangle. */
  has(search: PartSearch, node = ROOT, from = 0, to = this.samples.length): boolean {
    if (from === to || !search.mayAccept(this.boxes, 6 * node)) return false;
    if (to - from > LEAF_SIZE) {
      const middle = (from + to) >> 1;
      return this.has(search, 2 * node, from, middle) || this.has(search, 2 * node + 1, middle, to);
    }
    for (let i = from; i < to; i++) if (search.accepts(this.samples[i])) return true;
    return false;
  }

  private fit(triangles: Float32Array, node: number, from: number, to: number): void {
    const { boxes, samples } = this;
    clearBox(boxes, 6 * node);
    if (to - from > LEAF_SIZE) {
      const middle = (from + to) >> 1;
      this.fit(triangles, 2 * node, from, middle);
      this.fit(triangles, 2 * node + 1, middle, to);
      for (const child of [2 * node, 2 * node + 1]) growBox(boxes, 6 * node, boxes, 6 * child);
      return;
    }
    // No node has the number 0, so its box is free for this.
    for (let i = from; i < to; i++) {
      boundTriangles(triangles, samples[i], 1, boxes, 0);
      growBox(boxes, 6 * node, boxes, 0);
    }
  }
}
