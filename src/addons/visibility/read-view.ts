import type { View, VisibilityOptions } from './types.js';
import type { Mat4Like } from '../../geometry/types.js';
import { ALL_LAYERS, checkArray, checkChoice, checkObject, notFinite, readBits } from '../../base/checks.js';

export function readView(viewProjection: Mat4Like, options: VisibilityOptions): View {
  checkArray('viewProjection', viewProjection, 16);
  const bad = Array.from(viewProjection).findIndex((value) => !Number.isFinite(value));
  if (bad >= 0) throw notFinite(`viewProjection[${bad}]`, viewProjection[bad]);
  checkObject('options', options);
  const { depth = 'minus-one-to-one', mask = ALL_LAYERS } = options;
  checkChoice('depth', depth, ['zero-to-one', 'minus-one-to-one']);
  return { viewProjection, depthFromZero: depth === 'zero-to-one', mask: readBits('mask', mask) };
}
