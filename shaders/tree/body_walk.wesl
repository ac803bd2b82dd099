// A walk of the body tree. Its caller owns the state, and puts its own probe to each node:
//   var step = stepBodies(&walk); then a body, the end, or enterBodyNode(&walk, step, passed) and another step.

import package::generated::{LINK_ROWS, loadNode, Node, NODE_ROWS, NONE, unpackBodyDetails};
import package::geometry::arithmetic::wordOf;
import package::scene::bindings::{nodes, scene};
import package::tree::effort::effort;
import package::tree::node::{hasPending, nearestTwo, nextSlot, ORDER_BITS, orderOf, Passed};
import package::tree::stack::{emptyStack, popped, pushed, Stack};

struct BodyWalk {
  // A level is the order of what is pending at a node, and above that the node's index.
  level: u32,
  above: Stack,
  // The layers to find and, for a body that looks for pairs, its own. Branches that can't match are left out.
  mask: u32,
  layers: u32,
  // It ends early once the thread has taken more steps than this.
  mostSteps: u32,
}

struct BodyStep {
  isNode: bool,
  // Of the node or the body. NONE at the end.
  index: u32,
}

// The root is the only child of a node that isn't there. No tree has this many: it is rebuilt before it has 1.6 a body.
const ABOVE_ROOT = NONE >> ORDER_BITS;

fn startBodies(mask: u32, layers: u32, mostSteps: u32) -> BodyWalk {
  return BodyWalk((ABOVE_ROOT << ORDER_BITS) | 1u, emptyStack(0u), mask, layers, mostSteps);
}

fn stepBodies(walk: ptr<function, BodyWalk>) -> BodyStep {
  if (!hasPending((*walk).level)) {
    (*walk).level = (*walk).above.top;
    (*walk).above = popped((*walk).above);
  }
  let level = (*walk).level;
  if (!hasPending(level) || effort.steps > (*walk).mostSteps) {
    return BodyStep(false, NONE);
  }
  (*walk).level = level & (level - 1u);
  let parent = level >> ORDER_BITS;
  var link = 0u;
  if (parent != ABOVE_ROOT) {
    let slot = nextSlot(level);
    link = wordOf(nodes[scene.linksAt + LINK_ROWS * parent + (slot >> 2u)], slot);
  }
  let isNode = bitcast<i32>(link) >= 0i;
  effort.steps++;
  effort.bodies += u32(!isNode);
  return BodyStep(isNode, select(~link, link, isNode));
}

fn loadBodyNode(index: u32) -> Node {
  return loadNode(scene.treeAt + NODE_ROWS * index);
}

fn enterBodyNode(walk: ptr<function, BodyWalk>, index: u32, node: Node, passed: Passed) {
  effort.nodes++;
  let below = unpackBodyDetails(node.details);
  let matches = (below.layers & (*walk).mask) != 0u && ((*walk).layers == 0u || (below.masks & (*walk).layers) != 0u);
  if (!matches || passed.slots == 0u) {
    return;
  }
  if (hasPending((*walk).level)) {
    (*walk).above = pushed((*walk).above, (*walk).level);
  }
  (*walk).level = (index << ORDER_BITS) | orderOf(passed.slots, nearestTwo(passed, passed.slots).x);
}
