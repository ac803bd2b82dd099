import { select } from '../base/select.js';
import { facingAxis } from '../geometry/predicates.js';
import type { CheckedGeometry } from './read-geometry.js';

/** Two products that differ by more than this share differ whatever their rounding, which is below 2^-51 of each. */
const CLEARLY = 2 ** -48;

const exactCorners = /* @__PURE__ */ new Float64Array(9);

/** The triangles' numbers, with those of zero area last. Writes six numbers to `boxes` for each of the others. */
export function solidFirst(
  geometry: CheckedGeometry,
  boxes: Float32Array,
): { numbers: Uint32Array<ArrayBuffer>; solidCount: number } {
  const { vertices, corners } = geometry;
  const numbers = new Uint32Array(corners.length / 3);
  let solidCount = 0;
  for (let number = 0, last = numbers.length; number < numbers.length; number++) {
    const a = corners[3 * number],
      b = corners[3 * number + 1],
      c = corners[3 * number + 2];
    if (!clearlyHasArea(vertices, a, b, c) && !hasArea(geometry, number)) {
      numbers[--last] = number;
      continue;
    }
    for (let axis = 0, at = 6 * solidCount; axis < 3; axis++, at++) {
      const isSwapped = vertices[b + axis] < vertices[a + axis];
      const low = select(isSwapped, b, a) + axis,
        high = select(isSwapped, a, b) + axis;
      const third = vertices[c + axis];
      boxes[at] = vertices[select(third < vertices[low], c + axis, low)];
      boxes[at + 3] = vertices[select(third > vertices[high], c + axis, high)];
    }
    numbers[solidCount++] = number;
  }
  return { numbers, solidCount };
}

/** Settles nearly every triangle. Products of float32 differences can neither overflow nor underflow. */
function clearlyHasArea(vertices: Float32Array, a: number, b: number, c: number): boolean {
  const ux = vertices[b] - vertices[a],
    uy = vertices[b + 1] - vertices[a + 1];
  const vx = vertices[c] - vertices[a],
    vy = vertices[c + 1] - vertices[a + 1];
  if (clearlyDiffer(ux * vy, uy * vx)) return true;
  const uz = vertices[b + 2] - vertices[a + 2],
    vz = vertices[c + 2] - vertices[a + 2];
  return clearlyDiffer(uy * vz, uz * vy) || clearlyDiffer(uz * vx, ux * vz);
}

function clearlyDiffer(first: number, second: number): boolean {
  return Math.abs(first - second) > CLEARLY * Math.abs(first);
}

function hasArea({ vertices, corners, offset }: CheckedGeometry, number: number): boolean {
  for (let i = 0; i < 9; i++)
    exactCorners[i] = vertices[corners[3 * number + Math.floor(i / 3)] + (i % 3)] + offset[i % 3];
  return facingAxis(exactCorners, 0) >= 0;
}
