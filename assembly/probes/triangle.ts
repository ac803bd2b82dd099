import { add, first, greater, lesser, mul, splat, sub, times } from '../base/lanes';
import { TRIANGLE } from '../generated';
import { Lens } from '../pairs/lens';
import { boxes } from '../tree/boxes';
import { gridOf } from '../tree/node';
import { Gaps } from './gaps';
import { Prism } from './prism';

const ownPrism = changetype<Prism>(memory.data(offsetof<Prism>(), 16));
const otherPrism = changetype<Prism>(memory.data(offsetof<Prism>(), 16));

/** One body's triangle, against the mesh of another. A large or slanting triangle fills little of its box, so its prism is tested too. */
@unmanaged
export class TriangleProbe extends Gaps {
  /** Its corners and how far off they may be, all weighted. */
  private a: v128;
  private b: v128;
  private c: v128;
  private pad: v128;

  aim(triangle: usize, lens: Lens): void {
    const a = lens.before.apply(v128.load(triangle, TRIANGLE.a));
    const b = lens.before.apply(v128.load(triangle, TRIANGLE.b));
    const c = lens.before.apply(v128.load(triangle, TRIANGLE.c));
    const low = lesser(lesser(a, b), c);
    const high = greater(greater(a, b), c);
    this.aimGaps(times(add(high, low), 0.5), add(times(sub(high, low), 0.5), lens.pad));
    this.weight = lens.weight;
    this.a = mul(a, lens.weight);
    this.b = mul(b, lens.weight);
    this.c = mul(c, lens.weight);
    this.pad = mul(lens.pad, lens.weight);
    ownPrism.enclose(this.a, this.b, this.c, this.pad);
  }

  test(node: usize): u32 {
    const passed = this.testGaps(node, gridOf(node));
    return passed & ((passed & 15 ? this.testPrism(node, 0) : 0) | (passed >> 4 ? this.testPrism(node, 1) : 0));
  }

  accepts(triangle: usize): bool {
    const a = mul(v128.load(triangle, TRIANGLE.a), this.weight);
    const b = mul(v128.load(triangle, TRIANGLE.b), this.weight);
    const c = mul(v128.load(triangle, TRIANGLE.c), this.weight);
    if (ownPrism.squaredGapToTriangle(a, b, c) > first(this.limit)) return false;
    otherPrism.enclose(a, b, c, this.pad);
    return otherPrism.squaredGapToTriangle(this.a, this.b, this.c) <= first(this.limit);
  }

  private testPrism(node: usize, half: i32): u32 {
    boxes.load(node, half, splat(0), this.weight);
    return this.raiseKeys(half, ownPrism.squaredGapsTo(boxes));
  }
}
