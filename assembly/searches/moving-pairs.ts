// Two meshes over one piece of their motion, for src/search/pair-search.ts. Each sees the other move along straight lines.

import { add, first, greater, lesser, mul, sub } from '../base/lanes';
import { DESK, TRIANGLE } from '../generated';
import { Affine, Lens } from '../pairs/lens';
import { popPair, pushPairs, reportPair, startPairs } from '../pairs/pair-stack';
import { otherThan, Side, sideA, sideB } from '../pairs/side';
import { NEVER, Prism } from '../probes/prism';
import { Slabs } from '../probes/slabs';
import { rootOf } from '../tree/mesh-walk';
import { gridOf } from '../tree/node';

const slabs = changetype<Slabs>(memory.data(offsetof<Slabs>(), 16));
const prism = changetype<Prism>(memory.data(offsetof<Prism>(), 16));

/** The next triangles to try of the two leaves at hand. There are none once `nextA` is at `endA`. */
let nextA: usize = 0;
let endA: usize = 0;
let nextB: usize = 0;

export function startMovingPair(copyA: usize, copyB: usize): bool {
  nextA = endA;
  return startPairs(copyA, copyB);
}

export function nextMovingPair(): bool {
  slabs.setLimit(load<f64>(DESK.limit));
  while (nextA < endA || findLeaves()) {
    const a = nextA;
    const b = nextB;
    nextB += TRIANGLE.size;
    if (nextB === sideB.leafEnd) {
      nextB = sideB.leafStart;
      nextA += TRIANGLE.size;
    }
    if (!mayReach(b, a, sideA.lens) || !mayReach(a, b, sideB.lens)) continue;
    reportPair(a, b);
    return true;
  }
  return false;
}

function findLeaves(): bool {
  while (popPair(first(slabs.limit))) {
    if (sideA.isLeaf && sideB.isLeaf) {
      nextA = sideA.leafStart;
      endA = sideA.leafEnd;
      nextB = sideB.leafStart;
      return true;
    }
    open(sideB.isLeaf || (!sideA.isLeaf && sideA.area >= sideB.area) ? sideA : sideB);
  }
  return false;
}

function open(opened: Side): void {
  const kept = otherThan(opened);
  const lens = opened.lens;
  const origin = lens.before.apply(kept.centre);
  const half = add(greater(lens.before.spread(kept.half), lens.after.spread(kept.half)), lens.pad);
  slabs.aimSlabs(origin, sub(lens.after.apply(kept.centre), origin), half, gridOf(rootOf(opened.copy)), false);
  pushPairs(opened, opened.node, slabs.testSlabs(opened.node, gridOf(opened.node)));
}

function mayReach(mover: usize, onto: usize, lens: Lens): bool {
  const weight = lens.weight;
  prism.enclose(
    mul(v128.load(onto, TRIANGLE.a), weight),
    mul(v128.load(onto, TRIANGLE.b), weight),
    mul(v128.load(onto, TRIANGLE.c), weight),
    mul(lens.pad, weight),
  );
  const a0 = heightsOf(mover + TRIANGLE.a, lens.before, weight);
  const b0 = heightsOf(mover + TRIANGLE.b, lens.before, weight);
  const c0 = heightsOf(mover + TRIANGLE.c, lens.before, weight);
  const a1 = heightsOf(mover + TRIANGLE.a, lens.after, weight);
  const b1 = heightsOf(mover + TRIANGLE.b, lens.after, weight);
  const c1 = heightsOf(mover + TRIANGLE.c, lens.after, weight);
  const entry = prism.entryOf(
    lesser(lesser(a0, b0), c0),
    greater(greater(a0, b0), c0),
    lesser(lesser(a1, b1), c1),
    greater(greater(a1, b1), c1),
    slabs.limit,
  );
  return entry !== NEVER;
}

function heightsOf(corner: usize, map: Affine, weight: v128): v128 {
  return prism.heightsOf(mul(map.apply(v128.load(corner)), weight));
}
