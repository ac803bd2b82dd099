import { findOverlapTimes } from '../../geometry/overlap-times.js';
import type { Body } from '../../scene/body.js';

const sphereA = /* @__PURE__ */ new Float64Array(7);
const sphereB = /* @__PURE__ */ new Float64Array(7);

/** Writes the first and the last time at which the bodies' bounding spheres may overlap, or returns false. */
export function findPairTimes(a: Body, b: Body, out: Float64Array): boolean {
  a.writeSweptSphere(sphereA);
  b.writeSweptSphere(sphereB);
  return findOverlapTimes(sphereA, sphereB, out);
}
