import type { DeformedMesh } from '../../mesh/deform/deformed-mesh.js';
import { NODE } from '../../tree/node-layout.js';
import { TRIANGLE } from '../../tree/octree.js';
import { NO_ROOM, type Heap } from './heap.js';
import { COPY, NO_COPY, SKETCH, suitsFloat32 } from './layout.js';
import { startHead } from './mesh-copies.js';
import type { Exports } from './module.js';
import type { SharedArrays } from './shared-arrays.js';

// Work is counted in the nodes that could be sketched in that time.
/** Skinning and bounding a whole mesh takes this for each of its nodes. A mesh's sketches may take as much. */
const WHOLE_WORK = 0.5;
const START_WORK = 10;
/** A cast's walk through the loose boxes, as a share of the budget. */
const CAST_SHARE = 1 / 64;
/** While a body's poses are skinned whole, a sketch is tried again after this many, and after each doubling. */
const FIRST_RETRY = 4;

interface Sketch {
  readonly address: number;
  readonly bytes: number;
  readonly held: readonly ArrayBufferView[];
  /** Where its SKETCH starts among the heap's doubles. */
  readonly record: number;
}

/**
 * A few segments come near little of a skinned body, so they walk a sketch: a copy that is skinned only where they go,
 * and lasts for one run of casts. It has the triangles without area too, but those are never surely crossed.
 */
export class Sketches {
  private readonly open = new Map<DeformedMesh, Sketch>();

  constructor(
    private readonly heap: Heap,
    private readonly sharedArrays: SharedArrays,
    private readonly exports: Exports,
  ) {}

  /** For the walk of one segment. NO_COPY if the mesh is better skinned whole. */
  addressForOne(mesh: DeformedMesh): number {
    const sketch = this.open.get(mesh) ?? this.add(mesh);
    if (!sketch) return NO_COPY;
    const { doubles } = this.heap;
    doubles[sketch.record + SKETCH.work] += CAST_SHARE * doubles[sketch.record + SKETCH.budget];
    return this.isOverBudget(sketch) ? NO_COPY : sketch.address;
  }

  /** Frees them. Returns false if one went over its budget, and so hid triangles: the run must then be repeated. */
  finishRun(): boolean {
    if (this.open.size === 0) return true;
    const { heap } = this;
    let isComplete = true;
    for (const sketch of this.open.values()) isComplete &&= !this.isOverBudget(sketch);
    for (const [mesh, sketch] of this.open) {
      // The others do the same work again, and paying twice would put them over too.
      if (isComplete || this.isOverBudget(sketch)) mesh.sketchWork = heap.doubles[sketch.record + SKETCH.work];
      heap.give(sketch.address, sketch.bytes);
      this.sharedArrays.release(sketch.held);
    }
    this.open.clear();
    return isComplete;
  }

  private isOverBudget({ record }: Sketch): boolean {
    return this.heap.doubles[record + SKETCH.work] > this.heap.doubles[record + SKETCH.budget];
  }

  private add(mesh: DeformedMesh): Sketch | undefined {
    const { heap, sharedArrays } = this;
    const { maps, deformable } = mesh;
    const { skin, jointBoxes, vertexCount } = deformable;
    const { nodes, indices, solidCount } = deformable.scaffold.whole;
    const budget = (WHOLE_WORK * nodes.words.length) / NODE.size;
    if (!maps || !skin || !jointBoxes || !suitsFloat32(mesh) || !mayPay(mesh, budget)) return undefined;

    const held = [indices, nodes.words, skin.rest, skin.weights, skin.joints, jointBoxes.boxes, jointBoxes.ends];
    const heldAt = sharedArrays.hold(held);
    if (!heldAt) return undefined;
    const toTriangles = 8 * COPY.size + nodes.words.byteLength;
    const toMaps = toTriangles + 4 * TRIANGLE.size * solidCount;
    const toRecord = toMaps + maps.byteLength;
    const toVertices = toRecord + 8 * (SKETCH.size + Math.ceil(vertexCount / 8));
    // The last vertex is read as four floats.
    const bytes = toVertices + 12 * vertexCount + 4;
    const address = heap.take(bytes);
    if (address === NO_ROOM) return void sharedArrays.release(held);

    const [indicesAt, nodesAt, restAt, weightsAt, jointsAt, boxesAt, endsAt] = heldAt;
    const { doubles } = heap;
    const head = address / 8;
    const record = (address + toRecord) / 8;
    startHead(mesh, address + toTriangles, doubles, head);
    doubles[head + COPY.indices] = indicesAt;
    doubles[head + COPY.vertices] = address + toVertices;
    doubles[head + COPY.sketch] = address + toRecord;
    doubles[head + COPY.firstPlace] = mesh.firstSketchPlace;
    doubles.set(maps, (address + toMaps) / 8);
    doubles[record + SKETCH.nodes] = nodesAt;
    doubles[record + SKETCH.rest] = restAt;
    doubles[record + SKETCH.weights] = weightsAt;
    doubles[record + SKETCH.joints] = jointsAt;
    doubles[record + SKETCH.boxes] = boxesAt;
    doubles[record + SKETCH.ends] = endsAt;
    doubles[record + SKETCH.maps] = address + toMaps;
    doubles[record + SKETCH.leeway] = jointBoxes.leeway;
    doubles[record + SKETCH.work] = mesh.sketchWork + START_WORK;
    doubles[record + SKETCH.budget] = budget;
    doubles.fill(0, record + SKETCH.size, (address + toVertices) / 8);
    this.exports.fitNode(address, address + 8 * COPY.size);
    const sketch = { address, bytes, held, record };
    this.open.set(mesh, sketch);
    return sketch;
  }
}

function mayPay({ isReached, reachedBefore, sketchWork }: DeformedMesh, budget: number): boolean {
  const isDue = reachedBefore === 0 || (reachedBefore >= FIRST_RETRY && (reachedBefore & (reachedBefore - 1)) === 0);
  return isDue && !isReached && sketchWork + 3 * START_WORK < budget;
}
