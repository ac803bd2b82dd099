import { add, first, greatest, loadScaled, mul, ROUNDING, size, splat, sub, times } from '../base/lanes';
import { GREATEST_SIZE, TRIANGLE } from '../generated';
import { rootOf } from '../tree/mesh-walk';
import { farthestIn, gridOf } from '../tree/node';
import { Gaps } from './gaps';
import { cornerError } from './line';
import { Prism } from './prism';

const prism = changetype<Prism>(memory.data(offsetof<Prism>(), 16));

const TRUSTED: u32 = 8;

/** A point, against a mesh. */
@unmanaged
export class PointProbe extends Gaps {
  private point: v128;
  private pad: v128;
  /** How many triangles in a row it has accepted. */
  private streak: u32;

  /** In the mesh's stored space, to within `half`. `weights` is the address of the body's gap weights. Returns whether float32 will do. */
  aim(point: v128, half: v128, weights: usize, copy: usize): bool {
    const magnitude = greatest(add(add(farthestIn(gridOf(rootOf(copy)), point), size(point)), half));
    const heaviest = max(max(load<f64>(weights), load<f64>(weights, 8)), load<f64>(weights, 16));
    this.unit = 1 / (heaviest * <f64>first(magnitude));
    this.weight = loadScaled(weights, this.unit);
    this.point = point;
    this.streak = 0;
    this.aimGaps(point, add(half, cornerError(copy)));
    this.pad = mul(add(add(half, cornerError(copy)), times(magnitude, 16 * ROUNDING)), this.weight);
    return first(magnitude) <= GREATEST_SIZE && heaviest > 0;
  }

  test(node: usize): u32 {
    return this.testGaps(node, gridOf(node));
  }

  accepts(triangle: usize): bool {
    // Where triangles tie, as round a vertex, all pass, and testing each would only add to the solver's time.
    if (++this.streak > TRUSTED && this.streak % TRUSTED !== 0) return true;
    if (this.isNear(triangle)) return true;
    this.streak = 0;
    return false;
  }

  private isNear(triangle: usize): bool {
    prism.enclose(
      this.placed(v128.load(triangle, TRIANGLE.a)),
      this.placed(v128.load(triangle, TRIANGLE.b)),
      this.placed(v128.load(triangle, TRIANGLE.c)),
      this.pad,
    );
    return prism.squaredGapTo(splat(0), splat(0)) <= first(this.limit);
  }

  private placed(corner: v128): v128 {
    return mul(sub(corner, this.point), this.weight);
  }
}
