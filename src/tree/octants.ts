import { lowestBit } from './node-layout.js';

/** For each child, the free octant that it lies farthest toward, and how far. */
const wanted = /* @__PURE__ */ new Int32Array(8);
const reaches = /* @__PURE__ */ new Float64Array(8);

/**
 * Gives each child the free octant that it lies farthest toward, so that neighbours in space are neighbours in slot.
 * `centres` holds eight x, eight y and eight z, and is used up. Writes each slot's child, or -1, from `into`.
 */
export function assignOctants(centres: Float64Array, count: number, childInSlot: Int8Array, into: number): void {
  for (let axis = 0; axis < 24; axis += 8) {
    let sum = 0;
    for (let child = 0; child < count; child++) sum += centres[axis + child];
    for (let child = 0; child < count; child++) centres[axis + child] -= sum / count;
  }
  for (let child = 0; child < 8; child++) {
    const x = centres[child],
      y = centres[8 + child],
      z = centres[16 + child];
    wanted[child] = +(x > 0) | (+(y > 0) << 1) | (+(z > 0) << 2);
    reaches[child] = Math.abs(x) + Math.abs(y) + Math.abs(z);
    childInSlot[into + child] = -1;
  }
  for (let waiting = (1 << count) - 1, free = 255; waiting !== 0;) {
    let child = lowestBit(waiting);
    for (let rest = waiting; rest !== 0; rest &= rest - 1) {
      if (reaches[lowestBit(rest)] > reaches[child]) child = lowestBit(rest);
    }
    if ((free >> wanted[child]) & 1) {
      childInSlot[into + wanted[child]] = child;
      waiting ^= 1 << child;
      free ^= 1 << wanted[child];
    } else chooseAgain(centres, child, free);
  }
}

function chooseAgain(offsets: Float64Array, child: number, free: number): void {
  reaches[child] = -Infinity;
  for (; free !== 0; free &= free - 1) {
    const slot = lowestBit(free);
    const reach =
      offsets[child] * (((slot << 1) & 2) - 1) +
      offsets[8 + child] * ((slot & 2) - 1) +
      offsets[16 + child] * (((slot >> 1) & 2) - 1);
    if (reach <= reaches[child]) continue;
    reaches[child] = reach;
    wanted[child] = slot;
  }
}
