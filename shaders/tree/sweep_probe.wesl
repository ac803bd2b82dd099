// A box that moves along a line, for the tree walks. Its limit is a fraction of the way.

import package::generated::{Node, NONE, POSITION_ERROR};
import package::geometry::arithmetic::{EPSILON, largest, Position, TINY};
import package::scene::bindings::scene;
import package::tree::body_walk::{BodyWalk, enterBodyNode, loadBodyNode, stepBodies};
import package::tree::node::{bitsOf, cells, cornerFrom, firstSides, lastSides, Passed};
import package::tree::octree_walk::{enterNode, loadOctreeNode, needsNode, nextNode, OctreeWalk, takeTriangle};

struct SweepProbe {
  origin: Position,
  // The reciprocal of the travel.
  perUnit: vec3f,
  // The box's half sizes, as fractions of the travel.
  pad: vec3f,
}

// Covers the ten roundings between a cell and its fraction, in shares of the travel, the box and the node.
const SLAB_ERROR = 32.0 * EPSILON;

// `reach` bounds the distance from the origin of the tree's space to any of its boxes.
fn sweepProbe(origin: Position, travel: vec3f, half: vec3f, reach: f32) -> SweepProbe {
  // No fraction overflows if the travel is at least this along every axis.
  let least = 0x1p-60f * (largest(abs(origin.high) + half) + reach) + TINY;
  let perUnit = 1.0 / select(travel, vec3f(least), abs(travel) < vec3f(least));
  let pad = (half + SLAB_ERROR * (half + abs(travel)) + 4.0 * least) * abs(perUnit);
  return SweepProbe(origin, perUnit, pad);
}

fn worldSweep(origin: Position, travel: vec3f, half: vec3f) -> SweepProbe {
  return sweepProbe(origin, travel, half + POSITION_ERROR * abs(origin.high), scene.worldReach);
}

fn latestEntry(near: vec3u, perCell: vec3f, entry: vec3f) -> vec4f {
  return max(
    max(cells(near.x) * perCell.x + entry.x, cells(near.y) * perCell.y + entry.y),
    max(cells(near.z) * perCell.z + entry.z, vec4f(0.0)),
  );
}

fn earliestExit(far: vec3u, perCell: vec3f, exit: vec3f, limit: f32) -> vec4f {
  return min(
    min(cells(far.x) * perCell.x + exit.x, cells(far.y) * perCell.y + exit.y),
    min(cells(far.z) * perCell.z + exit.z, vec4f(limit)),
  );
}

fn sweepChildren(probe: SweepProbe, limit: f32, node: Node) -> Passed {
  let corner = cornerFrom(node, probe.origin) * probe.perUnit;
  let perCell = node.cell * probe.perUnit;
  let pad = probe.pad + (256.0 * SLAB_ERROR) * abs(perCell);
  let backward = probe.perUnit < vec3f(0.0);
  let a = firstSides(node);
  let b = lastSides(node);
  let entryA = latestEntry(select(a.low, a.high, backward), perCell, corner - pad);
  let entryB = latestEntry(select(b.low, b.high, backward), perCell, corner - pad);
  let first = bitsOf(entryA <= earliestExit(select(a.high, a.low, backward), perCell, corner + pad, limit));
  let last = bitsOf(entryB <= earliestExit(select(b.high, b.low, backward), perCell, corner + pad, limit));
  return Passed((first | (last << 4u)) & (node.slots >> 8u), entryA, entryB);
}

// The index of the next body whose box the probe reaches within the limit, or NONE.
fn sweepToBody(walk: ptr<function, BodyWalk>, probe: SweepProbe, limit: f32) -> u32 {
  var found = NONE;
  loop {
    let step = stepBodies(walk);
    if (!step.isNode) {
      found = step.index;
      break;
    }
    let node = loadBodyNode(step.index);
    enterBodyNode(walk, step.index, node, sweepChildren(probe, limit, node));
  }
  return found;
}

fn sweepNode(walk: ptr<function, OctreeWalk>, firstNode: u32, probe: SweepProbe, limit: f32) {
  let index = nextNode(walk, max(limit, TINY));
  if (index != NONE) {
    let node = loadOctreeNode(firstNode, index);
    enterNode(walk, node, sweepChildren(probe, limit, node));
  }
}

// The next triangle whose leaf the probe reaches within the limit, or NONE.
fn sweepToTriangle(walk: ptr<function, OctreeWalk>, firstNode: u32, probe: SweepProbe, limit: f32) -> u32 {
  while (needsNode(walk)) {
    sweepNode(walk, firstNode, probe, limit);
  }
  return takeTriangle(walk);
}

// The same, but NONE also after one node. Where triangles are cheap to test, threads then wait less for each other.
fn sweepOneStep(walk: ptr<function, OctreeWalk>, firstNode: u32, probe: SweepProbe, limit: f32) -> u32 {
  if ((*walk).leafPending == 0u) {
    sweepNode(walk, firstNode, probe, limit);
  }
  return takeTriangle(walk);
}
