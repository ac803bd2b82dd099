import { checkArray, checkCoordinates, isInRange } from '../../base/checks.js';
import { clearBox } from '../../tree/box.js';
import { CORNER_STEP, octreeShape } from '../../tree/octree.js';
import type { MeshData } from '../mesh-data.js';
import { DeformedMesh, type VertexLoops } from './deformed-mesh.js';
import { findFlaws } from './flaws.js';
import { boundJoints, type JointBoxes } from './joint-boxes.js';
import { rebuild } from './rebuild.js';
import { Scaffold } from './scaffold.js';
import { Skin, type Influences } from './skin.js';

/** What all the bodies of a mesh that changes shape share. */
export class Deformable {
  /** The vertices that some triangle uses, rising. The others may hold anything. */
  readonly used: Uint32Array;
  /** In the mesh's own space. */
  readonly restVertices: Float64Array;
  readonly skin: Skin | undefined;
  readonly scaffold: Scaffold;
  /** Those of the whole scaffold. */
  readonly jointBoxes: JointBoxes | undefined;

  /** `indices` has three vertex numbers for each place of `rest`. */
  constructor(
    readonly rest: MeshData,
    readonly indices: Uint32Array<ArrayBuffer>,
    readonly vertexCount: number,
    influences: Influences | undefined,
  ) {
    const isUsed = new Uint8Array(vertexCount);
    const positions = (this.restVertices = new Float64Array(3 * vertexCount));
    indices.forEach((vertex, corner) => {
      for (let axis = 0; axis < 3; axis++) {
        const value = rest.triangles[CORNER_STEP * corner + axis] + rest.offset[axis];
        if (vertex >= vertexCount || (isUsed[vertex] && positions[3 * vertex + axis] !== value))
          throw new RangeError('its vertices are wrongly numbered');
        positions[3 * vertex + axis] = value;
      }
      isUsed[vertex] = 1;
    });
    this.used = Uint32Array.from(isUsed.keys()).filter((vertex) => isUsed[vertex]);
    this.skin = influences === undefined ? undefined : new Skin(influences, positions, this.used);

    const vertices = new Float32Array(positions);
    let whole = new Scaffold(octreeShape(rest.nodes), rest.numbers, indices);
    // A triangle without area may get some, and needs a place in the tree.
    if (rest.solidCount < rest.numbers.length) whole = finish(rebuild(whole, vertices, 'new'));
    this.scaffold = whole.without(findFlaws(whole.indices, vertices).collapsed);
    this.jointBoxes = this.skin && boundJoints(whole, this.skin);
  }

  get byteLength(): number {
    const { indices, used, restVertices, skin, scaffold, jointBoxes } = this;
    const arrays = [indices, used, restVertices, skin?.joints, skin?.weights, scaffold.slots, scaffold.nodes.words];
    return [...arrays, jointBoxes?.boxes, jointBoxes?.ends].reduce((sum, array) => sum + (array?.byteLength ?? 0), 0);
  }

  withVertices(positions: ArrayLike<number>, basis: Scaffold, loops: VertexLoops): DeformedMesh {
    checkArray('positions', positions, 3 * this.vertexCount);
    const { used } = this;
    // Unlike a typed array, a list may hold what only looks like a number.
    if (!ArrayBuffer.isView(positions)) for (const vertex of used) checkVertex(positions, vertex);
    const vertices = new Float32Array(positions);
    const box = new Float64Array(6);
    if (used.length > 0) clearBox(box, 0);
    for (let i = 0; i < used.length; i++) {
      const x = vertices[3 * used[i]],
        y = vertices[3 * used[i] + 1],
        z = vertices[3 * used[i] + 2];
      if (!isInRange(x, y, z)) checkVertex(positions, used[i]);
      if (x < box[0]) box[0] = x;
      if (y < box[1]) box[1] = y;
      if (z < box[2]) box[2] = z;
      if (x > box[3]) box[3] = x;
      if (y > box[4]) box[4] = y;
      if (z > box[5]) box[5] = z;
    }
    return new DeformedMesh(this, basis, box, (indices) => ({
      vertices,
      suspects: loops.listSuspects(indices, vertices),
    }));
  }

  withJoints(matrices: ArrayLike<number>, basis: Scaffold, loops: VertexLoops): DeformedMesh {
    const { skin } = this;
    if (!skin) throw new TypeError("the body's mesh has no skin: pass `skin` to buildMesh");
    const maps = skin.readJoints(matrices);
    return new DeformedMesh(
      this,
      basis,
      skin.findBox(maps),
      (indices) => loops.skin(indices, skin, maps) ?? { vertices: skin.findVertices(maps) },
      maps,
    );
  }
}

function checkVertex(positions: ArrayLike<number>, vertex: number): void {
  checkCoordinates('positions', positions, 3 * vertex, 3 * vertex + 3);
}

function finish<Result>(steps: Generator<void, Result>): Result {
  let step = steps.next();
  while (!step.done) step = steps.next();
  return step.value;
}
