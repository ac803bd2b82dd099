import type { MeshData } from './mesh-data.js';

const partsOfMesh = /* @__PURE__ */ new WeakMap<MeshData, Uint32Array>();

/** One triangle from each connected part of the mesh. Triangles are connected through equal vertices. */
export function partSamples(mesh: MeshData): Uint32Array {
  let samples = partsOfMesh.get(mesh);
  if (!samples) partsOfMesh.set(mesh, (samples = findParts(mesh)));
  return samples;
}

function findParts({ triangles, solidCount }: MeshData): Uint32Array {
  const leaders = new Uint32Array(solidCount).map((_, triangle) => triangle);
  function leaderOf(triangle: number): number {
    while (leaders[triangle] !== triangle) triangle = leaders[triangle] = leaders[leaders[triangle]];
    return triangle;
  }

  // Open addressing, from a vertex's bits to the first corner seen there, plus one.
  const words = new Int32Array(triangles.buffer);
  const shift = Math.clz32(4 * solidCount + 1);
  const table = new Int32Array(2 ** (32 - shift));
  for (let corner = 0; corner < 3 * solidCount; corner++) {
    const at = 4 * corner;
    let hash = 0;
    // Shifting out the sign makes 0 and -0 alike.
    for (let i = at; i < at + 3; i++) hash = Math.imul(hash ^ (hash >>> 15) ^ (words[i] << 1), 0x9e3779b1);
    for (let bucket = hash >>> shift; ; bucket = (bucket + 1) & (table.length - 1)) {
      if (table[bucket] === 0) table[bucket] = corner + 1;
      const seen = 4 * (table[bucket] - 1);
      if (
        triangles[seen] !== triangles[at] ||
        triangles[seen + 1] !== triangles[at + 1] ||
        triangles[seen + 2] !== triangles[at + 2]
      )
        continue;
      leaders[leaderOf((corner / 3) | 0)] = leaderOf((seen / 12) | 0);
      break;
    }
  }
  return leaders.filter((leader, triangle) => leader === triangle);
}
