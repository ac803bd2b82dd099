import { buildMesh, serializeMesh } from 'octohit';
import { describe, expect, it } from 'vitest';
import { meshData } from '../../src/mesh/public-mesh.js';
import { TRIANGLE } from '../../src/tree/octree.js';

/** A rippled square of two triangles a cell. */
function terrain(cells: number): { positions: number[]; indices: number[] } {
  const positions: number[] = [];
  const indices: number[] = [];
  for (let y = 0; y <= cells; y++) {
    for (let x = 0; x <= cells; x++) {
      const at = y * (cells + 1) + x;
      positions.push(x, y, Math.sin(x / 7) * Math.cos(y / 5));
      if (x < cells && y < cells) indices.push(at, at + 1, at + cells + 1, at + 1, at + cells + 2, at + cells + 1);
    }
  }
  return { positions, indices };
}

const bytesOf = (geometry: Parameters<typeof buildMesh>[0]): Buffer => Buffer.from(serializeMesh(buildMesh(geometry)));

/** Enough for the cuts to come from samples and the Z-curve. */
const HUGE_CELLS = 260;

describe('buildMesh', () => {
  it('holds each triangle of a huge mesh once, whatever was built before', () => {
    const geometry = terrain(HUGE_CELLS);
    const first = bytesOf(geometry);
    const { numbers, solidCount } = meshData(buildMesh(terrain(HUGE_CELLS + 1)));
    expect([new Set(numbers).size, solidCount]).toEqual(Array(2).fill(2 * (HUGE_CELLS + 1) ** 2));
    expect(bytesOf(geometry).equals(first)).toBe(true);
  });

  it("keeps a huge mesh's one large triangle in the root, though a sample would pass it over", () => {
    const { positions, indices } = terrain(HUGE_CELLS);
    const large = 1001;
    indices.splice(3 * large, 0, 0, HUGE_CELLS, HUGE_CELLS * (HUGE_CELLS + 1));
    // The root's own triangles come first.
    expect(meshData(buildMesh({ positions, indices })).numbers[0]).toBe(large);
  });

  it('makes the same mesh of a small part of a large buffer', () => {
    const { positions, indices } = terrain(5);
    const roomy = positions.concat(Array<number>(3000).fill(NaN));
    expect(bytesOf({ positions: roomy, indices }).equals(bytesOf({ positions, indices }))).toBe(true);
  });

  it('tells the thinnest sliver from a line, whose normal is zero', () => {
    const line = [1, 1, 1, 2, 2, 2, 4, 4, 4];
    const sliver = [2 ** -100, 0, 0, 1, 1, 1, 2, 2, 2];
    const { numbers, solidCount, triangles } = meshData(buildMesh({ positions: [...line, ...sliver] }));
    expect([solidCount, ...numbers]).toEqual([1, 1, 0]);
    expect([...triangles.subarray(TRIANGLE.size)]).toEqual([1, 1, 1, 0, 2, 2, 2, 0, 4, 4, 4, 0]);
  });
});
