// A walk of an octree. Its caller owns the state, and puts its own probe to each node that `nextNode` names.

import package::generated::{loadNode, MAX_DEPTH, Node, NODE_ROWS, NONE, unpackOctreeDetails};
import package::tree::effort::effort;
import package::tree::node::{hasPending, leastRankAfterFirst, nearestTwo, nextSlot, ONLY_ROOT, Passed, pendingOf};

struct OctreeWalk {
  // A level is its node's first inner child and what is pending there.
  levels: array<vec2u, MAX_DEPTH>,
  level: vec2u,
  depth: u32,
  // No child that is pending at this level ranks below this.
  rank: u32,
  // The last node's first triangle, a bit for each of its triangles, and those of them that are pending.
  leafFirst: u32,
  leafBits: u32,
  leafPending: u32,
}

fn startOctree(walk: ptr<function, OctreeWalk>) {
  (*walk).level = vec2u(0u, ONLY_ROOT);
  (*walk).depth = 0u;
  (*walk).rank = 0u;
  (*walk).leafPending = 0u;
}

// Each bit three times over.
fn tripled(slots: u32) -> u32 {
  var bits = (slots | (slots << 8u)) & 0x00f00fu;
  bits = (bits | (bits << 4u)) & 0x0c30c3u;
  bits = (bits | (bits << 2u)) & 0x249249u;
  return bits * 7u;
}

fn isOctreeDone(walk: ptr<function, OctreeWalk>) -> bool {
  return (*walk).leafPending == 0u && !hasPending((*walk).level.y) && (*walk).depth == 0u;
}

// Whether a node must be visited before there can be another triangle.
fn needsNode(walk: ptr<function, OctreeWalk>) -> bool {
  return (*walk).leafPending == 0u && !isOctreeDone(walk);
}

// The index of the next node that may rank no higher than `highest`, or NONE.
fn nextNode(walk: ptr<function, OctreeWalk>, highest: f32) -> u32 {
  while (!hasPending((*walk).level.y) || (*walk).rank > bitcast<u32>(highest)) {
    if ((*walk).depth == 0u) {
      (*walk).level.y = 0u;
      return NONE;
    }
    (*walk).depth--;
    (*walk).level = (*walk).levels[(*walk).depth];
    (*walk).rank = leastRankAfterFirst((*walk).level.y);
  }
  let level = (*walk).level;
  let rest = level.y & (level.y - 1u);
  if (hasPending(rest)) {
    (*walk).levels[(*walk).depth] = vec2u(level.x, rest);
    (*walk).depth++;
  }
  return level.x + countOneBits((level.y >> 11u) & ((1u << nextSlot(level.y)) - 1u));
}

fn loadOctreeNode(firstNode: u32, index: u32) -> Node {
  return loadNode(firstNode + NODE_ROWS * index);
}

fn enterNode(walk: ptr<function, OctreeWalk>, node: Node, passed: Passed) {
  let details = unpackOctreeDetails(node.details);
  let inner = node.slots & 255u;
  let nearest = nearestTwo(passed, passed.slots & inner);
  (*walk).level = vec2u(details.firstChild, pendingOf(passed.slots & inner, nearest, inner));
  (*walk).rank = nearest.x & ~7u;
  (*walk).leafFirst = details.firstTriangle;
  (*walk).leafBits = details.triangleBits;
  (*walk).leafPending = tripled(passed.slots) & details.triangleBits;
  effort.nodes++;
}

// A pending triangle, or NONE.
fn takeTriangle(walk: ptr<function, OctreeWalk>) -> u32 {
  let pending = (*walk).leafPending;
  if (pending == 0u) {
    return NONE;
  }
  (*walk).leafPending = pending & (pending - 1u);
  effort.triangles++;
  return (*walk).leafFirst + countOneBits((*walk).leafBits & (pending - 1u) & ~pending);
}
