// A long triangle that runs aslant fills next to none of its box, and nor do its neighbours. In a mesh of those, each node
// also gets a prism round all that is under it, along the axes of its longest triangle.

import { add, allX, allY, allZ, first, greater, mul, ROUNDING, splat, squares, sub } from '../base/lanes';
import { loadWord } from '../base/words';
import { COPY, NODE, OCTREE_DETAILS, TRIANGLE } from '../generated';
import { cornerError } from '../probes/line';
import { Prism } from '../probes/prism';
import { rootOf, trianglesOf } from './mesh-walk';
import { innerSlots } from './node';

/** A prism is as large as a node, so each lies the same way on from its node. */
export function fitPrisms(copy: usize): void {
  fit(copy, rootOf(copy));
}

/** Returns the address after the last triangle under the node. They run on from its first. */
function fit(copy: usize, node: usize): usize {
  const details = node + NODE.details;
  const start = trianglesOf(copy) + TRIANGLE.size * load<u32>(details, OCTREE_DETAILS.firstTriangle);
  let end = start + TRIANGLE.size * popcnt(load<u32>(details, OCTREE_DETAILS.triangleBits));
  const firstChild = rootOf(copy) + NODE.size * load<u32>(details, OCTREE_DETAILS.firstChild);
  for (let child: u32 = 0; child < popcnt(innerSlots(node)); child++) end = fit(copy, firstChild + NODE.size * child);

  const reach = <f32>load<f64>(copy, COPY.reach);
  const prism = changetype<Prism>(node + loadWord(copy + COPY.toPrisms));
  const longest = longestOf(start, end);
  // Scaled to about 1, as a prism needs. That leaves its axes as they are.
  const unit = splat(1 / reach);
  prism.turnTo(
    mul(v128.load(longest, TRIANGLE.a), unit),
    mul(v128.load(longest, TRIANGLE.b), unit),
    mul(v128.load(longest, TRIANGLE.c), unit),
  );
  prism.holdOnly(v128.load(start));
  for (let corner = start; corner < end; corner += TRIANGLE.b - TRIANGLE.a) prism.hold(v128.load(corner));
  prism.widen(add(splat(8 * ROUNDING * reach), cornerError(copy)));
  return end;
}

function longestOf(start: usize, end: usize): usize {
  let longest = start;
  let length: f32 = 0;
  for (let triangle = start; triangle < end; triangle += TRIANGLE.size) {
    const a = v128.load(triangle, TRIANGLE.a);
    const ab = sub(v128.load(triangle, TRIANGLE.b), a);
    const ac = sub(v128.load(triangle, TRIANGLE.c), a);
    const squared = first(greater(squares(allX(ab), allY(ab), allZ(ab)), squares(allX(ac), allY(ac), allZ(ac))));
    if (squared <= length) continue;
    length = squared;
    longest = triangle;
  }
  return longest;
}
