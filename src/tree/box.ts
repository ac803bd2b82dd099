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

/**
 * Makes each box a cube. On a flat sheet a long strip has no more area than a square, so a tree over the plain boxes may
 * be cut into strips, which bend into huge boxes.
 */
export function thicken(boxes: Float32Array): Float32Array {
  for (let at = 0; at < boxes.length; at += 6) {
    const size = Math.max(boxes[at + 3] - boxes[at], boxes[at + 4] - boxes[at + 1], boxes[at + 5] - boxes[at + 2]);
    for (let low = at; low < at + 3; low++) {
      boxes[low] = (boxes[low] + boxes[low + 3] - size) / 2;
      boxes[low + 3] = boxes[low] + size;
    }
  }
  return boxes;
}
