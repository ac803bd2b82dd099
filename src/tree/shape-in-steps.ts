import { countingTo } from '../base/arrays.js';
import { INNER_SLOT, shapeTree, type TreeShape } from './shape-tree.js';
import { Splitter } from './splitter.js';

/** The items that one step shapes, and those that it cuts in two. */
const PIECE = 2 ** 11;
const LONG_RUN = 2 ** 13;

/** `shapeTree` for the items 0, 1, 2 and so on, pausing every millisecond or two. It uses `boxes` up. */
export function* shapeInSteps(
  boxes: Float32Array,
  leafSize: number,
  maxDepth: number,
  isHasty: boolean,
): Generator<void, TreeShape> {
  const order = countingTo(boxes.length / 6);
  const splitter = new Splitter(boxes, order);
  const slots: number[] = [];

  function* shapeRun(from: number, to: number, levels: number): Generator<void, void> {
    // Or else lopsided cuts have left only just enough levels.
    if (to - from <= PIECE || to - from > leafSize * 8 ** (levels - 1)) {
      const shape = shapeTree(boxes.subarray(6 * from, 6 * to), order.subarray(from, to), leafSize, levels, isHasty);
      order.set(shape.order, from);
      for (const kind of shape.slots) slots.push(kind);
      yield;
      return;
    }
    const cuts = [from, to];
    while (cuts.length <= 8) {
      const lengths = cuts.slice(1).map((end, i) => end - cuts[i]);
      const longest = lengths.indexOf(Math.max(...lengths));
      if (lengths[longest] <= PIECE) break;
      cuts.splice(longest + 1, 0, splitter.split(cuts[longest], cuts[longest + 1]));
      if (lengths[longest] > LONG_RUN) yield;
    }
    for (let slot = 1; slot <= 8; slot++) slots.push(slot < cuts.length ? INNER_SLOT : 0);
    for (let i = 1; i < cuts.length; i++) yield* shapeRun(cuts[i - 1], cuts[i], levels - 1);
  }

  yield* shapeRun(0, order.length, maxDepth);
  return { slots: new Uint8Array(slots), order };
}
