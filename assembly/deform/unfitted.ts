// An unfitted node has only its own box: a negative cell, the low corner for its own, and the high one in place of its sides.

import { NODE } from '../generated';

export const HIGH_CORNER = NODE.lowX;

export function isUnfitted(node: usize): bool {
  return load<i32>(node, NODE.cell) < 0;
}

export function leaveUnfitted(node: usize, low: v128, high: v128): void {
  v128.store(node, f32x4.replace_lane(low, 3, -1), NODE.corner);
  v128.store(node, high, HIGH_CORNER);
}
