// A ray through an edge or a vertex touches every triangle round it, but passes through each surface once.

import { vec3d } from 'wgpu-matrix';
import type { Crossing } from './ray-search.js';

/** A corner with less weight than this has the point on its opposite edge. */
const ON_EDGE = 1e-7;
/** The sine of the widest angle at which two triangles lie in one plane. */
const COPLANAR = 1e-6;
/** The weights of a point inside a triangle that no edge of a regular mesh runs through. */
const INSIDE = [0.2718, 0.3141, 0.4141];

const isOnEdge = ({ weights }: Crossing<unknown>): boolean => Math.min(weights[0], weights[1], weights[2]) < ON_EDGE;

const cornerOf = ({ corners }: Crossing<unknown>, corner: number): number[] => {
  const at = 3 * (corner % 3);
  return corners.slice(at, at + 3);
};

function pointAt({ corners }: Crossing<unknown>, [a, b, c]: number[]): number[] {
  return [0, 1, 2].map((axis) => a * corners[axis] + b * corners[3 + axis] + c * corners[6 + axis]);
}

/** Whether a small step from the hit, along `step`, stays on its triangle. */
function covers(crossing: Crossing<unknown>, step: Float64Array): boolean {
  const [a, b, c] = [0, 1, 2].map((corner) => cornerOf(crossing, corner));
  const normal = vec3d.cross(vec3d.subtract(b, a), vec3d.subtract(c, a));
  if (Math.abs(vec3d.dot(normal, step)) > COPLANAR * vec3d.length(normal) * vec3d.length(step)) return false;
  return crossing.weights.every((weight, corner) => {
    if (weight >= ON_EDGE) return true;
    const edge = vec3d.subtract(cornerOf(crossing, corner + 2), cornerOf(crossing, corner + 1));
    return vec3d.dot(vec3d.cross(edge, step), normal) > 0;
  });
}

/** Of triangles that meet at a point, the most that lie on top of each other there: one for each surface. */
function deepestStack<Target>(meeting: Crossing<Target>[]): Crossing<Target>[] {
  let deepest: Crossing<Target>[] = [];
  for (const crossing of meeting) {
    const step = vec3d.subtract(pointAt(crossing, INSIDE), pointAt(crossing, crossing.weights));
    const stack = meeting.filter((other) => other === crossing || covers(other, step));
    if (stack.length > deepest.length) deepest = stack;
  }
  return deepest;
}

/** Takes crossings by distance, and leaves one for each surface of a body where the ray meets an edge or a vertex. */
export function mergeSharedEdges<Target>(crossings: Crossing<Target>[]): Crossing<Target>[] {
  let spare: Set<Crossing<Target>> | undefined;
  for (let first = 0, end = 1; first < crossings.length; first = end++) {
    let until = crossings[first].tiesUntil;
    while (end < crossings.length && crossings[end].distance <= until)
      until = Math.max(until, crossings[end++].tiesUntil);
    if (end - first === 1) continue;
    const tied = crossings.slice(first, end).filter(isOnEdge);
    for (const body of new Set(tied.map((crossing) => crossing.body))) {
      // By number, so that rounding doesn't decide which triangle is named.
      const meeting = tied.filter((crossing) => crossing.body === body).sort((a, b) => a.triangle - b.triangle);
      const kept = deepestStack(meeting);
      for (const crossing of meeting) if (!kept.includes(crossing)) (spare ??= new Set()).add(crossing);
    }
  }
  return spare ? crossings.filter((crossing) => !spare.has(crossing)) : crossings;
}
