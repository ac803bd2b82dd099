import { LINEAR, multiply, relativeMap, TRANSLATION } from '../../geometry/pose.js';
import { enclosureOf } from '../../mesh/enclosure.js';
import type { MeshData } from '../../mesh/mesh-data.js';
import type { PartSearch } from '../../mesh/part-tree.js';
import { boxContains, meshContains } from '../../search/winding.js';
import type { Body } from '../../scene/body.js';

/** Finds parts of one body inside another. Their surfaces must not meet, so that one vertex speaks for its whole part. */
export class Nesting implements PartSearch {
  /** Set whenever a ray has been cast through an octree. */
  hasSearched = false;
  private inner!: MeshData;
  private outer!: MeshData;
  /** From the inner body's own space to the outer's. */
  private readonly map = new Float64Array(12);
  private readonly p = new Float64Array(9);

  hasPartInside(inner: Body, outer: Body): boolean {
    this.inner = inner.mesh;
    this.outer = outer.mesh;
    relativeMap(inner.pose, outer.pose, this.map);
    return this.mayAccept(inner.mesh.box, 0) && enclosureOf(inner.mesh).parts.has(this);
  }

  /** The sums are those of `accepts`, in its order. Rounding keeps the order of values, so they need no slack. */
  mayAccept(boxes: Float64Array, at: number): boolean {
    const { map, inner, outer } = this;
    for (let row = 0; row < 3; row++) {
      let low = 0;
      let high = 0;
      for (let axis = 0; axis < 3; axis++) {
        const first = map[LINEAR + 3 * row + axis] * (boxes[at + axis] + inner.offset[axis]);
        const last = map[LINEAR + 3 * row + axis] * (boxes[at + 3 + axis] + inner.offset[axis]);
        low += Math.min(first, last);
        high += Math.max(first, last);
      }
      if (high + map[TRANSLATION + row] < outer.box[row] + outer.offset[row]) return false;
      if (low + map[TRANSLATION + row] > outer.box[3 + row] + outer.offset[row]) return false;
    }
    return true;
  }

  accepts(triangle: number): boolean {
    const { p, map, outer } = this;
    this.inner.corners(triangle, p, 0);
    multiply(map, LINEAR, p, 0, 0);
    for (let axis = 0; axis < 3; axis++) p[axis] += map[TRANSLATION + axis];
    if (!boxContains(outer, p, 0) || !enclosureOf(outer).holdsPoints) return false;
    this.hasSearched = true;
    return meshContains(outer, p, 0);
  }
}
