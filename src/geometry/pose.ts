/** An affine map and what the queries derive from it. Its 3x3 matrices are row-major. */
export type Pose = Float64Array;

export const LINEAR = 0;
export const TRANSLATION = 9;
/** Those two are its map. */
export const MAP_SIZE = 12;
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

/** Writes the map of the column-major 4x4 matrix at `values[from]`. It is flat, since every move runs it. */
export function readMap(values: ArrayLike<number>, from: number, m: Float64Array, at: number): void {
  m[at] = values[from];
  m[at + 1] = values[from + 4];
  m[at + 2] = values[from + 8];
  m[at + 3] = values[from + 1];
  m[at + 4] = values[from + 5];
  m[at + 5] = values[from + 9];
  m[at + 6] = values[from + 2];
  m[at + 7] = values[from + 6];
  m[at + 8] = values[from + 10];
  m[at + 9] = values[from + 12];
  m[at + 10] = values[from + 13];
  m[at + 11] = values[from + 14];
}

export function readPose(values: ArrayLike<number>, from: number, pose: Pose): void {
  readMap(values, from, pose, 0);
  derive(pose);
}

/** Makes `pose` that of the map at `maps[at]`. It must be all zeros or a whole pose, since one of that map is left as it is. */
export function loadPose(maps: Float64Array, at: number, pose: Pose): void {
  let same = 0;
  while (same < MAP_SIZE && Object.is(pose[same], maps[at + same])) same++;
  for (let i = same; i < MAP_SIZE; i++) pose[i] = maps[at + i];
  if (same < TRANSLATION) derive(pose);
}

/** Fills in all that follows from the pose's map. */
export function derive(m: Float64Array, at = 0): void {
  const a = m[at],
    b = m[at + 1],
    c = m[at + 2],
    d = m[at + 3],
    e = m[at + 4],
    f = m[at + 5],
    g = m[at + 6],
    h = m[at + 7],
    i = m[at + 8];
  const det = a * (e * i - f * h) + b * (f * g - d * i) + c * (d * h - e * g);
  const iA = (m[at + INVERSE] = (e * i - f * h) / det),
    iB = (m[at + INVERSE + 1] = (c * h - b * i) / det),
    iC = (m[at + INVERSE + 2] = (b * f - c * e) / det),
    iD = (m[at + INVERSE + 3] = (f * g - d * i) / det),
    iE = (m[at + INVERSE + 4] = (a * i - c * g) / det),
    iF = (m[at + INVERSE + 5] = (c * d - a * f) / det),
    iG = (m[at + INVERSE + 6] = (d * h - e * g) / det),
    iH = (m[at + INVERSE + 7] = (b * g - a * h) / det),
    iI = (m[at + INVERSE + 8] = (a * e - b * d) / det);
  const spanX = (m[at + SPAN] = Math.sqrt(iA * iA + iB * iB + iC * iC)),
    spanY = (m[at + SPAN + 1] = Math.sqrt(iD * iD + iE * iE + iF * iF)),
    spanZ = (m[at + SPAN + 2] = Math.sqrt(iG * iG + iH * iH + iI * iI));

  // Gershgorin's circles bound the singular values, and exactly so for a rotated scale.
  const xx = a * a + d * d + g * g,
    yy = b * b + e * e + h * h,
    zz = c * c + f * f + i * i;
  const xy = Math.abs(a * b + d * e + g * h),
    yz = Math.abs(b * c + e * f + h * i),
    zx = Math.abs(c * a + f * d + i * g);
  m[at + STRETCH] = Math.sqrt(Math.max(xx + xy + zx, yy + xy + yz, zz + yz + zx));

  // How far the map times its inverse is from the identity, and what rounding could hide of that.
  const residual =
    Math.abs(a * iA + b * iD + c * iG - 1) +
    Math.abs(a * iB + b * iE + c * iH) +
    Math.abs(a * iC + b * iF + c * iI) +
    Math.abs(d * iA + e * iD + f * iG) +
    Math.abs(d * iB + e * iE + f * iH - 1) +
    Math.abs(d * iC + e * iF + f * iI) +
    Math.abs(g * iA + h * iD + i * iG) +
    Math.abs(g * iB + h * iE + i * iH) +
    Math.abs(g * iC + h * iF + i * iI - 1);
  const terms =
    (Math.abs(a) + Math.abs(d) + Math.abs(g)) * (Math.abs(iA) + Math.abs(iB) + Math.abs(iC)) +
    (Math.abs(b) + Math.abs(e) + Math.abs(h)) * (Math.abs(iD) + Math.abs(iE) + Math.abs(iF)) +
    (Math.abs(c) + Math.abs(f) + Math.abs(i)) * (Math.abs(iG) + Math.abs(iH) + Math.abs(iI));
  const safety = 1 - 4 * (m[at + LOOSENESS] = residual + 8 * Number.EPSILON * terms);

  const x = Math.sqrt(xx),
    y = Math.sqrt(yy),
    z = Math.sqrt(zz);
  const upright = 1 - (xy * z + yz * x + zx * y) / (x * y * z);
  const isUpright = upright > 1 / 3;
  const weight = safety * Math.sqrt(isUpright ? upright : 1 / 3);
  m[at + GAP_WEIGHT] = isUpright ? weight * x : weight / spanX;
  m[at + GAP_WEIGHT + 1] = isUpright ? weight * y : weight / spanY;
  m[at + GAP_WEIGHT + 2] = isUpright ? weight * z : weight / spanZ;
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

/** Multiplies the three corners at the start of `p` by the pose's linear part, as `multiply` would. */
export function turnTriangle(pose: Pose, p: Float64Array): void {
  const a = pose[0],
    b = pose[1],
    c = pose[2],
    d = pose[3],
    e = pose[4],
    f = pose[5],
    g = pose[6],
    h = pose[7],
    i = pose[8];
  for (let at = 0; at < 9; at += 3) {
    const x = p[at],
      y = p[at + 1],
      z = p[at + 2];
    p[at] = a * x + b * y + c * z;
    p[at + 1] = d * x + e * y + f * z;
    p[at + 2] = g * x + h * y + i * z;
  }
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

export function isIdentity(pose: Pose): boolean {
  for (let i = 0; i < MAP_SIZE; i++) if (pose[i] !== +(i < TRANSLATION && i % 4 === 0)) return false;
  return true;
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
