import type { World } from '../../../index.js';

/** The world of each binding that `addObject` has made. */
export const worldsOfBindings = new WeakMap<object, World>();
