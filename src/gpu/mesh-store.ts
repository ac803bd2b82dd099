import { enclosureOf } from '../mesh/enclosure.js';
import type { MeshData } from '../mesh/mesh-data.js';
import { ROW_BYTES } from './layout.js';
import { SizedBuffer, type Traffic } from './buffers.js';

/** Where a mesh is, in rows: its nodes, its notes (after its box) and its triangles. */
export interface MeshPlace {
  firstNode: number;
  notes: number;
  firstTriangle: number;
  hasFacings?: true;
}

const BOX_ROWS = 2;

/** In the octree buffer: nodes, box, offset and the triangles' numbers. */
export function octreeRows(mesh: MeshData): number {
  return mesh.nodes.words.length / 4 + BOX_ROWS + 1 + Math.ceil(mesh.solidCount / 4);
}

export function triangleRows(mesh: MeshData): number {
  return 3 * mesh.solidCount;
}

/** The free stretches of a buffer, in rows, in order. */
class Gaps {
  private gaps: { from: number; to: number }[];

  constructor(rows: number) {
    this.gaps = [{ from: 0, to: rows }];
  }

  take(rows: number): number | undefined {
    const gap = this.gaps.find(({ from, to }) => to - from >= rows);
    return gap && (gap.from += rows) - rows;
  }

  give(from: number, rows: number): void {
    if (rows === 0) return;
    const apart = this.gaps.filter((gap) => gap.to !== from && gap.from !== from + rows && gap.from < gap.to);
    const merged = { from, to: from + rows };
    for (const gap of this.gaps) {
      if (gap.to === from) merged.from = Math.min(merged.from, gap.from);
      if (gap.from === from + rows) merged.to = Math.max(merged.to, gap.to);
    }
    this.gaps = [...apart, merged].sort((a, b) => a.from - b.from);
  }
}

/** The GPU's copies of the meshes in use, packed into two buffers. */
export class MeshStore {
  readonly octrees: SizedBuffer;
  readonly triangles: SizedBuffer;
  readonly places = new Map<MeshData, MeshPlace>();
  /** Levels of the deepest octree. */
  depth = 0;
  private octreeGaps = new Gaps(0);
  private triangleGaps = new Gaps(0);

  constructor(device: GPUDevice, traffic: Traffic) {
    this.octrees = new SizedBuffer(device, 'octrees', traffic);
    this.triangles = new SizedBuffer(device, 'triangles', traffic);
  }

  /** Makes the store hold just these meshes. Returns whether some that it held have moved. */
  hold(wanted: ReadonlyMap<MeshData, unknown>): boolean {
    for (const [mesh, place] of this.places) {
      if (wanted.has(mesh)) continue;
      this.octreeGaps.give(place.firstNode, octreeRows(mesh));
      this.triangleGaps.give(place.firstTriangle, triangleRows(mesh));
      this.places.delete(mesh);
    }
    const meshes = [...wanted.keys()];
    const bytes = (rowsOf: (mesh: MeshData) => number): number =>
      ROW_BYTES * meshes.reduce((sum, mesh) => sum + rowsOf(mesh), 0);
    const [octreeBytes, triangleBytes] = [bytes(octreeRows), bytes(triangleRows)];
    this.depth = meshes.reduce((deepest, mesh) => Math.max(deepest, mesh.depth), 0);
    if (!this.triangles.isRoomy(triangleBytes) && meshes.every((mesh) => this.places.has(mesh) || this.add(mesh)))
      return false;

    this.octrees.replace(octreeBytes);
    this.triangles.replace(triangleBytes);
    this.octreeGaps = new Gaps(this.octrees.size / ROW_BYTES);
    this.triangleGaps = new Gaps(this.triangles.size / ROW_BYTES);
    this.places.clear();
    for (const mesh of meshes) this.add(mesh);
    return true;
  }

  /** Adds what inside tests need: a facing above each triangle's number, and after the offset whether it has holes. */
  addFacings(): void {
    for (const [mesh, place] of this.places) {
      if (place.hasFacings) continue;
      place.hasFacings = true;
      const { facings, rim } = enclosureOf(mesh);
      const words = new Uint32Array(1 + mesh.solidCount);
      words[0] = rim.length;
      for (let i = 0; i < mesh.solidCount; i++) words[1 + i] = mesh.numbers[i] | (facings[i] << 30);
      this.octrees.write(ROW_BYTES * (place.notes + 1) - 4, words);
    }
  }

  private add(mesh: MeshData): boolean {
    const firstNode = this.octreeGaps.take(octreeRows(mesh));
    const firstTriangle = this.triangleGaps.take(triangleRows(mesh));
    if (firstNode === undefined || firstTriangle === undefined) return false;
    const { box, offset } = mesh;
    const notes = firstNode + mesh.nodes.words.length / 4 + BOX_ROWS;
    this.places.set(mesh, { firstNode, notes, firstTriangle });
    this.octrees.write(ROW_BYTES * firstNode, mesh.nodes.words);
    this.octrees.write(
      ROW_BYTES * (notes - BOX_ROWS),
      new Float32Array([...box.subarray(0, 3), 0, ...box.subarray(3), 0, ...offset, 0]),
    );
    this.octrees.write(ROW_BYTES * (notes + 1), mesh.numbers.subarray(0, mesh.solidCount));
    this.triangles.write(ROW_BYTES * firstTriangle, mesh.triangles.subarray(0, 4 * triangleRows(mesh)));
    return true;
  }
}
