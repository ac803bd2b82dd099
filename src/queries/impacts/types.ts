import type { Vec3 } from '../../geometry/types.js';
import type { Contact } from '../contacts/types.js';
import type { PairFilter } from '../pairs/types.js';

export interface ImpactOptions extends PairFilter {
  /** A pair that rests, slides or parts is passed over, until one stands in the other's way. */
  blocking?: boolean | undefined;
}

/** The geometry is that at time `fraction`. */
export interface Impact extends Contact {
  /** Never later than the true first touch. 0 for a pair that starts out meeting. */
  fraction: number;
  /** Unit: the way to push B off A. An estimate for a pair that starts out meeting. */
  normal: Vec3;
}
