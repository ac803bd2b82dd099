import type { View, VisibilityOptions } from './types.js';
import type { Mat4Like } from '../geometry/types.js';
import { checkArray, checkObject, describe } from '../mesh/checks.js';
import { ALL_LAYERS, readBits } from '../world/read-queries.js';

export function readView(viewProjection: Mat4Like, options: VisibilityOptions): View {
  checkArray('viewProjection', viewProjection, 16);
  const bad = Array.from(viewProjection).findIndex((value) => !Number.isFinite(value));
  if (bad >= 0)
    throw new RangeError(`viewProjection[${bad}] is ${describe(viewProjection[bad])}, but must be a finite number`);
  checkObject('options', options);
  const { depth = 'minus-one-to-one', mask = ALL_LAYERS } = options;
  if (!['zero-to-one', 'minus-one-to-one'].includes(depth)) {
    throw new RangeError(`depth is ${describe(depth)}, but must be 'zero-to-one' or 'minus-one-to-one'`);
  }
  return { viewProjection, depthFromZero: depth === 'zero-to-one', mask: readBits('mask', mask) };
}
