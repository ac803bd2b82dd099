import { add, greater, mul, size, splat, sub, times } from '../base/lanes';
import { INDEX_BYTES } from './corners';

/** src/mesh/deform/flaws.ts says what these are for. A cross product that passes is far above its rounding. */
const LEAST_SINE: f32 = 1.0 / 0x400;
const LEAST_EDGE: f32 = 1.0 / 0x4000000000000;

/** Four edges, by their components. */
@unmanaged
class Edges {
  x: v128;
  y: v128;
  z: v128;
}

const u = changetype<Edges>(memory.data(offsetof<Edges>(), 16));
const v = changetype<Edges>(memory.data(offsetof<Edges>(), 16));

/** Lists the triangles that are not clearly wide enough for float32 at `into`, and returns how many. */
export function listSuspects(count: i32, indices: usize, vertices: usize, into: usize): i32 {
  let found = 0;
  let first = 0;
  for (let at = indices; first + 4 <= count; first += 4, at += 4 * INDEX_BYTES) {
    const a0 = cornerAt(vertices, at, 0);
    const a1 = cornerAt(vertices, at, 3);
    const a2 = cornerAt(vertices, at, 6);
    const a3 = cornerAt(vertices, at, 9);
    transpose(
      u,
      sub(cornerAt(vertices, at, 1), a0),
      sub(cornerAt(vertices, at, 4), a1),
      sub(cornerAt(vertices, at, 7), a2),
      sub(cornerAt(vertices, at, 10), a3),
    );
    transpose(
      v,
      sub(cornerAt(vertices, at, 2), a0),
      sub(cornerAt(vertices, at, 5), a1),
      sub(cornerAt(vertices, at, 8), a2),
      sub(cornerAt(vertices, at, 11), a3),
    );
    const normal = largest(
      sub(mul(u.y, v.z), mul(u.z, v.y)),
      sub(mul(u.z, v.x), mul(u.x, v.z)),
      sub(mul(u.x, v.y), mul(u.y, v.x)),
    );
    const isClear = f32x4.gt(normal, times(mul(longest(u), longest(v)), LEAST_SINE));
    for (let rest = i32x4.bitmask(isClear) ^ 15; rest !== 0; rest &= rest - 1)
      store<i32>(into + 4 * found++, first + ctz(rest));
  }
  // The last few are not worth a loop of their own.
  for (; first < count; first++) store<i32>(into + 4 * found++, first);
  return found;
}

function cornerAt(vertices: usize, indices: usize, corner: usize): v128 {
  return v128.load(vertices + 12 * load<u32>(indices + 4 * corner));
}

function transpose(out: Edges, a: v128, b: v128, c: v128, d: v128): void {
  const firstXy = v128.shuffle<f32>(a, b, 0, 4, 1, 5);
  const lastXy = v128.shuffle<f32>(c, d, 0, 4, 1, 5);
  out.x = v128.shuffle<f64>(firstXy, lastXy, 0, 2);
  out.y = v128.shuffle<f64>(firstXy, lastXy, 1, 3);
  out.z = v128.shuffle<f64>(v128.shuffle<f32>(a, b, 2, 6, 3, 7), v128.shuffle<f32>(c, d, 2, 6, 3, 7), 0, 2);
}

function largest(x: v128, y: v128, z: v128): v128 {
  return greater(size(x), greater(size(y), size(z)));
}

function longest(edges: Edges): v128 {
  return add(largest(edges.x, edges.y, edges.z), splat(LEAST_EDGE));
}
