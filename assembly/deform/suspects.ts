import { add, greater, mul, rotated, size, splat, sub, times } from '../base/lanes';

/** src/mesh/deform/flaws.ts says what these are for. A cross product that passes is far above its rounding. */
const LEAST_SINE: f32 = 1.0 / 0x400;
const LEAST_EDGE: f32 = 1.0 / 0x4000000000000;

function longest(edge: v128): v128 {
  const lengths = size(edge);
  return add(greater(lengths, greater(rotated(lengths), rotated(rotated(lengths)))), splat(LEAST_EDGE));
}

/** Lists the triangles that are not clearly wide enough for float32, in place of `indices`, and returns how many. */
export function listSuspects(count: i32, indices: usize, vertices: usize): i32 {
  let found = 0;
  for (let triangle = 0, at = indices; triangle < count; triangle++, at += 12) {
    const a = v128.load(vertices + 12 * load<u32>(at));
    const u = sub(v128.load(vertices + 12 * load<u32>(at, 4)), a);
    const v = sub(v128.load(vertices + 12 * load<u32>(at, 8)), a);
    const normal = sub(mul(u, rotated(v)), mul(rotated(u), v));
    const isClear = f32x4.gt(size(normal), times(mul(longest(u), longest(v)), LEAST_SINE));
    store<i32>(indices + 4 * found, triangle);
    found += <i32>((i32x4.bitmask(isClear) & 7) === 0);
  }
  return found;
}
