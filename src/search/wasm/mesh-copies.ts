import { DeformedMesh, type Form } from '../../mesh/deform/deformed-mesh.js';
import type { MeshData } from '../../mesh/mesh-data.js';
import { prismsOf, prismWordsOf } from '../../mesh/node-prisms.js';
import { NODE } from '../../tree/node-layout.js';
import { TRIANGLE } from '../../tree/octree.js';
import { NO_ROOM, type Heap } from './heap.js';
import { COPY, GREATEST_SIZE, LEAST_SIZE, NO_COPY } from './layout.js';
import type { Exports } from './module.js';

/** A copy that is 'outdated' is freed too, but another like it will follow. */
export type Change = 'added' | 'freed' | 'outdated';

interface Copy {
  readonly address: number;
  readonly bytes: number;
}

// What searches in JavaScript lose, in the triangles that could be copied in that time.
const LOSS_PER_SEARCH = 32;
const LOSS_PER_LEAF = 4;
/** A mesh of up to this many triangles is copied at once. */
const SMALL_MESH = 8192;
const CORNER_BYTES = 16;

/** The meshes in the module's memory. */
export class MeshCopies {
  private readonly copies = new WeakMap<MeshData, Copy>();
  private readonly losses = new WeakMap<MeshData, number>();
  /** For the meshes of worlds that are dropped without being destroyed. */
  private readonly collected = new FinalizationRegistry<Copy>((copy) => this.giveBack(copy, 'freed'));

  constructor(
    private readonly heap: Heap,
    private readonly exports: Exports,
    private readonly onChange: (change: Change) => void,
  ) {}

  /** NO_COPY if there is no room, or if the mesh is too large or too small for float32. */
  addressOf(mesh: MeshData): number {
    return this.copies.get(mesh)?.address ?? this.add(mesh);
  }

  /**
   * The same for one cast or point. A large mesh gets its copy only once those have lost as much time as it takes, so a few
   * never wait for it. `leaves` is how many the last search went through in JavaScript.
   */
  addressForOne(mesh: MeshData, leaves: number): number {
    const copy = this.copies.get(mesh);
    if (copy) return copy.address;
    // Fitting it in JavaScript would take longer.
    if (mesh instanceof DeformedMesh) return this.add(mesh);
    const loss = (this.losses.get(mesh) ?? SMALL_MESH) + LOSS_PER_SEARCH + LOSS_PER_LEAF * leaves;
    const isDue = loss > mesh.solidCount;
    this.losses.set(mesh, isDue ? 0 : loss);
    return isDue ? this.add(mesh) : NO_COPY;
  }

  free(mesh: MeshData): void {
    this.losses.delete(mesh);
    const copy = this.copies.get(mesh);
    if (!copy) return;
    this.copies.delete(mesh);
    this.collected.unregister(copy);
    this.giveBack(copy, mesh instanceof DeformedMesh && mesh.hasSuccessor ? 'outdated' : 'freed');
  }

  private add(mesh: MeshData): number {
    const { heap } = this;
    const form = mesh instanceof DeformedMesh ? mesh.form : undefined;
    const { nodes, solidCount } = form?.scaffold ?? mesh;
    if (mesh.radius < 4 * LEAST_SIZE || mesh.reach > GREATEST_SIZE / 16) return NO_COPY;
    const triangleWords = solidCount * TRIANGLE.size;
    const prismWords = prismWordsOf(mesh);
    const bytes = 8 * COPY.size + 4 * (nodes.words.length + prismWords + triangleWords + solidCount);
    const address = heap.take(bytes);
    if (address === NO_ROOM) return NO_COPY;
    const head = address / 8;
    const firstNode = 2 * (head + COPY.size);
    const firstTriangle = firstNode + nodes.words.length + prismWords;
    heap.doubles.set(mesh.offset, head + COPY.offset);
    heap.doubles[head + COPY.reach] = mesh.reach;
    heap.doubles[head + COPY.arm] = mesh.arm;
    heap.doubles[head + COPY.triangles] = 4 * firstTriangle;
    heap.doubles[head + COPY.numbers] = 4 * (firstTriangle + triangleWords);
    heap.doubles[head + COPY.toPrisms] = 4 * prismWords;
    heap.words.set(nodes.integers, firstNode);
    if (!form) heap.words.set(new Int32Array(mesh.triangles.buffer, 0, triangleWords), firstTriangle);
    else if (!this.refit(form, firstNode, firstTriangle)) {
      heap.give(address, bytes);
      return NO_COPY;
    }
    heap.words.set(mesh.numbers.subarray(0, solidCount), firstTriangle + triangleWords);
    if (prismWords > 0) heap.words.set(prismsOf(mesh), firstNode + nodes.words.length);
    const copy = { address, bytes };
    this.copies.set(mesh, copy);
    this.collected.register(mesh, copy, copy);
    this.onChange('added');
    return address;
  }

  /** Writes a copy's triangles and boxes, if there is room to work in. Both start at a word. */
  private refit({ scaffold, vertices }: Form, firstNode: number, firstTriangle: number): boolean {
    const count = scaffold.nodes.words.length / NODE.size;
    const isDone = this.heap.withCopies([scaffold.indices, vertices], CORNER_BYTES * count, (indices, from, highs) => {
      this.exports.refit(4 * firstNode, count, 4 * firstTriangle, indices, from, highs);
      return true;
    });
    return isDone ?? false;
  }

  private giveBack({ address, bytes }: Copy, change: Change): void {
    this.heap.give(address, bytes);
    this.onChange(change);
  }
}
