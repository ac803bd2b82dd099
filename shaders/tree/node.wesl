// What both trees' walks do with a node's children. src/tree/node-layout.ts describes the nodes.

import package::generated::{Node, NONE};
import package::geometry::arithmetic::{fixed, Position};

// The children's sides in cells, for the first four slots or the last.
struct Sides {
  low: vec3u,
  high: vec3u,
}

fn firstSides(node: Node) -> Sides {
  return Sides(vec3u(node.lowX.x, node.lowY.x, node.lowZ.x), vec3u(node.highX.x, node.highY.x, node.highZ.x));
}

fn lastSides(node: Node) -> Sides {
  return Sides(vec3u(node.lowX.y, node.lowY.y, node.lowZ.y), vec3u(node.highX.y, node.highY.y, node.highZ.y));
}

// The grid's corner as seen from a probe.
fn cornerFrom(node: Node, place: Position) -> vec3f {
  return fixed(fixed(node.corner - place.high) - place.low);
}

fn cells(word: u32) -> vec4f {
  return vec4f(vec4i((vec4u(word) >> vec4u(0u, 8u, 16u, 24u)) & vec4u(255u)));
}

// One slot's side along each axis.
fn cellsOf(words: vec3u, slot: u32) -> vec3f {
  return vec3f(vec3i((words >> vec3u(8u * (slot & 3u))) & vec3u(255u)));
}

fn bitsOf(passed: vec4<bool>) -> u32 {
  let bits = select(vec4u(0u), vec4u(1u, 2u, 4u, 8u), passed);
  return bits.x | bits.y | bits.z | bits.w;
}

// The slots that a probe reaches, and each slot's rank. Each probe says which rank a limit has.
struct Passed {
  slots: u32,
  firstRanks: vec4f,
  lastRanks: vec4f,
}

// Floats that aren't negative sort as their bits do. The last three bits make way for the slot.
fn ranked(ranks: vec4f, slots: vec4u, wanted: u32) -> vec4u {
  return select((bitcast<vec4u>(ranks) & vec4u(0x7ffffff8u)) | slots, vec4u(NONE), ((vec4u(wanted) >> slots) & vec4u(1u)) == vec4u(0u));
}

// The two lowest ranks among the wanted slots.
fn nearestTwo(passed: Passed, wanted: u32) -> vec2u {
  let a = ranked(passed.firstRanks, vec4u(0u, 1u, 2u, 3u), wanted);
  let b = ranked(passed.lastRanks, vec4u(4u, 5u, 6u, 7u), wanted);
  let low4 = min(a, b);
  let high4 = max(a, b);
  let low2 = min(low4.xy, low4.zw);
  let high2 = min(max(low4.xy, low4.zw), min(high4.xy, high4.zw));
  return vec2u(min(low2.x, low2.y), min(max(low2.x, low2.y), min(high2.x, high2.y)));
}

const ORDER_BITS = 11u;

// Eight bits of slots, each moved to `slot ^ first` so that they come nearest first; and then `first`.
fn orderOf(slots: u32, nearest: u32) -> u32 {
  let first = nearest & 7u;
  var bits = slots;
  bits = select(bits, ((bits & 0x55u) << 1u) | ((bits >> 1u) & 0x55u), (first & 1u) != 0u);
  bits = select(bits, ((bits & 0x33u) << 2u) | ((bits >> 2u) & 0x33u), (first & 2u) != 0u);
  bits = select(bits, ((bits & 0x0fu) << 4u) | (bits >> 4u), (first & 4u) != 0u);
  return bits | (first << 8u);
}

fn hasPending(pending: u32) -> bool {
  return (pending & 255u) != 0u;
}

fn nextSlot(pending: u32) -> u32 {
  return firstTrailingBit(pending) ^ ((pending >> 8u) & 7u);
}
