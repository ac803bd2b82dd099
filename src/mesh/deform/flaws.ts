import { facingAxis } from '../../geometry/predicates.js';

/**
 * The square of the least sine, at a triangle's first corner, for which the refit kernel's normal is as good as a
 * stored one must be. See docs/error-bounds.md.
 */
const LEAST_SINE_SQUARED = 2 ** -20;
/** Clear of the subnormals, which a GPU may flush. */
const LEAST_SQUARE = 2 ** -120;

const corners = /* @__PURE__ */ new Float64Array(9);

export interface Flaws {
  /** The places of the triangles without area. */
  collapsed: number[];
  /** The triangles that are too thin for float32, by their places once those are left out. */
  slivers: number[];
}

/** Among the `suspects`, or else among all the triangles. */
export function findFlaws(indices: Uint32Array, vertices: Float32Array, suspects?: Int32Array): Flaws {
  const collapsed: number[] = [];
  const slivers: number[] = [];
  for (let i = 0, count = suspects?.length ?? indices.length / 3; i < count; i++) {
    const triangle = suspects ? suspects[i] : i;
    const at = 3 * triangle;
    const a = 3 * (indices[at] | 0),
      b = 3 * (indices[at + 1] | 0),
      c = 3 * (indices[at + 2] | 0);
    // Nearly all with a flaw repeat a corner, which spares the other tests.
    if (isSame(vertices, a, b) || isSame(vertices, b, c) || isSame(vertices, c, a)) {
      collapsed.push(triangle);
      continue;
    }
    const ux = vertices[b] - vertices[a],
      uy = vertices[b + 1] - vertices[a + 1],
      uz = vertices[b + 2] - vertices[a + 2];
    const vx = vertices[c] - vertices[a],
      vy = vertices[c + 1] - vertices[a + 1],
      vz = vertices[c + 2] - vertices[a + 2];
    const along = ux * vx + uy * vy + uz * vz;
    const uu = ux * ux + uy * uy + uz * uz - LEAST_SQUARE,
      vv = vx * vx + vy * vy + vz * vz - LEAST_SQUARE;
    if (uu > 0 && (1 - LEAST_SINE_SQUARED) * uu * vv > along * along) continue;
    gatherCorners(indices, vertices, triangle, corners, 0);
    if (facingAxis(corners, 0) < 0) collapsed.push(triangle);
    else slivers.push(triangle - collapsed.length);
  }
  return { collapsed, slivers };
}

function isSame(vertices: Float32Array, a: number, b: number): boolean {
  return vertices[a] === vertices[b] && vertices[a + 1] === vertices[b + 1] && vertices[a + 2] === vertices[b + 2];
}

export function gatherCorners(
  indices: Uint32Array,
  vertices: Float32Array,
  triangle: number,
  out: Float64Array,
  into: number,
): void {
  for (let at = 3 * triangle; at < 3 * triangle + 3; at++, into += 3) {
    const vertex = 3 * indices[at];
    out[into] = vertices[vertex];
    out[into + 1] = vertices[vertex + 1];
    out[into + 2] = vertices[vertex + 2];
  }
}
