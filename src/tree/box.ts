// Boxes in flat arrays: three lows, then three highs.

export function clearBox(boxes: Float64Array, at: number): void {
  boxes[at] = boxes[at + 1] = boxes[at + 2] = Infinity;
  boxes[at + 3] = boxes[at + 4] = boxes[at + 5] = -Infinity;
}

export function growBox(boxes: Float64Array, at: number, others: Float64Array, other: number): void {
  for (let i = 0; i < 3; i++) {
    if (others[other + i] < boxes[at + i]) boxes[at + i] = others[other + i];
    if (others[other + 3 + i] > boxes[at + 3 + i]) boxes[at + 3 + i] = others[other + 3 + i];
  }
}

/** Half the surface area: in proportion to the chance that a random line crosses the box. */
export function boxArea(boxes: Float64Array, at: number): number {
  const x = boxes[at + 3] - boxes[at];
  const y = boxes[at + 4] - boxes[at + 1];
  const z = boxes[at + 5] - boxes[at + 2];
  return x * y + y * z + z * x;
}

/** Distance from the origin to the farthest corner. */
export function reachOf(box: Float64Array): number {
  return Math.hypot(Math.max(-box[0], box[3]), Math.max(-box[1], box[4]), Math.max(-box[2], box[5]));
}
