// Two meshes at rest, for src/search/pair-search.ts. The larger place of a pair is opened until either is a leaf. Then each
// of that leaf's triangles goes down the other's tree on its own.

import { add, allX, allY, allZ, first, mul, positive, size, splat, squares, sub } from '../base/lanes';
import { DESK, TRIANGLE } from '../generated';
import { leastDistanceIfLevel, placedDistance, placeFirst, placeSecond } from '../pairs/distance';
import { popPair, pushPairs, reportPair, startPairs } from '../pairs/pair-stack';
import { otherThan, Side, sideA, sideB } from '../pairs/side';
import { Gaps } from '../probes/gaps';
import { TriangleProbe } from '../probes/triangle';
import { boxes } from '../tree/boxes';
import { meshWalk } from '../tree/mesh-walk';
import { gridOf, innerSlots } from '../tree/node';

const boxProbe = changetype<Gaps>(memory.data(offsetof<Gaps>(), 16));
const triangleProbe = changetype<TriangleProbe>(memory.data(offsetof<TriangleProbe>(), 16));

/** The side whose leaf is going down the other's tree: the triangle at hand, and the leaf's last. */
let diver = sideA;
let triangle: usize = 0;
let lastTriangle: usize = 0;
let isByDistance = false;

/** The lenses' weights are in a unit of which the world's is `DESK.reach`. */
export function startRestingPair(copyA: usize, copyB: usize): bool {
  boxProbe.unit = triangleProbe.unit = 1 / load<f64>(DESK.reach);
  meshWalk.open(copyA);
  triangle = lastTriangle;
  return startPairs(copyA, copyB);
}

export function nextRestingPair(): bool {
  prepareProbes(false);
  const found = nextTriangle();
  if (found !== 0) reportPair(diver === sideA ? triangle : found, diver === sideA ? found : triangle);
  return found !== 0;
}

/** Passes over the pairs that would not beat the desk's: by distance, then by A's number, then by B's. */
export function nextNearerPair(): bool {
  prepareProbes(true);
  let placedA: usize = 0;
  let placedB: usize = 0;
  for (let found = nextTriangle(); found !== 0; found = nextTriangle()) {
    const a = diver === sideA ? triangle : found;
    const b = diver === sideA ? found : triangle;
    if (a !== placedA) placeFirst((placedA = a), sideA.copy);
    if (b !== placedB) placeSecond((placedB = b), sideB.copy);
    if (!ranksFirst(leastDistanceIfLevel(), a, b) || !ranksFirst(placedDistance(), a, b)) continue;
    reportPair(a, b);
    return true;
  }
  return false;
}

function ranksFirst(distance: f64, a: usize, b: usize): bool {
  const best = load<f64>(DESK.bestDistance);
  if (distance !== best) return distance < best && distance <= load<f64>(DESK.limit);
  const order = sideA.numberOf(a) - load<f64>(DESK.bestNumberA);
  return order < 0 || (order === 0 && sideB.numberOf(b) < load<f64>(DESK.bestNumberB));
}

function prepareProbes(byDistance: bool): void {
  isByDistance = byDistance;
  boxProbe.setLimit(load<f64>(DESK.limit));
  triangleProbe.limit = boxProbe.limit;
}

/** The address of the next triangle that the diver's may reach, or 0. */
function nextTriangle(): usize {
  while (true) {
    const found = meshWalk.next<TriangleProbe>(triangleProbe);
    if (found !== 0) return found;
    if (triangle < lastTriangle) triangle += TRIANGLE.size;
    else if (!findLeaf()) return 0;
    const other = otherThan(diver);
    triangleProbe.aim(triangle, other.lens);
    if (other.isLeaf) meshWalk.startAtLeaf(other.parent, other.slot);
    else meshWalk.startAt(other.node);
  }
}

function findLeaf(): bool {
  while (popPair(first(boxProbe.limit))) {
    const larger = sideA.area >= sideB.area ? sideA : sideB;
    const leaf = larger.isLeaf ? larger : otherThan(larger);
    if (leaf.isLeaf) {
      diver = leaf;
      triangle = leaf.leafStart;
      lastTriangle = leaf.leafEnd - TRIANGLE.size;
      meshWalk.open(otherThan(leaf).copy);
      return true;
    }
    // In a search by distance a leaf is near many others. Reaching it sooner spares aiming its triangles at each in turn.
    const opened = isByDistance && innerSlots(otherThan(larger).node) === 0 ? otherThan(larger) : larger;
    open(opened, otherThan(opened));
  }
  return false;
}

/** Tests the children along the axes of both bodies. */
function open(opened: Side, kept: Side): void {
  const lens = opened.lens;
  const node = opened.node;
  boxProbe.weight = lens.weight;
  boxProbe.aimGaps(lens.before.apply(kept.centre), add(lens.before.spread(kept.half), lens.pad));
  const passed = boxProbe.testGaps(node, gridOf(node));
  const near = (passed & 15 ? testAgainst(kept, node, 0) : 0) | (passed >> 4 ? testAgainst(kept, node, 1) : 0);
  pushPairs(opened, node, passed & near);
}

function testAgainst(kept: Side, node: usize, half: i32): u32 {
  const lens = kept.lens;
  const map = lens.before;
  const shift = sub(map.shift, kept.centre);
  const reach = add(kept.half, lens.pad);
  boxes.load(node, half, splat(0), splat(1));
  const x = gapsAlong(allX(map.x), allX(map.y), allX(map.z), allX(shift), allX(reach));
  const y = gapsAlong(allY(map.x), allY(map.y), allY(map.z), allY(shift), allY(reach));
  const z = gapsAlong(allZ(map.x), allZ(map.y), allZ(map.z), allZ(shift), allZ(reach));
  const weight = lens.weight;
  return boxProbe.raiseKeys(half, squares(mul(x, allX(weight)), mul(y, allY(weight)), mul(z, allZ(weight))));
}

function gapsAlong(x: v128, y: v128, z: v128, shift: v128, reach: v128): v128 {
  const centres = add(add(mul(boxes.x, x), mul(boxes.y, y)), add(mul(boxes.z, z), shift));
  const halves = add(add(mul(boxes.halfX, size(x)), mul(boxes.halfY, size(y))), add(mul(boxes.halfZ, size(z)), reach));
  return positive(sub(size(centres), halves));
}
