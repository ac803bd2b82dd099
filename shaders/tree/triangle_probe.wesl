// A triangle at rest, for the octree's walk: its box and its plane. The box of a large triangle that lies askew holds
// much that is far from the triangle itself.

import package::generated::{Node, NONE};
import package::tree::effort::UNREACHED;
import package::tree::gap_probe::{GapProbe, gapRank, reachChildren};
import package::tree::node::{bitsOf, firstSides, lastSides, Passed, Sides};
import package::tree::octree_walk::{enterNode, loadOctreeNode, needsNode, nextNode, OctreeWalk, takeTriangle};
import package::tree::plane::{heightsOver, Plane};

struct TriangleProbe {
  box: GapProbe,
  // Turns a stored point into a world height along the triangle's normal.
  rise: vec3f,
  // The heights between which the triangle lies, with the error of any other.
  low: f32,
  high: f32,
}

fn squaredPlaneGaps(probe: TriangleProbe, node: Node, sides: Sides) -> vec4f {
  let over = heightsOver(Plane(probe.rise, probe.high), node, sides);
  let under = heightsOver(Plane(-probe.rise, -probe.low), node, sides);
  let gap = max(max(over, under), vec4f(0.0));
  return gap * gap;
}

fn nearChildren(probe: TriangleProbe, limit: f32, node: Node) -> Passed {
  let byBox = reachChildren(probe.box, limit, node);
  let a = max(byBox.firstRanks, squaredPlaneGaps(probe, node, firstSides(node)));
  let b = max(byBox.lastRanks, squaredPlaneGaps(probe, node, lastSides(node)));
  let within = vec4f(gapRank(limit));
  return Passed((bitsOf(a <= within) | (bitsOf(b <= within) << 4u)) & (node.slots >> 8u), a, b);
}

// The next triangle whose leaf is within the limit of both the box and the plane, or NONE.
fn nearTriangle(walk: ptr<function, OctreeWalk>, firstNode: u32, probe: TriangleProbe, limit: f32) -> u32 {
  for (var i = 0u; i < UNREACHED; i++) {
    if (!needsNode(walk)) {
      break;
    }
    let index = nextNode(walk, gapRank(limit));
    if (index != NONE) {
      let node = loadOctreeNode(firstNode, index);
      enterNode(walk, node, nearChildren(probe, limit, node));
    }
  }
  return takeTriangle(walk);
}
