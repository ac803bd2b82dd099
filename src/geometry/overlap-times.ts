import { FLOAT64_SLACK } from './rounding.js';

/**
 * When two swept spheres (centre at both ends, then radius) may overlap: writes the first and the last time within
 * the step, or returns false.
 */
export function findOverlapTimes(a: Float64Array, b: Float64Array, times: Float64Array): boolean {
  const x = b[0] - a[0],
    y = b[1] - a[1],
    z = b[2] - a[2];
  const dx = b[3] - a[3] - x,
    dy = b[4] - a[4] - y,
    dz = b[5] - a[5] - z;
  const speed = dx * dx + dy * dy + dz * dz;
  // Generous, so that what counts as touching by a tolerance is inside too.
  const reach = (a[6] + b[6]) * 1.001 + 64 * FLOAT64_SLACK * Math.sqrt(speed);
  const nearestTime = speed > 0 ? -(x * dx + y * dy + z * dz) / speed : 0;
  const room = reach * reach - (x + nearestTime * dx) ** 2 - (y + nearestTime * dy) ** 2 - (z + nearestTime * dz) ** 2;
  if (room < 0) return false;
  const half = speed > 0 ? Math.sqrt(room / speed) : 1;
  times[0] = Math.max(0, nearestTime - half);
  times[1] = Math.min(1, nearestTime + half);
  return times[0] <= times[1];
}
