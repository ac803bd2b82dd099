import { both, plus, product } from '../base/doubles';

export const INFLUENCES: usize = 4;
/** Of a joint's matrix, in bytes. */
export const COLUMN: usize = 32;

function imageOf(rows: usize, x: v128, y: v128, z: v128): v128 {
  const xy = plus(product(v128.load(rows), x), product(v128.load(rows, COLUMN), y));
  return plus(plus(xy, product(v128.load(rows, 2 * COLUMN), z)), v128.load(rows, 3 * COLUMN));
}

/** `Skin.writeVertex` of src/mesh/deform/skin.ts, and must round just as it does. */
export function skin(count: i32, rest: usize, maps: usize, weights: usize, joints: usize, into: usize): void {
  for (; count > 0; count--, rest += 24, into += 12) {
    const x = both(rest);
    const y = both(rest + 8);
    const z = both(rest + 16);
    let xy = f64x2.splat(0);
    let zw = xy;
    for (let i: usize = 0; i < INFLUENCES && load<i32>(weights + 4 * i) !== 0; i++) {
      const weight = f64x2.promote_low_f32x4(v128.load32_splat(weights + 4 * i));
      const map = maps + 4 * COLUMN * <usize>load<u16>(joints + 2 * i);
      xy = plus(xy, product(weight, imageOf(map, x, y, z)));
      zw = plus(zw, product(weight, imageOf(map + 16, x, y, z)));
    }
    // The next vertex may be in place already.
    v128.store64_lane(into, f32x4.demote_f64x2_zero(xy), 0);
    v128.store32_lane(into, f32x4.demote_f64x2_zero(zw), 0, 8);
    weights += 4 * INFLUENCES;
    joints += 2 * INFLUENCES;
  }
}
