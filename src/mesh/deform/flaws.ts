import { triangleNormal } from '../../geometry/normal.js';

/**
 * The square of the least sine, at a triangle's first corner, for which the refit kernel's normal is as good as a
 * stored one must be. See docs/error-bounds.md.
 */
const LEAST_SINE_SQUARED = 2 ** -20;
/** Clear of the subnormals, which a GPU may flush. */
const LEAST_SQUARE = 2 ** -120;

const corners = /* @__PURE__ */ new Float64Array(9);
const normal = /* @__PURE__ */ new Float64Array(3);

export interface Flaws {
  /** The places of the triangles without area. */
  collapsed: number[];
  /** The triangles that are too thin for float32, by their places once those are left out. */
  slivers: number[];
}

export function findFlaws(indices: Uint32Array, vertices: Float32Array): Flaws {
  const collapsed: number[] = [];
  const slivers: number[] = [];
  for (let at = 0; at < indices.length; at += 3) {
    const a = 3 * (indices[at] | 0),
      b = 3 * (indices[at + 1] | 0),
      c = 3 * (indices[at + 2] | 0);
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
    gatherCorners(indices, vertices, at / 3, corners, 0);
    if (triangleNormal(corners, 0, normal)) slivers.push(at / 3 - collapsed.length);
    else collapsed.push(at / 3);
  }
  return { collapsed, slivers };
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
