// The probes of the body tree, which has no triangles to accept.

import { Gaps } from './gaps';
import { Slabs } from './slabs';

@unmanaged
export class MovingBox extends Slabs {
  test(node: usize): u32 {
    return this.testSlabs(node);
  }
}

@unmanaged
export class RestingBox extends Gaps {
  test(node: usize): u32 {
    return this.testGaps(node);
  }
}
