/** With a squared sine below this, a corner's cross product is noise, and the edges are as near as the face. */
export const SLIVER = 1e-16;

/** The nearest points of two shapes, as the last search left them. Points and triangles are offsets into `p`. */
export class Nearest {
  readonly onFirst = new Float64Array(3);
  readonly onSecond = new Float64Array(3);
  squaredDistance = Infinity;
  /** Unit, from the first shape to the second, once `findDirection` has found it. */
  readonly direction = new Float64Array(3);

  /** False if the shapes are not apart. */
  findDirection(): boolean {
    const { onFirst, onSecond, direction } = this;
    const x = onSecond[0] - onFirst[0],
      y = onSecond[1] - onFirst[1],
      z = onSecond[2] - onFirst[2];
    const length = Math.sqrt(x * x + y * y + z * z);
    direction[0] = x / length;
    direction[1] = y / length;
    direction[2] = z / length;
    return length > 0;
  }

  findToPoint(p: Float64Array, triangle: number, point: number): void {
    this.squaredDistance = Infinity;
    const outside = this.tryFace(p, triangle, point, this.onFirst, this.onSecond);
    if (outside & 1) this.tryEdgePoint(p, triangle, triangle + 3, point);
    if (outside & 2) this.tryEdgePoint(p, triangle + 3, triangle + 6, point);
    if (outside & 4) this.tryEdgePoint(p, triangle + 6, triangle, point);
  }

  /** For a segment that doesn't cross the triangle. Its ends are at `segment`, one after the other. */
  findToSegment(p: Float64Array, triangle: number, segment: number): void {
    this.squaredDistance = Infinity;
    // The nearest point of an edge counts only if some of the segment is beyond that edge.
    const outside =
      this.tryFace(p, triangle, segment, this.onFirst, this.onSecond) |
      this.tryFace(p, triangle, segment + 3, this.onFirst, this.onSecond);
    if (outside & 1) this.tryEdges(p, triangle, triangle + 3, segment, segment + 3);
    if (outside & 2) this.tryEdges(p, triangle + 3, triangle + 6, segment, segment + 3);
    if (outside & 4) this.tryEdges(p, triangle + 6, triangle, segment, segment + 3);
  }

  /** For triangles that don't cross: then a corner or an edge of each is nearest. */
  findBetween(p: Float64Array, first: number, second: number): void {
    this.squaredDistance = Infinity;
    for (let i = 0; i < 9; i += 3) {
      this.tryFace(p, first, second + i, this.onFirst, this.onSecond);
      this.tryFace(p, second, first + i, this.onSecond, this.onFirst);
      const next = first + ((i + 3) % 9);
      for (let j = 0; j < 9; j += 3) this.tryEdges(p, first + i, next, second + j, second + ((j + 3) % 9));
    }
  }

  /** Tries the point's foot on the face. Returns a bit for each edge that the foot lies beyond. */
  private tryFace(p: Float64Array, t: number, point: number, onFace: Float64Array, onPoint: Float64Array): number {
    const ux = p[t + 3] - p[t],
      uy = p[t + 4] - p[t + 1],
      uz = p[t + 5] - p[t + 2];
    const vx = p[t + 6] - p[t],
      vy = p[t + 7] - p[t + 1],
      vz = p[t + 8] - p[t + 2];
    const wx = p[point] - p[t],
      wy = p[point + 1] - p[t + 1],
      wz = p[point + 2] - p[t + 2];
    const nx = uy * vz - uz * vy,
      ny = uz * vx - ux * vz,
      nz = ux * vy - uy * vx;
    const area = nx * nx + ny * ny + nz * nz;
    if (area <= SLIVER * (ux * ux + uy * uy + uz * uz) * (vx * vx + vy * vy + vz * vz)) return 7;
    const towardC = nx * (uy * wz - uz * wy) + ny * (uz * wx - ux * wz) + nz * (ux * wy - uy * wx);
    const towardB = nx * (wy * vz - wz * vy) + ny * (wz * vx - wx * vz) + nz * (wx * vy - wy * vx);
    const outside = +(towardC < 0) | (+(towardB + towardC > area) << 1) | (+(towardB < 0) << 2);
    if (outside !== 0) return outside;
    const height = (nx * wx + ny * wy + nz * wz) / area;
    if (height * height * area < this.squaredDistance) {
      this.squaredDistance = height * height * area;
      onFace[0] = p[point] - height * nx;
      onFace[1] = p[point + 1] - height * ny;
      onFace[2] = p[point + 2] - height * nz;
      for (let i = 0; i < 3; i++) onPoint[i] = p[point + i];
    }
    return 0;
  }

  private tryEdgePoint(p: Float64Array, a: number, b: number, point: number): void {
    const ux = p[b] - p[a],
      uy = p[b + 1] - p[a + 1],
      uz = p[b + 2] - p[a + 2];
    const along = ux * (p[point] - p[a]) + uy * (p[point + 1] - p[a + 1]) + uz * (p[point + 2] - p[a + 2]);
    const s = clampedRatio(along, ux * ux + uy * uy + uz * uz);
    // The far corner is taken as it is, so that the triangles round a vertex tie exactly.
    const from = s === 1 ? b : a;
    const step = s === 1 ? 0 : s;
    const x = p[from] + step * ux,
      y = p[from + 1] + step * uy,
      z = p[from + 2] + step * uz;
    this.keep(x, y, z, p[point], p[point + 1], p[point + 2]);
  }

  private tryEdges(p: Float64Array, a: number, b: number, c: number, d: number): void {
    const ux = p[b] - p[a],
      uy = p[b + 1] - p[a + 1],
      uz = p[b + 2] - p[a + 2];
    const vx = p[d] - p[c],
      vy = p[d + 1] - p[c + 1],
      vz = p[d + 2] - p[c + 2];
    const wx = p[c] - p[a],
      wy = p[c + 1] - p[a + 1],
      wz = p[c + 2] - p[a + 2];
    const nx = uy * vz - uz * vy,
      ny = uz * vx - ux * vz,
      nz = ux * vy - uy * vx;
    const uv = ux * vx + uy * vy + uz * vz;
    // Cross products, since the usual differences of dot products cancel for nearly parallel edges.
    const onLine = nx * (wy * vz - wz * vy) + ny * (wz * vx - wx * vz) + nz * (wx * vy - wy * vx);
    const guess = clampedRatio(onLine, nx * nx + ny * ny + nz * nz);
    const t = clampedRatio(guess * uv - (vx * wx + vy * wy + vz * wz), vx * vx + vy * vy + vz * vz);
    const s = clampedRatio(t * uv + (ux * wx + uy * wy + uz * wz), ux * ux + uy * uy + uz * uz);
    this.keep(p[a] + s * ux, p[a + 1] + s * uy, p[a + 2] + s * uz, p[c] + t * vx, p[c + 1] + t * vy, p[c + 2] + t * vz);
  }

  private keep(ax: number, ay: number, az: number, bx: number, by: number, bz: number): void {
    const squared = (bx - ax) * (bx - ax) + (by - ay) * (by - ay) + (bz - az) * (bz - az);
    if (squared >= this.squaredDistance) return;
    this.onFirst[0] = ax;
    this.onFirst[1] = ay;
    this.onFirst[2] = az;
    this.onSecond[0] = bx;
    this.onSecond[1] = by;
    this.onSecond[2] = bz;
    this.squaredDistance = squared;
  }
}

/**
 * For two triangles that lie square to one axis: a squared distance that `findBetween` can't go below, to the last bit.
 * For others, 0. Parallel faces tie by the million, and only the rounding of a face's height sets one pair apart.
 */
export function leastSquaredIfLevel(p: Float64Array, first: number, second: number): number {
  for (let axis = 0; axis < 3; axis++) {
    if (!isLevel(p, first + axis) || !isLevel(p, second + axis)) continue;
    const gap = p[second + axis] - p[first + axis];
    return Math.min(gap * gap, squaredHeight(p, first, axis, gap), squaredHeight(p, second, axis, gap));
  }
  return 0;
}

function isLevel(p: Float64Array, at: number): boolean {
  return p[at] === p[at + 3] && p[at] === p[at + 6];
}

/** What `tryFace` makes of a gap over a level triangle: its operations, less those on zeros. */
function squaredHeight(p: Float64Array, t: number, axis: number, gap: number): number {
  const i = t + ((axis + 1) % 3),
    j = t + ((axis + 2) % 3);
  const normal = (p[i + 3] - p[i]) * (p[j + 6] - p[j]) - (p[j + 3] - p[j]) * (p[i + 6] - p[i]);
  const area = normal * normal;
  const height = (normal * gap) / area;
  return area > 0 ? height * height * area : 0;
}

function clampedRatio(part: number, whole: number): number {
  return part <= 0 ? 0 : part >= whole ? 1 : part / whole;
}
