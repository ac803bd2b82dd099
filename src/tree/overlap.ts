import { NEXT_AXIS, NODE, TO_HIGH, type Nodes } from './node-layout.js';

const EVERY_OTHER_BYTE = 0x00ff00ff;
const BOTH_HALVES = 0x10001;
/** The top bit of a half-word, and as far from it as a sum may go. */
const SIGN = 0x8000;
const FARTHEST_CELL = 32000;

/**
 * A bit for each of the node's children that overlaps `box`. It compares two children to a word: each comparison is a
 * sum that leaves the top bit of its half set.
 */
export function overlappingSlots({ integers, floats }: Nodes, node: number, box: Float64Array): number {
  const at = Math.imul(node, NODE.size);
  const perCell = 1 / floats[at + NODE.cell];
  let slots02 = -1,
    slots13 = -1,
    slots46 = -1,
    slots57 = -1;
  for (let axis = 0, word = at + NODE.lowX; axis < 3; axis++, word += NEXT_AXIS / 4) {
    const corner = floats[at + axis];
    // Cutting off the fraction loses no overlap, since the children's sides are whole cells and none is negative.
    const bottom = Math.imul(SIGN - clamped((box[axis] - corner) * perCell), BOTH_HALVES);
    const top = Math.imul(SIGN + clamped((box[3 + axis] - corner) * perCell), BOTH_HALVES);
    const lowA = integers[word],
      lowB = integers[word + 1],
      highA = integers[word + TO_HIGH / 4],
      highB = integers[word + TO_HIGH / 4 + 1];
    slots02 &= (top - (lowA & EVERY_OTHER_BYTE)) & (bottom + (highA & EVERY_OTHER_BYTE));
    slots13 &= (top - ((lowA >> 8) & EVERY_OTHER_BYTE)) & (bottom + ((highA >> 8) & EVERY_OTHER_BYTE));
    slots46 &= (top - (lowB & EVERY_OTHER_BYTE)) & (bottom + (highB & EVERY_OTHER_BYTE));
    slots57 &= (top - ((lowB >> 8) & EVERY_OTHER_BYTE)) & (bottom + ((highB >> 8) & EVERY_OTHER_BYTE));
  }
  const halves =
    ((slots02 >> 15) & 0x10001) |
    ((slots13 >> 14) & 0x20002) |
    ((slots46 >> 11) & 0x100010) |
    ((slots57 >> 10) & 0x200020);
  return (halves | (halves >> 14)) & (integers[at + NODE.slots] >> 8);
}

function clamped(cell: number): number {
  return (cell > FARTHEST_CELL ? FARTHEST_CELL : cell < -FARTHEST_CELL ? -FARTHEST_CELL : cell) | 0;
}
