import code from '../../../shaders/queries/pairs.wesl?linked';
import { defineStance } from './pair-query.js';

export const AT_REST = defineStance('pairs at rest', code, {
  mayMeet: ({ sphere: a }, { sphere: b }, within) =>
    Math.sqrt((a[0] - b[0]) ** 2 + (a[1] - b[1]) ** 2 + (a[2] - b[2]) ** 2) <= (a[3] + b[3] + within) * 1.001,
});
