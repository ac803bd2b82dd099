import { triangleNormal } from '../geometry/normal.js';
import type { Vec3 } from '../geometry/types.js';
import { reachOf } from '../tree/box.js';
import type { Nodes } from '../tree/node-layout.js';
import { boundTriangles, CORNER_STEP, fitOctree, TRIANGLE } from '../tree/octree.js';
import type { Deformable } from './deform/deformable.js';

/**
 * A body's triangles. Its arrays are in stored space: the mesh's own space less `offset`.
 * Inside the engine a triangle goes by its place in these arrays; `numbers` gives the caller's number for it.
 */
export interface MeshData {
  readonly triangles: Float32Array<ArrayBuffer>;
  readonly numbers: Uint32Array<ArrayBuffer>;
  readonly offset: Float64Array;
  readonly nodes: Nodes;
  readonly depth: number;
  /** The triangles that have area. They come first, and only they are in the octree. */
  readonly solidCount: number;
  /** Whether it is known at once that no triangle has area. */
  readonly isEmpty: boolean;
  /** A box and a sphere round the triangles, with one centre. */
  readonly box: Float64Array;
  readonly centre: Float64Array;
  readonly radius: number;
  /** Distance from the stored origin to the farthest corner of the box: what rounding errors scale with. */
  readonly reach: number;
  /** The same from the mesh's own origin, as a bound. */
  readonly arm: number;
  /** Undefined unless the mesh was built to change shape. */
  readonly deformable: Deformable | undefined;
  /** The second and third corners are the caller's third and second. For a deformed mesh, ask the one at rest. */
  readonly clockwise?: boolean;
  numberOf(triangle: number): number;
  /** Writes a triangle's nine numbers in the mesh's own space. */
  corners(triangle: number, out: Float64Array, into: number): void;
}

/** What is behind a `Mesh`. Its bounds are tight. */
export class RigidMesh implements MeshData {
  readonly triangles: Float32Array<ArrayBuffer>;
  readonly numbers: Uint32Array<ArrayBuffer>;
  readonly offset: Float64Array;
  readonly nodes: Nodes;
  readonly depth: number;
  readonly solidCount: number;
  readonly isEmpty: boolean;
  readonly box = new Float64Array(6);
  readonly centre = new Float64Array(3);
  readonly radius: number;
  readonly reach: number;
  readonly arm: number;
  deformable: Deformable | undefined = undefined;
  clockwise = false;

  /** `triangles` has its corners in place, in the order of the tree shape `slots`, and gets its planes here. */
  constructor(
    triangles: Float32Array<ArrayBuffer>,
    numbers: Uint32Array<ArrayBuffer>,
    offset: Vec3,
    slots: Uint8Array,
  ) {
    this.triangles = triangles;
    this.numbers = numbers;
    this.offset = new Float64Array(offset);
    const octree = fitOctree(slots, triangles);
    this.nodes = octree.nodes;
    this.depth = octree.depth;
    this.solidCount = octree.triangleCount;
    this.isEmpty = this.solidCount === 0;
    this.addPlanes();
    const { box, centre } = this;
    if (numbers.length > 0) boundTriangles(triangles, 0, numbers.length, box, 0);
    for (let axis = 0; axis < 3; axis++) centre[axis] = (box[axis] + box[3 + axis]) / 2;
    this.reach = reachOf(box);
    this.arm = this.reach + Math.abs(offset[0]) + Math.abs(offset[1]) + Math.abs(offset[2]);
    let squared = 0;
    for (let at = 0; at < triangles.length; at += CORNER_STEP) {
      const x = triangles[at] - centre[0],
        y = triangles[at + 1] - centre[1],
        z = triangles[at + 2] - centre[2];
      if (x * x + y * y + z * z > squared) squared = x * x + y * y + z * z;
    }
    this.radius = Math.sqrt(squared) * (1 + 4 * Number.EPSILON);
  }

  numberOf(triangle: number): number {
    return this.numbers[triangle];
  }

  corners(triangle: number, out: Float64Array, into: number): void {
    const { triangles, offset } = this;
    const at = triangle * TRIANGLE.size;
    const x = offset[0],
      y = offset[1],
      z = offset[2];
    out[into] = triangles[at] + x;
    out[into + 1] = triangles[at + 1] + y;
    out[into + 2] = triangles[at + 2] + z;
    out[into + 3] = triangles[at + TRIANGLE.b] + x;
    out[into + 4] = triangles[at + TRIANGLE.b + 1] + y;
    out[into + 5] = triangles[at + TRIANGLE.b + 2] + z;
    out[into + 6] = triangles[at + TRIANGLE.c] + x;
    out[into + 7] = triangles[at + TRIANGLE.c + 1] + y;
    out[into + 8] = triangles[at + TRIANGLE.c + 2] + z;
  }

  private addPlanes(): void {
    const corners = new Float64Array(9);
    const normal = new Float64Array(3);
    for (let triangle = 0; triangle < this.numbers.length; triangle++) {
      this.corners(triangle, corners, 0);
      const hasArea = triangleNormal(corners, 0, normal);
      if (hasArea !== triangle < this.solidCount) throw new RangeError('its octree holds the wrong triangles');
      if (hasArea)
        for (let axis = 0; axis < 3; axis++)
          this.triangles[triangle * TRIANGLE.size + TRIANGLE.normalX + CORNER_STEP * axis] = normal[axis];
    }
  }
}
