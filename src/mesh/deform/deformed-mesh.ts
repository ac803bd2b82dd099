import { reachOf } from '../../tree/box.js';
import type { Nodes } from '../../tree/node-layout.js';
import { CORNER_STEP } from '../../tree/octree.js';
import { RigidMesh, type MeshData } from '../mesh-data.js';
import type { Deformable } from './deformable.js';
import { findFlaws, gatherCorners } from './flaws.js';
import type { Scaffold } from './scaffold.js';
import type { Skin } from './skin.js';

const NO_OFFSET = /* @__PURE__ */ new Float64Array(3);
/** A mesh that has shrunk to a point still has a size to divide by. */
const LEAST_RADIUS = 2 ** -60;

/** Faster forms of the loops over all of a mesh. Where one gives nothing, JavaScript does the work. */
export interface VertexLoops {
  skin(indices: Uint32Array, skin: Skin, maps: Float64Array): Shaped | undefined;
  listSuspects(indices: Uint32Array, vertices: Float32Array): Int32Array | undefined;
}

export interface Shaped {
  readonly vertices: Float32Array<ArrayBuffer>;
  /** The places of the triangles that may have flaws, rising. Without it, all may. */
  readonly suspects?: Int32Array | undefined;
}

/** What is worked out once a query reaches the mesh. */
export interface Form {
  readonly vertices: Float32Array<ArrayBuffer>;
  readonly scaffold: Scaffold;
  /** The places of the triangles whose normals float32 can't find. */
  readonly slivers: readonly number[];
}

/**
 * One body's mesh with one set of vertices. It never changes, so a pending call or a late result that holds it sees its
 * own. Only its bounds are known at once, and may be loose. The filters fit their own copies to its `form`.
 */
export class DeformedMesh implements MeshData {
  readonly offset = NO_OFFSET;
  readonly isEmpty: boolean;
  readonly centre = new Float64Array(3);
  readonly radius: number;
  readonly reach: number;
  readonly arm: number;
  /** Set when its body takes other vertices, which will need the room that its copies leave. */
  hasSuccessor = false;
  /** Whether a query has needed its form, and for how many of the body's meshes in a row before it one has. */
  isReached = false;
  reachedBefore = 0;
  /** The work that its sketches have taken. */
  sketchWork = 0;
  private knownForm: Form | undefined = undefined;
  private knownRigid: RigidMesh | undefined = undefined;

  /** `basis` is the scaffold to use, unless other triangles turn out to have no area. A skinned one has its joints' `maps`. */
  constructor(
    readonly deformable: Deformable,
    readonly basis: Scaffold,
    readonly box: Float64Array,
    private readonly findShape: (indices: Uint32Array) => Shaped,
    readonly maps?: Float64Array,
  ) {
    this.isEmpty = basis.numbers.length === 0;
    for (let axis = 0; axis < 3; axis++) this.centre[axis] = (box[axis] + box[3 + axis]) / 2;
    const reach = reachOf(box);
    const diagonal = Math.hypot(box[3] - box[0], box[4] - box[1], box[5] - box[2]);
    this.radius = diagonal / 2 + 4 * Number.EPSILON * reach + LEAST_RADIUS;
    this.reach = this.arm = reach + LEAST_RADIUS;
  }

  /** The best basis for the body's next vertices. */
  get latestScaffold(): Scaffold {
    return this.knownForm?.scaffold ?? this.basis;
  }

  get form(): Form {
    this.isReached = true;
    return this.formForUpkeep;
  }

  /** Looking at it is no sign that queries need it. */
  get formForUpkeep(): Form {
    return (this.knownForm ??= this.findForm());
  }

  /** The same with triangles, nodes and tight bounds, for what runs in JavaScript. */
  get rigid(): RigidMesh {
    return (this.knownRigid ??= this.fit());
  }

  get triangles(): Float32Array<ArrayBuffer> {
    return this.rigid.triangles;
  }

  get nodes(): Nodes {
    return this.rigid.nodes;
  }

  get numbers(): Uint32Array<ArrayBuffer> {
    return this.form.scaffold.numbers;
  }

  get depth(): number {
    return this.form.scaffold.depth;
  }

  get solidCount(): number {
    return this.form.scaffold.solidCount;
  }

  /**
   * Its own places are known only with its form. So a triangle that a sketch found goes by its place in the first whole
   * scaffold, plus this. Such a place is good for `numberOf` and `corners`.
   */
  get firstSketchPlace(): number {
    return this.basis.numbers.length;
  }

  numberOf(triangle: number): number {
    const sketched = triangle - this.firstSketchPlace;
    return sketched < 0 ? this.numbers[triangle] : this.deformable.scaffold.whole.numbers[sketched];
  }

  corners(triangle: number, out: Float64Array, into: number): void {
    if (triangle >= this.firstSketchPlace) return this.skinCorners(triangle - this.firstSketchPlace, out, into);
    const { scaffold, vertices } = this.form;
    gatherCorners(scaffold.indices, vertices, triangle, out, into);
  }

  /** The same shape under another tree. */
  onScaffold(scaffold: Scaffold): DeformedMesh {
    return new DeformedMesh(this.deformable, scaffold, this.box, this.findShape, this.maps);
  }

  /** For when its body takes `next` in its place. */
  handOver(next: DeformedMesh): void {
    this.hasSuccessor = true;
    next.reachedBefore = this.isReached ? this.reachedBefore + 1 : 0;
  }

  private skinCorners(place: number, out: Float64Array, into: number): void {
    const { skin, scaffold } = this.deformable;
    for (let corner = 0; corner < 3; corner++)
      skin?.writeVertex(this.maps as Float64Array, scaffold.whole.indices[3 * place + corner], out, into + 3 * corner);
  }

  private findForm(): Form {
    const { indices } = this.basis.whole;
    const { vertices, suspects } = this.findShape(indices);
    const { collapsed, slivers } = findFlaws(indices, vertices, suspects);
    return { vertices, scaffold: this.basis.without(collapsed), slivers };
  }

  private fit(): RigidMesh {
    const { vertices, scaffold } = this.form;
    const { indices, numbers, slots } = scaffold;
    const triangles = new Float32Array(CORNER_STEP * indices.length);
    for (let i = 0; i < indices.length; i++) {
      for (let axis = 0; axis < 3; axis++) triangles[CORNER_STEP * i + axis] = vertices[3 * indices[i] + axis];
    }
    return new RigidMesh(triangles, numbers, [0, 0, 0], slots);
  }
}
