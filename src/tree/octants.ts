import { select } from '../base/select.js';
import { lowestBit } from './node-layout.js';

/** For each child, the free octant that it lies farthest toward, and how far. */
const wanted = /* @__PURE__ */ new Int32Array(8);
const reaches = /* @__PURE__ */ new Float64Array(8);

/**
 * Gives each child the free octant that it lies farthest toward, so that neighbours in space are neighbours in slot.
 * `centres` holds eight x, eight y and eight z, and is used up. Writes each slot's child, or -1, from `into`.
 */
export function assignOctants(centres: Float64Array, count: number, childInSlot: Int8Array, into: number): void {
  let sumX = 0,
    sumY = 0,
    sumZ = 0;
  for (let child = 0; child < count; child++) {
    sumX += centres[child];
    sumY += centres[8 + child];
    sumZ += centres[16 + child];
  }
  const meanX = sumX / count,
    meanY = sumY / count,
    meanZ = sumZ / count;
  for (let child = 0; child < 8; child++) {
    const x = (centres[child] -= meanX),
      y = (centres[8 + child] -= meanY),
      z = (centres[16 + child] -= meanZ);
    wanted[child] = +(x > 0) | (+(y > 0) << 1) | (+(z > 0) << 2);
    reaches[child] = Math.abs(x) + Math.abs(y) + Math.abs(z);
    childInSlot[into + child] = -1;
  }
  for (let waiting = (1 << count) - 1, free = 255; waiting !== 0;) {
    let child = lowestBit(waiting);
    for (let rest = waiting & (waiting - 1); rest !== 0; rest &= rest - 1) {
      const other = lowestBit(rest);
      child = select(reaches[other] > reaches[child], other, child);
    }
    if ((free >> wanted[child]) & 1) {
      childInSlot[into + wanted[child]] = child;
      waiting ^= 1 << child;
      free ^= 1 << wanted[child];
    } else chooseAgain(centres, child, free);
  }
}

function chooseAgain(offsets: Float64Array, child: number, free: number): void {
  const x = offsets[child],
    y = offsets[8 + child],
    z = offsets[16 + child];
  let farthest = -Infinity,
    best = wanted[child];
  for (; free !== 0; free &= free - 1) {
    const slot = lowestBit(free);
    const reach = x * (((slot << 1) & 2) - 1) + y * ((slot & 2) - 1) + z * (((slot >> 1) & 2) - 1);
    if (reach <= farthest) continue;
    farthest = reach;
    best = slot;
  }
  reaches[child] = farthest;
  wanted[child] = best;
}
