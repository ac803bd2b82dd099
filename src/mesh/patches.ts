import { DisjointSets } from './disjoint-sets.js';
import type { Topology } from './topology.js';

/** What one patch has at one crowded edge: how many sides, and their excess if the patch faces as its first triangle does. */
interface Share {
  readonly edge: number;
  sides: number;
  excess: number;
}

/**
 * A patch is a stretch of surface whose triangles are joined by edges that have just two. It goes by its first
 * triangle, and ends at free edges, which have one triangle, and crowded ones, which have more than two.
 */
export class Patches {
  readonly ofTriangle: Uint32Array;
  /** By patch. */
  readonly areas: Float64Array;
  private readonly topology: Topology;
  private readonly sets: DisjointSets;
  private readonly triangleAreas: Float64Array;
  private readonly shares = new Map<number, Share[]>();

  constructor(topology: Topology, triangles: Float32Array) {
    this.topology = topology;
    this.sets = new DisjointSets(topology.triangleCount);
    const crowded: number[] = [];
    for (let edge = 0; edge < topology.edgeCount; edge++) {
      if (topology.sideCount(edge) > 2) crowded.push(edge);
      if (topology.sideCount(edge) !== 2) continue;
      // Neighbours that agree run along their edge in opposite directions.
      this.sets.join(topology.triangleAt(edge, 0), topology.triangleAt(edge, 1), topology.direction(edge, 1) > 0);
    }
    this.ofTriangle = topology.places.map((_, triangle) => this.sets.leaderOf(triangle));
    this.areas = new Float64Array(topology.triangleCount);
    this.triangleAreas = this.areas.map((_, triangle) => areaOf(triangles, topology.vertices, 3 * triangle));
    this.triangleAreas.forEach((area, triangle) => (this.areas[this.ofTriangle[triangle]] += area));
    for (const edge of crowded) {
      for (let i = 0; i < topology.sideCount(edge); i++) {
        const shares = this.shares.get(this.at(edge, i)) ?? [];
        this.shares.set(this.at(edge, i), shares);
        if (shares.at(-1)?.edge !== edge) shares.push({ edge, sides: 0, excess: 0 });
        const share = shares[shares.length - 1];
        share.sides++;
        share.excess += topology.direction(edge, i) * this.turnOf(topology.triangleAt(edge, i));
      }
    }
  }

  at(edge: number, i: number): number {
    return this.ofTriangle[this.topology.triangleAt(edge, i)];
  }

  /** By patch, 1 if it has a free edge, or comes to have one as such patches are taken away. */
  findLoose(): Uint8Array {
    const { topology } = this;
    const isLoose = new Uint8Array(topology.triangleCount);
    const sidesLeft = new Int32Array(topology.edgeCount).map((_, edge) => topology.sideCount(edge));
    const waiting: number[] = [];
    const loosenIfFree = (edge: number): void => {
      for (let i = 0; sidesLeft[edge] === 1 && i < topology.sideCount(edge); i++) {
        if (!isLoose[this.at(edge, i)]) waiting.push(this.at(edge, i));
        isLoose[this.at(edge, i)] = 1;
      }
    };
    for (let edge = 0; edge < topology.edgeCount; edge++) loosenIfFree(edge);
    for (const patch of waiting) {
      for (const { edge, sides } of this.shares.get(patch) ?? []) {
        sidesLeft[edge] -= sides;
        loosenIfFree(edge);
      }
    }
    return isLoose;
  }

  /**
   * For each triangle, -1 if it must be turned to agree with its neighbours, else 1; or 0 in a patch that is left out.
   * Each patch goes with the greater part of its area.
   */
  findFacings(isLeftOut: Uint8Array): Int8Array {
    const { ofTriangle, sets, areas } = this;
    const opposedAreas = new Float64Array(areas.length);
    this.triangleAreas.forEach((area, triangle) => {
      if (sets.opposesLeader(triangle)) opposedAreas[ofTriangle[triangle]] += area;
    });
    const ofPatch = new Int8Array(areas.length).map((_, patch) =>
      isLeftOut[patch] ? 0 : 2 * opposedAreas[patch] > areas[patch] ? -1 : 1,
    );
    this.balanceCrowdedEdges(ofPatch);
    return ofPatch.map((_, triangle) => ofPatch[ofTriangle[triangle]] * this.turnOf(triangle));
  }

  private turnOf(triangle: number): number {
    return this.sets.opposesLeader(triangle) ? -1 : 1;
  }

  /** Turns whole patches, the smallest first, while that leaves fewer sides unmatched at their crowded edges. */
  private balanceCrowdedEdges(ofPatch: Int8Array): void {
    const excesses = new Int32Array(this.topology.edgeCount);
    const bySize = [...this.shares].sort(([a], [b]) => this.areas[a] - this.areas[b] || a - b);
    for (const [patch, shares] of bySize)
      for (const { edge, excess } of shares) excesses[edge] += ofPatch[patch] * excess;
    for (let hasImproved = true; hasImproved;) {
      hasImproved = false;
      for (const [patch, shares] of bySize) {
        const turned = ({ edge, excess }: Share): number => excesses[edge] - 2 * ofPatch[patch] * excess;
        const gain = shares.reduce((sum, share) => sum + Math.abs(excesses[share.edge]) - Math.abs(turned(share)), 0);
        if (gain <= 0) continue;
        for (const share of shares) excesses[share.edge] = turned(share);
        ofPatch[patch] *= -1;
        hasImproved = true;
      }
    }
  }
}

/** How many more of the edge's sides run the way of its first than the other way. 0 all over a sound solid. */
export function excessAlong(topology: Topology, edge: number, facingOf: (triangle: number) => number): number {
  let excess = 0;
  for (let i = 0; i < topology.sideCount(edge); i++) {
    excess += topology.direction(edge, i) * facingOf(topology.triangleAt(edge, i));
  }
  return excess;
}

function areaOf(triangles: Float32Array, vertices: Uint32Array, side: number): number {
  const a = 4 * vertices[side],
    b = 4 * vertices[side + 1],
    c = 4 * vertices[side + 2];
  let squared = 0;
  for (let i = 0, j = 1; i < 3; i++, j = (i + 1) % 3) {
    squared +=
      ((triangles[b + i] - triangles[a + i]) * (triangles[c + j] - triangles[a + j]) -
        (triangles[b + j] - triangles[a + j]) * (triangles[c + i] - triangles[a + i])) **
      2;
  }
  return Math.sqrt(squared) / 2;
}
