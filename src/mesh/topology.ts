// How a mesh's triangles hang together, with vertices at the same place taken as one.

import { countingTo } from '../base/arrays.js';
import { DisjointSets } from './disjoint-sets.js';
import type { MeshData } from './mesh-data.js';

/**
 * Here a triangle goes by its rank in the caller's order, so that nothing depends on the shape of the octree.
 * Side `3 * triangle + i` runs from the triangle's corner `i` to the next.
 */
export class Topology {
  /** For each triangle, its place in the mesh's arrays. */
  readonly places: Uint32Array;
  /** For each side, the vertex that it starts at: the first corner in the mesh's arrays that has that position. */
  readonly vertices: Uint32Array;
  /** The sides, grouped by the edge that they lie along. Triangles that repeat a vertex have none here. */
  private readonly sides: Uint32Array;
  /** Where each edge's sides start, and where the last one's end. */
  private readonly edgeStarts: Uint32Array;

  constructor(mesh: MeshData) {
    const { numbers } = mesh;
    const first = numbers.reduce((least, number) => Math.min(least, number), Infinity);
    this.places = new Uint32Array(numbers.length);
    numbers.forEach((number, place) => (this.places[number - first] = place));
    this.vertices = weld(mesh.triangles, this.places);

    const count = this.vertices.length;
    const lower = this.vertices.map((vertex, side) => Math.min(vertex, this.endOf(side)));
    const upper = this.vertices.map((vertex, side) => Math.max(vertex, this.endOf(side)));
    const hasLength = (side: number): boolean => lower[side] !== upper[side];
    const proper = indicesWhere(count, (side) => {
      const firstSide = side - (side % 3);
      return hasLength(firstSide) && hasLength(firstSide + 1) && hasLength(firstSide + 2);
    });
    const sides = (this.sides = sortedBy(sortedBy(proper, upper, count), lower, count));
    const startsEdge = (i: number): boolean =>
      i === 0 ||
      i === sides.length ||
      lower[sides[i]] !== lower[sides[i - 1]] ||
      upper[sides[i]] !== upper[sides[i - 1]];
    this.edgeStarts = indicesWhere(sides.length + 1, startsEdge);
  }

  get triangleCount(): number {
    return this.places.length;
  }

  get edgeCount(): number {
    return this.edgeStarts.length - 1;
  }

  /** How many triangles meet at the edge. */
  sideCount(edge: number): number {
    return this.edgeStarts[edge + 1] - this.edgeStarts[edge];
  }

  side(edge: number, i: number): number {
    return this.sides[this.edgeStarts[edge] + i];
  }

  triangleAt(edge: number, i: number): number {
    return (this.side(edge, i) / 3) | 0;
  }

  endOf(side: number): number {
    return this.vertices[side % 3 === 2 ? side - 2 : side + 1];
  }

  /** 1 if the edge's side `i` runs the way that its first does, else -1. */
  direction(edge: number, i: number): number {
    return this.vertices[this.side(edge, i)] === this.vertices[this.side(edge, 0)] ? 1 : -1;
  }

  get isClosed(): boolean {
    return this.edgeStarts.every((start) => start % 2 === 0);
  }

  /** The connected parts among the triangles that `counts` picks. Triangles are connected through vertices. */
  findParts(counts: (triangle: number) => boolean): DisjointSets {
    const parts = new DisjointSets(this.triangleCount);
    const firstUser = new Int32Array(this.vertices.length).fill(-1);
    this.vertices.forEach((vertex, side) => {
      const triangle = (side / 3) | 0;
      if (!counts(triangle)) return;
      if (firstUser[vertex] < 0) firstUser[vertex] = triangle;
      parts.join(triangle, firstUser[vertex]);
    });
    return parts;
  }
}

export function indicesWhere(count: number, isWanted: (index: number) => boolean): Uint32Array {
  const indices = new Uint32Array(count);
  let found = 0;
  for (let index = 0; index < count; index++) if (isWanted(index)) indices[found++] = index;
  return indices.subarray(0, found);
}

/** A stable counting sort, for keys below `range`. */
function sortedBy(items: Uint32Array, keys: Uint32Array, range: number): Uint32Array {
  const starts = new Uint32Array(range + 1);
  for (let i = 0; i < items.length; i++) starts[keys[items[i]] + 1]++;
  for (let key = 0; key < range; key++) starts[key + 1] += starts[key];
  const sorted = new Uint32Array(items.length);
  for (let i = 0; i < items.length; i++) sorted[starts[keys[items[i]]]++] = items[i];
  return sorted;
}

/** For each corner of each place, the first that has its position. */
export function weldCorners({ triangles, numbers }: MeshData): Uint32Array {
  return weld(triangles, countingTo(numbers.length));
}

/** A corner's position is at four times its number in `triangles`. */
function weld(triangles: Float32Array, places: Uint32Array): Uint32Array {
  const vertices = new Uint32Array(3 * places.length);
  // Open addressing, from a position's bits to the first corner seen there, plus one.
  const words = new Int32Array(triangles.buffer);
  const shift = Math.clz32(4 * places.length + 1);
  const table = new Int32Array(2 ** (32 - shift));
  const isSame = (a: number, b: number): boolean =>
    triangles[a] === triangles[b] && triangles[a + 1] === triangles[b + 1] && triangles[a + 2] === triangles[b + 2];
  for (let side = 0; side < vertices.length; side++) {
    const corner = 3 * places[(side / 3) | 0] + (side % 3);
    let hash = 0;
    for (let i = 4 * corner; i < 4 * corner + 3; i++) {
      // 0 and -0 are one place.
      hash = Math.imul(hash ^ (hash >>> 15) ^ (triangles[i] === 0 ? 0 : words[i]), 0x9e3779b1);
    }
    let bucket = Math.imul(hash ^ (hash >>> 15), 0x85ebca6b) >>> shift;
    while (table[bucket] !== 0 && !isSame(4 * (table[bucket] - 1), 4 * corner)) bucket = (bucket + 1) % table.length;
    vertices[side] = (table[bucket] ||= corner + 1) - 1;
  }
  return vertices;
}
