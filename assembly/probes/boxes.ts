// The probes of the body tree. Float32 alone would blur a crowd that is far from the origin, so they measure from an
// anchor: their own place, rounded. `aim` takes that place by its address, and returns whether float32 will do.

import { add, first, greatest, loadRest, loadVector, size, splat, sub, times } from '../base/lanes';
import { FLOAT64_SLACK, GREATEST_SIZE, LEAST_SIZE } from '../generated';
import { farthestIn, gridOf } from '../tree/node';
import { sceneCache } from '../tree/scene-cache';
import { Gaps } from './gaps';
import { Slabs } from './slabs';

@unmanaged
export class MovingBox extends Slabs {
  private anchor: v128;

  @inline
  aim(origin: usize, travel: v128, half: v128): bool {
    const anchor = (this.anchor = loadVector(origin));
    const root = sub(gridOf(sceneCache.node(0)), anchor);
    return this.aimSlabs(loadRest(origin), travel, add(half, times(size(anchor), <f32>FLOAT64_SLACK)), root, true);
  }

  test(node: usize): u32 {
    return this.testSlabs(node, sub(gridOf(node), this.anchor));
  }
}

@unmanaged
export class RestingBox extends Gaps {
  private anchor: v128;

  aim(centre: usize, half: v128): bool {
    const anchor = (this.anchor = loadVector(centre));
    const magnitude = first(greatest(add(add(farthestIn(gridOf(sceneCache.node(0)), anchor), size(anchor)), half)));
    this.unit = 1 / <f64>magnitude;
    this.weight = splat(<f32>this.unit);
    this.aimGaps(loadRest(centre), half);
    return magnitude >= LEAST_SIZE && magnitude <= GREATEST_SIZE;
  }

  test(node: usize): u32 {
    return this.testGaps(node, sub(gridOf(node), this.anchor));
  }
}
