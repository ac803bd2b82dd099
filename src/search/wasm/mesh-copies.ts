import type { MeshData } from '../../mesh/mesh-data.js';
import { prismsOf, prismWordsOf } from '../../mesh/node-prisms.js';
import { TRIANGLE } from '../../tree/octree.js';
import { NO_ROOM, type Heap } from './heap.js';
import { COPY, GREATEST_SIZE, LEAST_SIZE, NO_COPY } from './layout.js';

interface Copy {
  readonly address: number;
  readonly bytes: number;
}

// What searches in JavaScript lose, in the triangles that could be copied in that time.
const LOSS_PER_SEARCH = 32;
const LOSS_PER_LEAF = 4;
/** A mesh of up to this many triangles is copied at once. */
const SMALL_MESH = 8192;

/** The meshes in the module's memory. */
export class MeshCopies {
  private readonly copies = new WeakMap<MeshData, Copy>();
  private readonly losses = new WeakMap<MeshData, number>();
  /** For the meshes of worlds that are dropped without being destroyed. */
  private readonly collected = new FinalizationRegistry<Copy>((copy) => this.giveBack(copy));

  constructor(
    private readonly heap: Heap,
    private readonly onChange: (hasFreed: boolean) => void,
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
    this.giveBack(copy);
  }

  private add(mesh: MeshData): number {
    const { heap } = this;
    const { nodes, triangles, solidCount } = mesh;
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
    heap.words.set(new Int32Array(triangles.buffer, triangles.byteOffset, triangleWords), firstTriangle);
    heap.words.set(mesh.numbers.subarray(0, solidCount), firstTriangle + triangleWords);
    if (prismWords > 0) heap.words.set(prismsOf(mesh), firstNode + nodes.words.length);
    const copy = { address, bytes };
    this.copies.set(mesh, copy);
    this.collected.register(mesh, copy, copy);
    this.onChange(false);
    return address;
  }

  private giveBack({ address, bytes }: Copy): void {
    this.heap.give(address, bytes);
    this.onChange(true);
  }
}
