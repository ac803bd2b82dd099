import code from '../../../shaders/queries/pairs.wesl?linked';
import { distance3 } from '../../geometry/vectors.js';
import { defineStance } from './pair-query.js';

export const AT_REST = defineStance('pairs at rest', code, {
  mayMeet: ({ sphere: a }, { sphere: b }, within) => distance3(a, b) <= (a[3] + b[3] + within) * 1.001,
});
