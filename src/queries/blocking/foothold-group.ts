import { dot3 } from '../../geometry/vectors.js';
import { FootholdBounds } from './foothold-bounds.js';
import type { Foothold } from './foothold.js';

/** So few are tried one by one. */
const FEW = 4;

export interface FootholdVisitor {
  /** False only if no foothold within the bounds would change anything. */
  mayHeed(bounds: FootholdBounds): boolean;
  /** True ends the visit. */
  heed(hold: Foothold): boolean;
}

/**
 * A tree of footholds, which grows as visits need it. Without one, a shape on a fine floor would hold every triangle
 * that it touches against every triangle under it.
 */
export class FootholdGroup {
  private bounds: FootholdBounds | undefined;
  private halves: FootholdGroup[] | undefined;

  constructor(private readonly holds: readonly Foothold[]) {}

  /** Tells whether the visitor ended it. */
  visit(visitor: FootholdVisitor): boolean {
    const { holds } = this;
    if (holds.length <= FEW) return holds.some((hold) => visitor.heed(hold));
    if (!visitor.mayHeed((this.bounds ??= new FootholdBounds(holds)))) return false;
    this.halves ??= halve(holds).map((half) => new FootholdGroup(half));
    return this.halves[0].visit(visitor) || this.halves[1].visit(visitor);
  }
}

export const NO_HOLDS = /* @__PURE__ */ new FootholdGroup([]);

/** Faces from the rest, or else by what their planes differ most in. */
function halve(holds: readonly Foothold[]): Foothold[][] {
  const faces = holds.filter((hold) => hold.isFace);
  // A face speaks for all that is beneath it, so most touches need look no further.
  if (faces.length > 0 && faces.length < holds.length) return [faces, holds.filter((hold) => !hold.isFace)];
  // Over about this distance, a difference in direction becomes one in height.
  const size = Math.sqrt(dot3(holds[0].corners, holds[0].corners)) || 1;
  const measure = ({ up, sink }: Foothold, i: number): number => (i < 3 ? up[i] : sink / size);
  const ranges = [0, 1, 2, 3].map((i) => {
    let low = Infinity,
      high = -Infinity;
    for (const hold of holds) {
      low = Math.min(low, measure(hold, i));
      high = Math.max(high, measure(hold, i));
    }
    return high - low;
  });
  const widest = ranges.indexOf(Math.max(...ranges));
  const sorted = [...holds].sort((a, b) => measure(a, widest) - measure(b, widest));
  return [sorted.slice(0, holds.length >> 1), sorted.slice(holds.length >> 1)];
}
