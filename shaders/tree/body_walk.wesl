// A walk of the body tree. Its caller owns the state, and puts its own probe to each node:
//   var step = stepBodies(&walk); then a body, the end, or enterBodyNode(&walk, step, passed) and another step.

import package::generated::{LINK_ROWS, loadNode, MAX_DEPTH, Node, NODE_ROWS, NONE, unpackBodyDetails};
import package::geometry::arithmetic::wordOf;
import package::scene::bindings::{nodes, scene};
import package::tree::effort::effort;
import package::tree::node::{hasPending, nearestTwo, nextSlot, ONLY_ROOT, Passed, pendingOf};

struct BodyWalk {
  // A level is its node's index and what is pending there.
  levels: array<vec2u, MAX_DEPTH>,
  level: vec2u,
  depth: u32,
  // The layers to find and, for a body that looks for pairs, its own. Branches that can't match are left out.
  mask: u32,
  layers: u32,
}

struct BodyStep {
  isNode: bool,
  // Of the node or the body. NONE at the end.
  index: u32,
}

fn startBodies(walk: ptr<function, BodyWalk>, mask: u32, layers: u32) {
  (*walk).level = vec2u(NONE, ONLY_ROOT);
  (*walk).depth = 0u;
  (*walk).mask = mask;
  (*walk).layers = layers;
}

fn stepBodies(walk: ptr<function, BodyWalk>) -> BodyStep {
  if (!hasPending((*walk).level.y)) {
    if ((*walk).depth == 0u) {
      return BodyStep(false, NONE);
    }
    (*walk).depth--;
    (*walk).level = (*walk).levels[(*walk).depth];
  }
  let level = (*walk).level;
  let slot = nextSlot(level.y);
  (*walk).level.y = level.y & (level.y - 1u);
  var link = 0u;
  if (level.x != NONE) {
    link = wordOf(nodes[scene.linksAt + LINK_ROWS * level.x + (slot >> 2u)], slot);
  }
  let isNode = (level.y & (0x800u << slot)) != 0u;
  effort.bodies += u32(!isNode);
  return BodyStep(isNode, select(~link, link, isNode));
}

fn loadBodyNode(index: u32) -> Node {
  return loadNode(scene.treeAt + NODE_ROWS * index);
}

fn enterBodyNode(walk: ptr<function, BodyWalk>, index: u32, node: Node, passed: Passed) {
  if (hasPending((*walk).level.y)) {
    (*walk).levels[(*walk).depth] = (*walk).level;
    (*walk).depth++;
  }
  let below = unpackBodyDetails(node.details);
  let matches = (below.layers & (*walk).mask) != 0u && ((*walk).layers == 0u || (below.masks & (*walk).layers) != 0u);
  let slots = select(0u, passed.slots, matches);
  (*walk).level = vec2u(index, pendingOf(slots, nearestTwo(passed, slots), node.slots & 255u));
  effort.nodes++;
}
