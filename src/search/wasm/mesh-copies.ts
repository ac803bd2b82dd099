import { DeformedMesh } from '../../mesh/deform/deformed-mesh.js';
import type { MeshData } from '../../mesh/mesh-data.js';
import { prismsOf, prismWordsOf } from '../../mesh/node-prisms.js';
import { NODE, type Nodes } from '../../tree/node-layout.js';
import { TRIANGLE } from '../../tree/octree.js';
import { NO_ROOM, type Heap } from './heap.js';
import { COPY, NO_COPY, suitsFloat32, WIDE_NODE } from './layout.js';
import type { Exports } from './module.js';
import type { SharedArrays } from './shared-arrays.js';

/** A copy that is 'outdated' is freed too, but another like it will follow. */
export type Change = 'added' | 'freed' | 'outdated';

interface Copy {
  readonly address: number;
  readonly bytes: number;
  readonly held: readonly ArrayBufferView[];
  /** How many nodes it has, if some may be unfitted. Else 0. */
  looseNodes: number;
}

// What searches in JavaScript lose, in the triangles that could be copied in that time.
const LOSS_PER_SEARCH = 32;
const LOSS_PER_LEAF = 4;
/** A mesh of up to this many triangles is copied at once. */
const SMALL_MESH = 8192;
/** Wide nodes are nearly three times as large, and at half as many again they lose in the cache what they gain. */
const MOST_WIDE_NODES = 2 ** 14;
/** A mesh that fewer segments walk is not worth widening, and never touches the room. */
const SEGMENTS_PER_WIDE_NODE = 2;

/** The meshes in the module's memory. */
export class MeshCopies {
  private readonly copies = new WeakMap<MeshData, Copy>();
  private readonly losses = new WeakMap<MeshData, number>();
  /** For the meshes of worlds that are dropped without being destroyed. */
  private readonly collected = new FinalizationRegistry<Copy>((copy) => this.giveBack(copy, 'freed'));

  constructor(
    private readonly heap: Heap,
    private readonly sharedArrays: SharedArrays,
    private readonly exports: Exports,
    private readonly onChange: (change: Change) => void,
  ) {}

  /** With every node fitted. NO_COPY if there is no room, or if the mesh is too large or too small for float32. */
  addressOf(mesh: MeshData): number {
    const copy = this.copies.get(mesh) ?? this.add(mesh);
    if (!copy) return NO_COPY;
    if (copy.looseNodes > 0) this.exports.fitAllNodes(copy.address, copy.looseNodes);
    copy.looseNodes = 0;
    return copy.address;
  }

  /**
   * For the walk of one cast or point. A large mesh gets its copy only once those have lost as much time as it takes, so a few
   * never wait for it. `leaves` is how many the last search went through in JavaScript.
   */
  addressForOne(mesh: MeshData, leaves: number): number {
    const copy = this.copies.get(mesh);
    if (copy) return copy.address;
    // Fitting it in JavaScript would take longer.
    if (mesh instanceof DeformedMesh) return this.add(mesh)?.address ?? NO_COPY;
    const loss = (this.losses.get(mesh) ?? SMALL_MESH) + LOSS_PER_SEARCH + LOSS_PER_LEAF * leaves;
    const isDue = loss > mesh.solidCount;
    this.losses.set(mesh, isDue ? 0 : loss);
    return isDue ? (this.add(mesh)?.address ?? NO_COPY) : NO_COPY;
  }

  free(mesh: MeshData, change: Exclude<Change, 'added'>): void {
    this.losses.delete(mesh);
    if (change === 'outdated') this.sharedArrays.endFrame();
    else if (this.sharedArrays.freeIdle()) this.onChange(change);
    const copy = this.copies.get(mesh);
    if (!copy) return;
    this.copies.delete(mesh);
    this.collected.unregister(copy);
    this.giveBack(copy, change);
  }

  private add(mesh: MeshData): Copy | undefined {
    if (!suitsFloat32(mesh)) return undefined;
    const copy = mesh instanceof DeformedMesh ? this.writeDeformed(mesh) : this.writeRigid(mesh);
    if (!copy) return undefined;
    this.copies.set(mesh, copy);
    this.collected.register(mesh, copy, copy);
    this.onChange('added');
    return copy;
  }

  private writeRigid(mesh: MeshData): Copy | undefined {
    const { heap } = this;
    const { nodes, solidCount } = mesh;
    const prismBytes = 4 * prismWordsOf(mesh);
    const triangles = mesh.triangles.subarray(0, solidCount * TRIANGLE.size);
    const toTriangles = 8 * COPY.size + nodes.words.byteLength + prismBytes;
    const toWide = toTriangles + triangles.byteLength + 16 * Math.ceil(solidCount / 4);
    const nodeCount = nodes.words.length / NODE.size;
    const wideCount = prismBytes === 0 && nodeCount <= MOST_WIDE_NODES ? nodeCount : 0;
    const bytes = toWide + 4 * WIDE_NODE.size * wideCount;
    const address = heap.take(bytes);
    if (address === NO_ROOM) return undefined;
    const numbersAt = address + toTriangles + triangles.byteLength;
    this.writeStart(mesh, nodes, address, address + toTriangles, numbersAt, prismBytes);
    if (prismBytes > 0) heap.write(prismsOf(mesh), address + toTriangles - prismBytes);
    heap.write(triangles, address + toTriangles);
    heap.write(mesh.numbers.subarray(0, solidCount), numbersAt);
    if (wideCount > 0) heap.doubles[address / 8 + COPY.wideRoot] = address + toWide;
    heap.doubles[address / 8 + COPY.segmentsToWiden] = SEGMENTS_PER_WIDE_NODE * wideCount;
    return { address, bytes, held: [], looseNodes: 0 };
  }

  /** Its triangles are written as their nodes are fitted. */
  private writeDeformed(mesh: DeformedMesh): Copy | undefined {
    const { heap, sharedArrays } = this;
    const { scaffold, vertices } = mesh.form;
    const held = [scaffold.indices, scaffold.numbers];
    const heldAt = sharedArrays.hold(held);
    if (!heldAt) return undefined;
    const toTriangles = 8 * COPY.size + scaffold.nodes.words.byteLength;
    const toVertices = toTriangles + 4 * TRIANGLE.size * scaffold.solidCount;
    // The last vertex is read as four floats.
    const bytes = toVertices + vertices.byteLength + 4;
    const address = heap.take(bytes);
    if (address === NO_ROOM) return void sharedArrays.release(held);
    this.writeStart(mesh, scaffold.nodes, address, address + toTriangles, heldAt[1], 0);
    heap.doubles[address / 8 + COPY.indices] = heldAt[0];
    heap.doubles[address / 8 + COPY.vertices] = address + toVertices;
    heap.write(vertices, address + toVertices);
    const looseNodes = scaffold.nodes.words.length / NODE.size;
    this.exports.boundNodes(address, looseNodes);
    return { address, bytes, held, looseNodes };
  }

  /** A copy's head and its nodes. */
  private writeStart(
    mesh: MeshData,
    nodes: Nodes,
    address: number,
    trianglesAt: number,
    numbersAt: number,
    toPrisms: number,
  ): void {
    const { doubles } = this.heap;
    const head = address / 8;
    startHead(mesh, trianglesAt, doubles, head);
    doubles[head + COPY.numbers] = numbersAt;
    doubles[head + COPY.toPrisms] = toPrisms;
    this.heap.write(nodes.words, address + 8 * COPY.size);
  }

  private giveBack({ address, bytes, held }: Copy, change: Change): void {
    this.heap.give(address, bytes);
    this.sharedArrays.release(held);
    if (change === 'freed') this.sharedArrays.freeIdle();
    this.onChange(change);
  }
}

/** Writes what every kind of copy has in its head, and clears the rest. */
export function startHead(mesh: MeshData, trianglesAt: number, doubles: Float64Array, head: number): void {
  doubles.fill(0, head, head + COPY.size);
  doubles.set(mesh.offset, head + COPY.offset);
  doubles[head + COPY.reach] = mesh.reach;
  doubles[head + COPY.arm] = mesh.arm;
  doubles[head + COPY.triangles] = trianglesAt;
}
