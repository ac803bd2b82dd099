/** An affine map and what the queries derive from it. Its 3x3 matrices are row-major. */
export type Pose = Float64Array;

export const LINEAR = 0;
export const TRANSLATION = 9;
export const INVERSE = 12;
/** No own-space length grows by more than this in the world. */
export const STRETCH = 21;
/** How far one world unit can reach along each own axis. */
export const SPAN = 22;
/** Weights that turn gaps along the own axes into a lower bound on the world distance. */
export const GAP_WEIGHT = 25;
/** Relative error of carrying a point into own space and back. */
export const LOOSENESS = 28;
export const POSE_SIZE = 29;

export function determinant(m: Float64Array): number {
  return m[0] * (m[4] * m[8] - m[5] * m[7]) + m[1] * (m[5] * m[6] - m[3] * m[8]) + m[2] * (m[3] * m[7] - m[4] * m[6]);
}

/** Inverts the 3x3 matrix at the start of `m` into the place from INVERSE. */
export function invert(m: Pose): void {
  const det = determinant(m);
  m[INVERSE] = (m[4] * m[8] - m[5] * m[7]) / det;
  m[INVERSE + 1] = (m[2] * m[7] - m[1] * m[8]) / det;
  m[INVERSE + 2] = (m[1] * m[5] - m[2] * m[4]) / det;
  m[INVERSE + 3] = (m[5] * m[6] - m[3] * m[8]) / det;
  m[INVERSE + 4] = (m[0] * m[8] - m[2] * m[6]) / det;
  m[INVERSE + 5] = (m[2] * m[3] - m[0] * m[5]) / det;
  m[INVERSE + 6] = (m[3] * m[7] - m[4] * m[6]) / det;
  m[INVERSE + 7] = (m[1] * m[6] - m[0] * m[7]) / det;
  m[INVERSE + 8] = (m[0] * m[4] - m[1] * m[3]) / det;
}

/** Fills in all that follows from the pose's first twelve numbers, which are its map. */
export function derive(m: Pose): void {
  invert(m);
  // Gershgorin's circles bound the singular values, and exactly so for a rotated scale.
  const xx = m[0] * m[0] + m[3] * m[3] + m[6] * m[6];
  const yy = m[1] * m[1] + m[4] * m[4] + m[7] * m[7];
  const zz = m[2] * m[2] + m[5] * m[5] + m[8] * m[8];
  const xy = Math.abs(m[0] * m[1] + m[3] * m[4] + m[6] * m[7]);
  const yz = Math.abs(m[1] * m[2] + m[4] * m[5] + m[7] * m[8]);
  const zx = Math.abs(m[2] * m[0] + m[5] * m[3] + m[8] * m[6]);
  m[STRETCH] = Math.sqrt(Math.max(xx + xy + zx, yy + xy + yz, zz + yz + zx));

  let residual = 0;
  for (let row = 0; row < 3; row++) {
    const at = INVERSE + 3 * row;
    m[SPAN + row] = Math.sqrt(m[at] * m[at] + m[at + 1] * m[at + 1] + m[at + 2] * m[at + 2]);
    for (let column = 0; column < 3; column++) {
      const x = m[3 * row] * m[INVERSE + column],
        y = m[3 * row + 1] * m[INVERSE + 3 + column],
        z = m[3 * row + 2] * m[INVERSE + 6 + column];
      residual +=
        Math.abs(x + y + z - +(row === column)) + 8 * Number.EPSILON * (Math.abs(x) + Math.abs(y) + Math.abs(z));
    }
  }
  m[LOOSENESS] = residual;

  const upright = 1 - xy / Math.sqrt(xx * yy) - yz / Math.sqrt(yy * zz) - zx / Math.sqrt(zz * xx);
  const safety = 1 - 4 * residual;
  for (let axis = 0; axis < 3; axis++) {
    const squared = axis === 0 ? xx : axis === 1 ? yy : zz;
    m[GAP_WEIGHT + axis] =
      safety * (upright > 1 / 3 ? Math.sqrt(squared * upright) : Math.sqrt(1 / 3) / m[SPAN + axis]);
  }
}

/** Multiplies the vector at `p[from]` by the 3x3 matrix at `m[at]`. */
export function multiply(m: Float64Array, at: number, p: Float64Array, from: number, to: number): void {
  const x = p[from],
    y = p[from + 1],
    z = p[from + 2];
  p[to] = m[at] * x + m[at + 1] * y + m[at + 2] * z;
  p[to + 1] = m[at + 3] * x + m[at + 4] * y + m[at + 5] * z;
  p[to + 2] = m[at + 6] * x + m[at + 7] * y + m[at + 8] * z;
}

/** Carries a world point into own space. Exact answers are those for the point that this gives. */
export function toOwn(pose: Pose, p: Float64Array, from: number, to: number): void {
  const x = p[from] - pose[TRANSLATION],
    y = p[from + 1] - pose[TRANSLATION + 1],
    z = p[from + 2] - pose[TRANSLATION + 2];
  p[to] = pose[INVERSE] * x + pose[INVERSE + 1] * y + pose[INVERSE + 2] * z;
  p[to + 1] = pose[INVERSE + 3] * x + pose[INVERSE + 4] * y + pose[INVERSE + 5] * z;
  p[to + 2] = pose[INVERSE + 6] * x + pose[INVERSE + 7] * y + pose[INVERSE + 8] * z;
}

export function toWorld(pose: Pose, p: Float64Array, from: number, to: number): void {
  multiply(pose, LINEAR, p, from, to);
  for (let axis = 0; axis < 3; axis++) p[to + axis] += pose[TRANSLATION + axis];
}

/** Turns an own-space normal into a unit world normal on the same side of the surface. */
export function normalToWorld(pose: Pose, normal: Float64Array): void {
  const x = normal[0],
    y = normal[1],
    z = normal[2];
  for (let i = 0; i < 3; i++) normal[i] = pose[INVERSE + i] * x + pose[INVERSE + 3 + i] * y + pose[INVERSE + 6 + i] * z;
  const length = Math.sqrt(normal[0] * normal[0] + normal[1] * normal[1] + normal[2] * normal[2]);
  for (let i = 0; i < 3; i++) normal[i] /= length;
}

export function hasSameLinearPart(a: Pose, b: Pose): boolean {
  for (let i = LINEAR; i < TRANSLATION; i++) if (a[i] !== b[i]) return false;
  return true;
}

/** Writes the map from the own space of `from` to that of `to`, as twelve numbers in a pose's layout. */
export function relativeMap(from: Pose, to: Pose, out: Float64Array): void {
  // Bodies that are turned alike stay exactly parallel.
  const isShift = hasSameLinearPart(from, to);
  for (let row = 0; row < 3; row++) {
    const at = INVERSE + 3 * row;
    for (let column = 0; column < 3; column++) {
      out[3 * row + column] = isShift
        ? +(row === column)
        : to[at] * from[column] + to[at + 1] * from[3 + column] + to[at + 2] * from[6 + column];
    }
    out[TRANSLATION + row] = from[TRANSLATION + row];
  }
  toOwn(to, out, TRANSLATION, TRANSLATION);
}
