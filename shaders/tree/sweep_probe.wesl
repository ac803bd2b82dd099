// A box that moves along a line, for the tree walks. Its limit is a fraction of the way.

import package::generated::{Node, NONE, POSITION_ERROR};
import package::geometry::arithmetic::{EPSILON, largest, Position, smallest, TINY};
import package::scene::bindings::scene;
import package::tree::body_walk::{BodyWalk, enterBodyNode, loadBodyNode, stepBodies};
import package::tree::effort::UNREACHED;
import package::tree::node::{cellsOf, cornerFrom, firstSides, lastSides, Passed, Sides};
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

// A node's grid in fractions of the travel: a cell, and where the box enters and leaves the planes through the corner.
struct Slabs {
  perCell: vec3f,
  entry: vec3f,
  exit: vec3f,
}

// Gives the fraction at which the probe enters a slot's box, and sets the slot's bit if it does so within the limit.
fn sweepSlot(slabs: Slabs, near: vec3u, far: vec3u, limit: f32, slot: u32, slots: ptr<function, u32>) -> f32 {
  let entry = max(largest(cellsOf(near, slot) * slabs.perCell + slabs.entry), 0.0);
  let exit = min(smallest(cellsOf(far, slot) * slabs.perCell + slabs.exit), limit);
  *slots |= select(0u, 1u << slot, entry <= exit);
  return entry;
}

// Slot by slot, which takes fewer registers than axis by axis.
fn sweepFour(slabs: Slabs, sides: Sides, backward: vec3<bool>, limit: f32, first: u32, slots: ptr<function, u32>) -> vec4f {
  let near = select(sides.low, sides.high, backward);
  let far = select(sides.high, sides.low, backward);
  return vec4f(
    sweepSlot(slabs, near, far, limit, first, slots),
    sweepSlot(slabs, near, far, limit, first + 1u, slots),
    sweepSlot(slabs, near, far, limit, first + 2u, slots),
    sweepSlot(slabs, near, far, limit, first + 3u, slots),
  );
}

fn sweepChildren(probe: SweepProbe, limit: f32, node: Node) -> Passed {
  let corner = cornerFrom(node, probe.origin) * probe.perUnit;
  let perCell = node.cell * probe.perUnit;
  let pad = probe.pad + (256.0 * SLAB_ERROR) * abs(perCell);
  let slabs = Slabs(perCell, corner - pad, corner + pad);
  let backward = probe.perUnit < vec3f(0.0);
  var slots = 0u;
  let first = sweepFour(slabs, firstSides(node), backward, limit, 0u, &slots);
  let last = sweepFour(slabs, lastSides(node), backward, limit, 4u, &slots);
  return Passed(slots & (node.slots >> 8u), first, last);
}

// The index of the next body whose box the probe reaches within the limit, or NONE.
fn sweepToBody(walk: ptr<function, BodyWalk>, probe: SweepProbe, limit: f32) -> u32 {
  var found = NONE;
  for (var i = 0u; i < UNREACHED; i++) {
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
  for (var i = 0u; i < UNREACHED; i++) {
    if (!needsNode(walk)) {
      break;
    }
    sweepNode(walk, firstNode, probe, limit);
  }
  return takeTriangle(walk);
}
