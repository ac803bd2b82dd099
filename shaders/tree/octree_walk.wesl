// A walk of an octree. Its caller owns the state, and puts its own probe to each node that `nextNode` names.

import package::generated::{loadNode, Node, NODE_ROWS, NONE, unpackOctreeDetails};
import package::tree::effort::{effort, isWornOut};
import package::tree::node::{hasPending, nearestTwo, nextSlot, ORDER_BITS, orderOf, Passed};
import package::tree::stack::{emptyStack, popped, pushed, Stack};

struct OctreeWalk {
  // A level is its node's first inner child and what is pending there.
  firstChild: u32,
  pending: u32,
  firstChildAbove: Stack,
  pendingAbove: Stack,
  // No child that is pending at this level ranks below this.
  rank: u32,
  // The last node's first triangle, a bit for each of its triangles, and those of them that are pending.
  leafFirst: u32,
  leafBits: u32,
  leafPending: u32,
}

// The root is entered as the only child of a node that isn't there.
const ONLY_ROOT = 1u | (1u << ORDER_BITS);

// What is left of a node: its slots' order, which slots hold nodes, and the leading bits of the second nearest's rank.
fn pendingOf(slots: u32, nearest: vec2u, inner: u32) -> u32 {
  return orderOf(slots, nearest.x) | (inner << ORDER_BITS) | ((nearest.y >> 18u) << 19u);
}

fn leastRankAfterFirst(pending: u32) -> u32 {
  return (pending >> 19u) << 18u;
}

fn startOctree() -> OctreeWalk {
  return OctreeWalk(0u, ONLY_ROOT, emptyStack(1u), emptyStack(2u), 0u, 0u, 0u, 0u);
}

// Each bit three times over.
fn tripled(slots: u32) -> u32 {
  var bits = (slots | (slots << 8u)) & 0x00f00fu;
  bits = (bits | (bits << 4u)) & 0x0c30c3u;
  bits = (bits | (bits << 2u)) & 0x249249u;
  return bits * 7u;
}

fn isOctreeDone(walk: ptr<function, OctreeWalk>) -> bool {
  return (*walk).leafPending == 0u && !hasPending((*walk).pending | (*walk).pendingAbove.top);
}

// Whether a node must be visited before there can be another triangle.
fn needsNode(walk: ptr<function, OctreeWalk>) -> bool {
  return (*walk).leafPending == 0u && !isOctreeDone(walk) && !isWornOut();
}

// The index of the next node that may rank no higher than `highest`. NONE also after going up to a level that has none.
fn nextNode(walk: ptr<function, OctreeWalk>, highest: f32) -> u32 {
  if (!hasPending((*walk).pending) || (*walk).rank > bitcast<u32>(highest)) {
    (*walk).pending = (*walk).pendingAbove.top;
    (*walk).firstChild = (*walk).firstChildAbove.top;
    (*walk).rank = leastRankAfterFirst((*walk).pending);
    (*walk).pendingAbove = popped((*walk).pendingAbove);
    (*walk).firstChildAbove = popped((*walk).firstChildAbove);
  }
  if (!hasPending((*walk).pending) || (*walk).rank > bitcast<u32>(highest)) {
    return NONE;
  }
  let pending = (*walk).pending;
  (*walk).pending = pending & (pending - 1u);
  (*walk).rank = leastRankAfterFirst(pending);
  return (*walk).firstChild + countOneBits((pending >> ORDER_BITS) & ((1u << nextSlot(pending)) - 1u));
}

fn loadOctreeNode(firstNode: u32, index: u32) -> Node {
  return loadNode(firstNode + NODE_ROWS * index);
}

fn enterNode(walk: ptr<function, OctreeWalk>, node: Node, passed: Passed) {
  let details = unpackOctreeDetails(node.details);
  let inner = node.slots & 255u;
  // Most nodes lead to no others, and then the walk stays at their parent and spares itself a push and a pop.
  if ((passed.slots & inner) != 0u) {
    if (hasPending((*walk).pending)) {
      (*walk).pendingAbove = pushed((*walk).pendingAbove, (*walk).pending);
      (*walk).firstChildAbove = pushed((*walk).firstChildAbove, (*walk).firstChild);
    }
    let nearest = nearestTwo(passed, passed.slots & inner);
    (*walk).firstChild = details.firstChild;
    (*walk).pending = pendingOf(passed.slots & inner, nearest, inner);
    (*walk).rank = nearest.x & ~7u;
  }
  (*walk).leafFirst = details.firstTriangle;
  (*walk).leafBits = details.triangleBits;
  (*walk).leafPending = tripled(passed.slots) & details.triangleBits;
  effort.steps++;
  effort.nodes++;
}

// A pending triangle, or NONE.
fn takeTriangle(walk: ptr<function, OctreeWalk>) -> u32 {
  let pending = (*walk).leafPending;
  if (pending == 0u) {
    return NONE;
  }
  (*walk).leafPending = pending & (pending - 1u);
  effort.steps++;
  effort.triangles++;
  return (*walk).leafFirst + countOneBits((*walk).leafBits & (pending - 1u) & ~pending);
}
