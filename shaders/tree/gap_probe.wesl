// A box at rest, for the tree walks. Its limit is a world distance.

import package::generated::{Node, NONE, POSITION_ERROR};
import package::geometry::arithmetic::{EPSILON, Position, TINY};
import package::scene::body::traitsOf;
import package::tree::body_walk::{BodyWalk, enterBodyNode, loadBodyNode, stepBodies};
import package::tree::effort::UNREACHED;
import package::tree::node::{bitsOf, cells, cornerFrom, firstSides, lastSides, Passed, Sides};
import package::tree::octree_walk::{enterNode, loadOctreeNode, needsNode, nextNode, OctreeWalk, takeTriangle};

struct GapProbe {
  centre: Position,
  half: vec3f,
  // Turns gaps along the tree's axes into a lower bound on the world distance.
  weight: vec3f,
}

// Covers the five roundings between a cell and its gap, in shares of the distance, the box and the node.
const GAP_ERROR = 8.0 * EPSILON;

fn worldGap(centre: Position, half: vec3f) -> GapProbe {
  return GapProbe(centre, half + POSITION_ERROR * abs(centre.high), vec3f(1.0));
}

// `centre` and `half` are in the body's stored space.
fn storedGap(body: u32, centre: vec3f, half: vec3f) -> GapProbe {
  return GapProbe(Position(centre, vec3f(0.0)), half, traitsOf(body).gapWeight);
}

fn axisGaps(low: u32, high: u32, cell: f32, corner: f32, half: f32, weight: f32) -> vec4f {
  let gap = max(max(cells(low) * cell + corner, -(cells(high) * cell + corner)) - half, vec4f(0.0)) * weight;
  return gap * gap;
}

fn squaredGaps(sides: Sides, cell: f32, corner: vec3f, half: vec3f, weight: vec3f) -> vec4f {
  return axisGaps(sides.low.x, sides.high.x, cell, corner.x, half.x, weight.x)
    + axisGaps(sides.low.y, sides.high.y, cell, corner.y, half.y, weight.y)
    + axisGaps(sides.low.z, sides.high.z, cell, corner.z, half.z, weight.z);
}

fn gapRank(limit: f32) -> f32 {
  return limit * limit * (1.0 + 2.0 * GAP_ERROR) + TINY;
}

fn reachChildren(probe: GapProbe, limit: f32, node: Node) -> Passed {
  let corner = cornerFrom(node, probe.centre);
  let half = probe.half + GAP_ERROR * (probe.half + abs(corner) + 256.0 * node.cell) + TINY;
  let a = squaredGaps(firstSides(node), node.cell, corner, half, probe.weight);
  let b = squaredGaps(lastSides(node), node.cell, corner, half, probe.weight);
  let within = vec4f(gapRank(limit));
  return Passed((bitsOf(a <= within) | (bitsOf(b <= within) << 4u)) & (node.slots >> 8u), a, b);
}

// The index of the next body whose box the probe reaches within the limit, or NONE.
fn reachToBody(walk: ptr<function, BodyWalk>, probe: GapProbe, limit: f32) -> u32 {
  var found = NONE;
  for (var i = 0u; i < UNREACHED; i++) {
    let step = stepBodies(walk);
    if (!step.isNode) {
      found = step.index;
      break;
    }
    let node = loadBodyNode(step.index);
    enterBodyNode(walk, step.index, node, reachChildren(probe, limit, node));
  }
  return found;
}

fn reachNode(walk: ptr<function, OctreeWalk>, firstNode: u32, probe: GapProbe, limit: f32) {
  let index = nextNode(walk, gapRank(limit));
  if (index != NONE) {
    let node = loadOctreeNode(firstNode, index);
    enterNode(walk, node, reachChildren(probe, limit, node));
  }
}

// The next triangle whose leaf the probe reaches within the limit, or NONE.
fn reachToTriangle(walk: ptr<function, OctreeWalk>, firstNode: u32, probe: GapProbe, limit: f32) -> u32 {
  for (var i = 0u; i < UNREACHED; i++) {
    if (!needsNode(walk)) {
      break;
    }
    reachNode(walk, firstNode, probe, limit);
  }
  return takeTriangle(walk);
}
