// The area of the openings that a set of edges surrounds. From any side, an opening is what lies within an odd number
// of outlines, so the two lips of a crack cancel whether or not they share vertices. On average a flat opening
// shows half its area.

import type { Vec3 } from '../geometry/types.js';
import { crossProduct, normalized } from '../geometry/vectors.js';

const GOLDEN = (1 + Math.sqrt(5)) / 2;
const MOST_SCANS = 24;
const FEWEST_SCANS = 6;

/** Two axes across each diagonal of an icosahedron. Together these views see every tilt alike, to within a tenth. */
function views(): Vec3[][] {
  return [1, -1]
    .flatMap((sign) => [
      [0, sign, GOLDEN],
      [sign, GOLDEN, 0],
      [GOLDEN, 0, sign],
    ])
    .map((diagonal) => {
      const right = normalized(crossProduct(diagonal, [3, 5, 7]));
      return [right, normalized(crossProduct(diagonal, right))];
    });
}

let knownViews: Vec3[][] | undefined;

/** An estimate. `ends` has two vertices for each edge of closed outlines, as places in `positions`. */
export function openingArea(positions: Float32Array, ends: readonly number[]): number {
  const along = (axis: Vec3): number[] =>
    ends.map((at) => axis[0] * positions[at] + axis[1] * positions[at + 1] + axis[2] * positions[at + 2]);
  knownViews ??= views();
  return (2 * knownViews.reduce((sum, [right, up]) => sum + oddArea(along(right), along(up)), 0)) / knownViews.length;
}

/** Scan lines are spread evenly along the edges, not over their box, so that no small and lonely outline is missed. */
function oddArea(x: number[], y: number[]): number {
  let height = 0;
  for (let i = 0; i < y.length; i += 2) height += Math.abs(y[i + 1] - y[i]);
  const step = height / Math.max(FEWEST_SCANS, Math.min(MOST_SCANS, y.length / 2));
  let area = 0;
  for (let i = 0, ahead = step / 2; i < y.length; i += 2) {
    const rise = Math.abs(y[i + 1] - y[i]);
    for (; ahead < rise; ahead += step) area += step * oddLengthPerCrossing(x, y, Math.min(y[i], y[i + 1]) + ahead);
    ahead -= rise;
  }
  return area;
}

function oddLengthPerCrossing(x: number[], y: number[], level: number): number {
  const crossings: number[] = [];
  for (let i = 0; i < y.length; i += 2) {
    if (y[i] <= level === y[i + 1] <= level) continue;
    crossings.push(x[i] + ((x[i + 1] - x[i]) * (level - y[i])) / (y[i + 1] - y[i]));
  }
  crossings.sort((a, b) => a - b);
  let length = 0;
  for (let i = 1; i < crossings.length; i += 2) length += crossings[i] - crossings[i - 1];
  return length / Math.max(crossings.length, 1);
}
