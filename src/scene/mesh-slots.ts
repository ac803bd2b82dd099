import { DeformedMesh } from '../mesh/deform/deformed-mesh.js';
import type { MeshData } from '../mesh/mesh-data.js';
import { prismWordsOf } from '../mesh/node-prisms.js';
import type { Versions } from './versions.js';

interface Entry {
  readonly mesh: MeshData;
  readonly slot: number;
  uses: number;
  /** The versions in which its first body came and its last went. */
  readonly born: number;
  died: number;
}

/** Sums over the meshes in use, so that a backend can tell at once whether one more fits. */
export interface MeshTotals {
  meshes: number;
  deformed: number;
  triangles: number;
  nodeWords: number;
  prismWords: number;
}

export function addToTotals(totals: MeshTotals, mesh: MeshData, sign: 1 | -1): void {
  totals.meshes += sign;
  if (mesh instanceof DeformedMesh) {
    // At most, and with a scaffold of its own. Asking the mesh itself would have it skinned.
    const { solidCount, nodes, indices } = mesh.basis.whole;
    totals.deformed += sign;
    totals.triangles += sign * solidCount;
    totals.nodeWords += sign * Math.max(2 * nodes.words.length + indices.length, 3 * mesh.deformable.vertexCount);
    return;
  }
  totals.triangles += sign * mesh.solidCount;
  totals.nodeWords += sign * mesh.nodes.words.length;
  totals.prismWords += sign * prismWordsOf(mesh);
}

/** Numbers the meshes that bodies use. A mesh keeps its slot for as long as any version shows a body of it. */
export class MeshSlots {
  readonly bySlot: (MeshData | undefined)[] = [];
  readonly totals: MeshTotals = { meshes: 0, deformed: 0, triangles: 0, nodeWords: 0, prismWords: 0 };
  /** These hear of each mesh that no version shows any more. */
  readonly releaseListeners = new Set<(mesh: MeshData) => void>();
  private readonly entries = new Map<MeshData, Entry>();
  private readonly freeSlots: number[] = [];
  private readonly retired = new Set<Entry>();

  constructor(private readonly versions: Versions) {}

  /** Whether any version shows it. */
  holds(mesh: MeshData): boolean {
    return this.entries.has(mesh);
  }

  /** How many bodies have it now. */
  usesOf(mesh: MeshData): number {
    return this.entries.get(mesh)?.uses ?? 0;
  }

  /** Counts one more body of the mesh, and returns its slot. */
  acquire(mesh: MeshData): number {
    let entry = this.entries.get(mesh);
    if (!entry) {
      entry = { mesh, slot: this.freeSlots.pop() ?? this.bySlot.length, uses: 0, born: this.versions.open, died: 0 };
      this.entries.set(mesh, entry);
      this.bySlot[entry.slot] = mesh;
    }
    if (entry.uses++ > 0) return entry.slot;
    this.retired.delete(entry);
    addToTotals(this.totals, mesh, 1);
    return entry.slot;
  }

  drop(mesh: MeshData): void {
    const entry = this.entries.get(mesh);
    if (!entry || --entry.uses > 0) return;
    addToTotals(this.totals, mesh, -1);
    entry.died = this.versions.open;
    if (!this.release(entry)) this.retired.add(entry);
  }

  reclaim(): void {
    for (const entry of this.retired) if (this.release(entry)) this.retired.delete(entry);
  }

  private release({ mesh, slot, born, died }: Entry): boolean {
    if (this.versions.stillShow(born, died)) return false;
    this.entries.delete(mesh);
    this.bySlot[slot] = undefined;
    this.freeSlots.push(slot);
    for (const listener of this.releaseListeners) listener(mesh);
    return true;
  }
}
