// Walks of the body tree and of an octree, which hand out one body or triangle at a time. A probe file supplies
// `Probe` and `passChildren`. src/mesh/node-layout.ts describes the nodes.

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

// The slots that a probe reaches, and the slot to go to first. The rest follow in the order of `slot ^ first`.
struct Passed {
  slots: u32,
  first: u32,
}

// What is left of a node: eight bits of slots, each moved to `slot ^ first`, then `first`, then which slots hold nodes.
fn pendingOf(slots: u32, first: u32, inner: u32) -> u32 {
  var bits = slots;
  bits = select(bits, ((bits & 0x55u) << 1u) | ((bits >> 1u) & 0x55u), (first & 1u) != 0u);
  bits = select(bits, ((bits & 0x33u) << 2u) | ((bits >> 2u) & 0x33u), (first & 2u) != 0u);
  bits = select(bits, ((bits & 0x0fu) << 4u) | (bits >> 4u), (first & 4u) != 0u);
  return bits | (first << 8u) | (inner << 16u);
}

fn hasPending(pending: u32) -> bool {
  return (pending & 255u) != 0u;
}

fn nextSlot(pending: u32) -> u32 {
  return firstTrailingBit(pending) ^ ((pending >> 8u) & 7u);
}

// A root is entered as the only child of a node that isn't there.
const ABOVE_ROOT = vec2u(NONE, 0x10001u);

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
    if ((bodyLevel.y & (0x10000u << slot)) == 0u) {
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
    bodyLevel = vec2u(at, pendingOf(passed.slots, passed.first, slots & 255u));
    effort.x++;
  }
  return NONE;
}

// A level of an octree is its node's first inner child and what is pending there.
var<private> octreeLevels: array<vec2u, MAX_DEPTH>;
var<private> octreeLevel: vec2u;
var<private> octreeDepth: u32;
// The last node's first triangle, a bit for each of its triangles, and those of them that are pending.
var<private> leafFirst: u32;
var<private> leafBits: u32;
var<private> leafPending: u32;

fn startOctree() {
  octreeLevel = vec2u(0u, ABOVE_ROOT.y);
  octreeDepth = 0u;
  leafPending = 0u;
}

// Each bit three times over.
fn tripled(slots: u32) -> u32 {
  var bits = (slots | (slots << 8u)) & 0x00f00fu;
  bits = (bits | (bits << 4u)) & 0x0c30c3u;
  bits = (bits | (bits << 2u)) & 0x249249u;
  return bits * 7u;
}

// The next triangle whose leaf the probe reaches within the limit, or NONE.
fn nextTriangle(shape: Shape, probe: Probe, limit: f32) -> u32 {
  while (leafPending == 0u) {
    if (!hasPending(octreeLevel.y)) {
      if (octreeDepth == 0u) {
        return NONE;
      }
      octreeDepth--;
      octreeLevel = octreeLevels[octreeDepth];
    }
    let slot = nextSlot(octreeLevel.y);
    octreeLevel.y &= octreeLevel.y - 1u;
    if (hasPending(octreeLevel.y)) {
      octreeLevels[octreeDepth] = octreeLevel;
      octreeDepth++;
    }
    let at = shape.firstNode + NODE_ROWS * (octreeLevel.x + countOneBits((octreeLevel.y >> 16u) & ((1u << slot) - 1u)));
    let links = octrees[at + 1u];
    let passed = passChildren(probe, limit, octrees[at], boxesOf(octrees[at + 2u], octrees[at + 3u], octrees[at + 4u]), links.z >> 8u);
    let inner = links.z & 255u;
    octreeLevel = vec2u(links.x, pendingOf(passed.slots & inner, passed.first, inner));
    leafFirst = links.y;
    leafBits = links.w;
    leafPending = tripled(passed.slots) & links.w;
    effort.x++;
  }
  let below = (leafPending - 1u) & ~leafPending;
  leafPending &= leafPending - 1u;
  effort.y++;
  return leafFirst + countOneBits(leafBits & below);
}
