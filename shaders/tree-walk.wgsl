// Walks of the body tree and of an octree, which hand out one body or triangle at a time. A probe file supplies
// `Probe`, `passChildren` and `rankOf`. src/mesh/node-layout.ts describes the nodes.

// The benchmark turns this on to count the work done.
override COUNT_WORK: bool = false;

// Nodes, triangles and bodies that this thread has been through, and steps of any search inside a test.
var<private> effort: vec4u;

fn isWornOut() -> bool {
  return effort.x + effort.y + effort.z + effort.w > params.effortLimit;
}

// The children's boxes in cells, four slots to a word.
struct Boxes {
  lowX: vec2u,
  lowY: vec2u,
  lowZ: vec2u,
  highX: vec2u,
  highY: vec2u,
  highZ: vec2u,
}

fn boxesOf(a: vec4u, b: vec4u, c: vec4u) -> Boxes {
  return Boxes(a.xy, a.zw, b.xy, b.zw, c.xy, c.zw);
}

fn cells(word: u32) -> vec4f {
  return vec4f(vec4i((vec4u(word) >> vec4u(0u, 8u, 16u, 24u)) & vec4u(255u)));
}

fn bitsOf(passed: vec4<bool>) -> u32 {
  let bits = select(vec4u(0u), vec4u(1u, 2u, 4u, 8u), passed);
  return bits.x | bits.y | bits.z | bits.w;
}

// The slots that a probe reaches, and each slot's rank. A slot is beyond a limit if it ranks above `rankOf(limit)`.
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

// What is left of a node: eight bits of slots, each moved to `slot ^ first` so that they come nearest first; `first`;
// which slots hold nodes; and the leading bits of the second nearest's rank.
fn pendingOf(slots: u32, nearest: vec2u, inner: u32) -> u32 {
  let first = nearest.x & 7u;
  var bits = slots;
  bits = select(bits, ((bits & 0x55u) << 1u) | ((bits >> 1u) & 0x55u), (first & 1u) != 0u);
  bits = select(bits, ((bits & 0x33u) << 2u) | ((bits >> 2u) & 0x33u), (first & 2u) != 0u);
  bits = select(bits, ((bits & 0x0fu) << 4u) | (bits >> 4u), (first & 4u) != 0u);
  return bits | (first << 8u) | (inner << 11u) | ((nearest.y >> 18u) << 19u);
}

fn leastRankAfterFirst(pending: u32) -> u32 {
  return (pending >> 19u) << 18u;
}

fn hasPending(pending: u32) -> bool {
  return (pending & 255u) != 0u;
}

fn nextSlot(pending: u32) -> u32 {
  return firstTrailingBit(pending) ^ ((pending >> 8u) & 7u);
}

// A root is entered as the only child of a node that isn't there.
const ABOVE_ROOT = vec2u(NONE, 0x801u);

// A level of the body tree is its node's row and what is pending there.
var<private> bodyLevels: array<vec2u, MAX_DEPTH>;
var<private> bodyLevel: vec2u;
var<private> bodyDepth: u32;

fn startBodies() {
  bodyLevel = ABOVE_ROOT;
  bodyDepth = 0u;
}

// The index of the next body whose box the probe reaches within the limit, or NONE.
fn nextBody(probe: Probe, limit: f32) -> u32 {
  loop {
    if (!hasPending(bodyLevel.y)) {
      if (bodyDepth == 0u) {
        break;
      }
      bodyDepth--;
      bodyLevel = bodyLevels[bodyDepth];
    }
    let slot = nextSlot(bodyLevel.y);
    bodyLevel.y &= bodyLevel.y - 1u;
    var link = 0u;
    if (bodyLevel.x != NONE) {
      link = bodyTree[bodyLevel.x + NODE_ROWS + (slot >> 2u)][slot & 3u];
    }
    if ((bodyLevel.y & (0x800u << slot)) == 0u) {
      effort.z++;
      return link;
    }
    if (hasPending(bodyLevel.y)) {
      bodyLevels[bodyDepth] = bodyLevel;
      bodyDepth++;
    }
    let at = link * BODY_NODE_ROWS;
    let slots = bodyTree[at + 1u].z;
    let passed = passChildren(probe, limit, bodyTree[at], boxesOf(bodyTree[at + 2u], bodyTree[at + 3u], bodyTree[at + 4u]), slots >> 8u);
    bodyLevel = vec2u(at, pendingOf(passed.slots, nearestTwo(passed, passed.slots), slots & 255u));
    effort.x++;
  }
  return NONE;
}

// A level of an octree is its node's first inner child and what is pending there.
var<private> octreeLevels: array<vec2u, MAX_DEPTH>;
var<private> octreeLevel: vec2u;
var<private> octreeDepth: u32;
// No child that is pending at this level ranks below this.
var<private> octreeRank: u32;
// The last node's first triangle, a bit for each of its triangles, and those of them that are pending.
var<private> leafFirst: u32;
var<private> leafBits: u32;
var<private> leafPending: u32;

fn startOctree() {
  octreeLevel = vec2u(0u, ABOVE_ROOT.y);
  octreeDepth = 0u;
  octreeRank = 0u;
  leafPending = 0u;
}

// Each bit three times over.
fn tripled(slots: u32) -> u32 {
  var bits = (slots | (slots << 8u)) & 0x00f00fu;
  bits = (bits | (bits << 4u)) & 0x0c30c3u;
  bits = (bits | (bits << 2u)) & 0x249249u;
  return bits * 7u;
}

fn isOctreeDone() -> bool {
  return leafPending == 0u && !hasPending(octreeLevel.y) && octreeDepth == 0u;
}

// Tests the children of the next node that may be within the limit, if there is one.
fn visitNode(shape: Shape, probe: Probe, limit: f32) {
  while (!hasPending(octreeLevel.y) || octreeRank > bitcast<u32>(rankOf(limit))) {
    if (octreeDepth == 0u) {
      octreeLevel.y = 0u;
      return;
    }
    octreeDepth--;
    octreeLevel = octreeLevels[octreeDepth];
    octreeRank = leastRankAfterFirst(octreeLevel.y);
  }
  let slot = nextSlot(octreeLevel.y);
  octreeLevel.y &= octreeLevel.y - 1u;
  if (hasPending(octreeLevel.y)) {
    octreeLevels[octreeDepth] = octreeLevel;
    octreeDepth++;
  }
  let at = shape.firstNode + NODE_ROWS * (octreeLevel.x + countOneBits((octreeLevel.y >> 11u) & ((1u << slot) - 1u)));
  let links = octrees[at + 1u];
  let passed = passChildren(probe, limit, octrees[at], boxesOf(octrees[at + 2u], octrees[at + 3u], octrees[at + 4u]), links.z >> 8u);
  let inner = links.z & 255u;
  let nearest = nearestTwo(passed, passed.slots & inner);
  octreeLevel = vec2u(links.x, pendingOf(passed.slots & inner, nearest, inner));
  octreeRank = nearest.x & ~7u;
  leafFirst = links.y;
  leafBits = links.w;
  leafPending = tripled(passed.slots) & links.w;
  effort.x++;
}

// A pending triangle, or NONE.
fn takeTriangle() -> u32 {
  if (leafPending == 0u) {
    return NONE;
  }
  let below = (leafPending - 1u) & ~leafPending;
  leafPending &= leafPending - 1u;
  effort.y++;
  return leafFirst + countOneBits(leafBits & below);
}

// The next triangle whose leaf the probe reaches within the limit, or NONE.
fn nextTriangle(shape: Shape, probe: Probe, limit: f32) -> u32 {
  while (leafPending == 0u && !isOctreeDone()) {
    visitNode(shape, probe, limit);
  }
  return takeTriangle();
}

// The same, but NONE also after one node. Where triangles are cheap to test, threads then wait less for each other.
fn stepToTriangle(shape: Shape, probe: Probe, limit: f32) -> u32 {
  if (leafPending == 0u) {
    visitNode(shape, probe, limit);
  }
  return takeTriangle();
}
