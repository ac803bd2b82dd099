import type { Nodes } from '../../tree/node-layout.js';
import type { Body } from '../../scene/body.js';
import { LINEAR, TRANSLATION } from '../../geometry/pose.js';
import type { View } from './types.js';
import type { Probe } from '../../tree/walk.js';

/** A plane is four numbers, with the view on the side where a x + b y + c z + d is not negative. */
const PLANE_NUMBERS = 24;
/** Covers the rounding of a plane, and of a box's height over it, many times over. */
const SLACK = 2 ** -44;

/** Passes the boxes that lie behind none of a view's six planes. */
export class ViewProbe implements Probe {
  limit = 0;
  readonly keys = new Float64Array(8);
  private readonly planes = new Float64Array(PLANE_NUMBERS);
  /** For each of the planes' numbers, the sum of the sizes of the terms that made it: what its error scales with. */
  private readonly sizes = new Float64Array(PLANE_NUMBERS);
  private readonly box = new Float64Array(6);

  /**
   * Takes the planes from the clip-space inequalities, such as x <= w. They need no normalising, so the
   * far plane of an infinite projection, which has no normal, simply passes everything.
   */
  setView({ viewProjection, depthFromZero }: View): void {
    for (let plane = 0; plane < 6; plane++) {
      const row = plane >> 1;
      const sign = plane & 1 ? -1 : 1;
      const shareOfW = depthFromZero && row === 2 && sign > 0 ? 0 : 1;
      for (let column = 0; column < 4; column++) {
        const w = shareOfW * viewProjection[4 * column + 3];
        const coordinate = sign * viewProjection[4 * column + row];
        this.planes[4 * plane + column] = w + coordinate;
        this.sizes[4 * plane + column] = Math.abs(w) + Math.abs(coordinate);
      }
    }
  }

  /** Becomes `view` as seen from the space in which a body's octree is stored. */
  setFrom(view: ViewProbe, { pose, mesh }: Body): void {
    const { planes, sizes } = this;
    for (let at = 0; at < PLANE_NUMBERS; at += 4) {
      for (let column = 0; column < 4; column++) {
        let value = column === 3 ? view.planes[at + 3] : 0;
        let size = column === 3 ? view.sizes[at + 3] : 0;
        for (let row = 0; row < 3; row++) {
          const entry = pose[column === 3 ? TRANSLATION + row : LINEAR + 3 * row + column];
          value += view.planes[at + row] * entry;
          size += view.sizes[at + row] * Math.abs(entry);
        }
        planes[at + column] = value;
        sizes[at + column] = size;
      }
      for (let axis = 0; axis < 3; axis++) {
        planes[at + 3] += planes[at + axis] * mesh.offset[axis];
        sizes[at + 3] += sizes[at + axis] * (Math.abs(mesh.offset[axis]) + mesh.reach);
      }
    }
  }

  test(nodes: Nodes, node: number): number {
    let passed = nodes.filledSlots(node);
    for (let slot = 0; slot < 8; slot++) {
      if (!((passed >> slot) & 1)) continue;
      nodes.childBox(node, slot, this.box, 0);
      if (this.isBehindAPlane()) passed ^= 1 << slot;
    }
    return passed;
  }

  private isBehindAPlane(): boolean {
    const { planes, sizes, box } = this;
    for (let at = 0; at < PLANE_NUMBERS; at += 4) {
      let highest = planes[at + 3];
      let size = sizes[at + 3];
      for (let axis = 0; axis < 3; axis++) {
        const farthest = box[planes[at + axis] > 0 ? 3 + axis : axis];
        highest += planes[at + axis] * farthest;
        size += sizes[at + axis] * Math.abs(farthest);
      }
      if (highest < -SLACK * size) return true;
    }
    return false;
  }
}
