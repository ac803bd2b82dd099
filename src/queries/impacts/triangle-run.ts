import { growBox } from '../../tree/box.js';
import { boundTriangles, CORNER_STEP, TRIANGLE } from '../../tree/octree.js';

/** So few are gone through. */
const FEW = 64;

/** Stored triangles that follow each other, and so lie together. It finds their highest corner along many directions. */
export class TriangleRun {
  /** Exact, unlike the octree's boxes, in which all of a flat side would tie with its best corner. */
  private readonly box = new Float64Array(6);
  private readonly halves: TriangleRun[] = [];

  constructor(
    private readonly triangles: Float32Array,
    private readonly first: number,
    private readonly count: number,
  ) {
    if (count <= FEW) {
      boundTriangles(triangles, first, count, this.box, 0);
      return;
    }
    const half = count >> 1;
    this.halves = [new TriangleRun(triangles, first, half), new TriangleRun(triangles, first + half, count - half)];
    this.box.set(this.halves[0].box);
    growBox(this.box, 0, this.halves[1].box, 0);
  }

  /** The greatest height of a corner, or `top` if that is more. */
  topAlong(up: Float64Array, top = -Infinity): number {
    if (this.boxTopAlong(up) <= top) return top;
    const { triangles, first, count, halves } = this;
    if (count > FEW) {
      const higher = Number(halves[1].boxTopAlong(up) > halves[0].boxTopAlong(up));
      return halves[1 - higher].topAlong(up, halves[higher].topAlong(up, top));
    }
    for (let at = first * TRIANGLE.size; at < (first + count) * TRIANGLE.size; at += CORNER_STEP)
      top = Math.max(top, up[0] * triangles[at] + up[1] * triangles[at + 1] + up[2] * triangles[at + 2]);
    return top;
  }

  private boxTopAlong(up: Float64Array): number {
    let top = 0;
    for (let axis = 0; axis < 3; axis++) top += up[axis] * this.box[up[axis] > 0 ? 3 + axis : axis];
    return top;
  }
}
