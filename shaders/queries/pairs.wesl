// The kernels of the body-body queries. Of each pair, the body with the smaller triangles is taken apart, a level of
// its octree each dispatch and a thread for each child, and those pieces probe the other's octree. So two big meshes
// fill the GPU, and the queue never holds more than one mesh's nodes for a pair.

import package::generated::{
  CLOSEST, ENTRY_NODE, ENTRY_PAIR, MAX_PAIRS, NEARBY, NONE, PAIR_CANDIDATES, PAIR_LEADER, PAIR_LIMIT, PAIR_PIECE, PAIR_SIZE, PAIR_WHOLE,
  THREADS_PER_NODE, unpackOctreeDetails, WORKGROUP_SIZE,
};
import package::geometry::arithmetic::{difference, EPSILON};
import package::geometry::verdict::MISS;
import package::queries::job::{countWork, input, output, params, reportEffort, stamp, work};
import package::queries::pair::{emitPair, entryAt, giveUp, Pair, pairLimit, queueNode, readLimit, storedLimit};
import package::scene::body::{Body, loadBody, loadShape, traitsOf};
import package::tree::body_walk::startBodies;
import package::tree::effort::{effort, isWornOut, UNREACHED};
import package::tree::gap_probe::reachToBody;
import package::tree::octree_walk::loadOctreeNode;
@if(IN_MOTION)
import package::queries::pairs_in_motion::{bodyProbe, broadLimit, reaches, reportsNearby, searchTriangle, spheresMayMeet};
@if(!IN_MOTION)
import package::queries::pairs_at_rest::{bodyProbe, broadLimit, reaches, reportsNearby, searchTriangle, spheresMayMeet};

// Whether the sorted pairs of words from `input[at]` hold this one.
fn isListed(at: u32, count: u32, wanted: vec2u) -> bool {
  var range = vec2u(0u, count);
  for (var halvings = 0u; halvings < UNREACHED; halvings++) {
    if (range.x >= range.y) {
      break;
    }
    let middle = (range.x + range.y) / 2u;
    let entry = vec2u(input[at + 2u * middle], input[at + 2u * middle + 1u]);
    if (all(entry == wanted)) {
      return true;
    }
    let isBefore = entry.x < wanted.x || (entry.x == wanted.x && entry.y < wanted.y);
    range = select(vec2u(range.x, middle), vec2u(middle + 1u, range.y), isBefore);
  }
  return false;
}

fn passesFilters(body: Body, other: Body) -> bool {
  // A pair of two seeds is found from both. In trials the listed bodies stand elsewhere.
  let isRepeat = (other.id <= body.id || params.trialCount > 0u)
    && (params.seedsAt == NONE || isListed(params.seedsAt, params.seedCount, vec2u(other.index, 0u)));
  return !isRepeat && (body.layers & other.mask) != 0u && (other.layers & body.mask) != 0u
    && !isListed(0u, params.excludedCount, vec2u(min(body.id, other.id), max(body.id, other.id)));
}

fn startLimit(leader: u32) {
  atomicStore(&work.words[PAIR_SIZE * leader + PAIR_LIMIT], storedLimit(params.within));
  atomicStore(&work.words[PAIR_SIZE * leader + PAIR_CANDIDATES], 0u);
}

// If the bodies may meet. `trial` is NONE for the scene's own. Returns false once there are more pairs than a call may have.
fn openPair(body: Body, index: u32, trial: u32) -> bool {
  let other = loadBody(index);
  if (other.id == 0u || !passesFilters(body, other) || !spheresMayMeet(body, other)) {
    return true;
  }
  let pair = atomicAdd(&output.header.pairs, 1u) + params.trialCount;
  if (pair < params.pairCapacity) {
    let sides = select(vec2u(body.index, index), vec2u(index, body.index), traitsOf(body.index).grain < traitsOf(index).grain);
    atomicStore(&work.words[PAIR_SIZE * pair + PAIR_WHOLE], sides.x);
    atomicStore(&work.words[PAIR_SIZE * pair + PAIR_PIECE], sides.y);
    atomicStore(&work.words[PAIR_SIZE * pair + PAIR_LEADER], min(trial, pair));
    startLimit(pair);
    queueNode(pair, 0u);
    if (reportsNearby()) {
      emitPair(sides.x, sides.y, NEARBY, 0u, 0u, MISS);
    }
  }
  return pair <= MAX_PAIRS;
}

// Broad phase: a thread for each seed. One that runs out of steps says so, and the job is repeated with fewer threads
// to a submission.
@compute @workgroup_size(WORKGROUP_SIZE)
fn queuePairs(@builtin(global_invocation_id) thread: vec3u) {
  stamp(thread.x);
  var seed = params.first + thread.x;
  if (seed >= params.end) {
    return;
  }
  var trial = NONE;
  // The seed's trial has the bodies from here up to `trialEnd` too.
  var next = 0u;
  var trialEnd = 0u;
  if (params.trialCount > 0u) {
    trial = seed / params.seedCount;
    seed += params.firstPlaced;
    next = seed + 1u;
    trialEnd = params.firstPlaced + (trial + 1u) * params.seedCount;
    startLimit(trial);
  } else if (params.seedsAt != NONE) {
    seed = input[params.seedsAt + 2u * seed];
  }
  let body = loadBody(seed);
  if (body.id == 0u || body.layers == 0u) {
    return;
  }
  let probe = bodyProbe(body);
  var walk = startBodies(body.mask, body.layers, params.seedSteps);
  for (var i = 0u; i < UNREACHED; i++) {
    var index = next;
    if (next < trialEnd && effort.steps <= params.seedSteps) {
      next++;
      effort.steps++;
    } else {
      index = reachToBody(&walk, probe, broadLimit());
    }
    if (index == NONE || !openPair(body, index, trial)) {
      break;
    }
  }
  // Most seeds are far within their steps, and need not all contend for one word.
  if (4u * effort.steps > params.seedSteps) {
    atomicMax(&output.header.seedSteps, effort.steps);
  }
  countWork();
}

fn cellOf(words: vec2u, slot: u32) -> f32 {
  return f32((select(words.x, words.y, slot > 3u) >> (8u * (slot & 3u))) & 255u);
}

fn searchChild(pair: Pair, parent: u32, slot: u32) {
  let node = loadOctreeNode(pair.pieceShape.firstNode, parent);
  if (((node.slots >> (8u + slot)) & 1u) == 0u) {
    return;
  }
  let low = vec3f(cellOf(node.lowX, slot), cellOf(node.lowY, slot), cellOf(node.lowZ, slot));
  let high = vec3f(cellOf(node.highX, slot), cellOf(node.highY, slot), cellOf(node.highZ, slot));
  let centre = node.corner + (low + high) * (0.5 * node.cell);
  let half = (high - low) * (0.5 * node.cell) + 8.0 * EPSILON * (abs(node.corner) + 256.0 * node.cell);
  if (!reaches(pair, centre, half)) {
    return;
  }

  let details = unpackOctreeDetails(node.details);
  var first = details.firstTriangle + countOneBits(details.triangleBits & ((1u << (3u * slot)) - 1u));
  var count = countOneBits((details.triangleBits >> (3u * slot)) & 7u);
  if (count == 0u) {
    let child = details.firstChild + countOneBits(node.slots & ((1u << slot) - 1u));
    queueNode(pair.index, child);
    // One triangle now brings the limit down before the child's many get their turn.
    first = unpackOctreeDetails(loadOctreeNode(pair.pieceShape.firstNode, child).details).firstTriangle;
    count = u32(params.mode == CLOSEST);
  }
  for (var i = 0u; i < UNREACHED; i++) {
    if (i == count) {
      break;
    }
    searchTriangle(pair, first + i);
  }
}

// Narrow phase: eight threads for each queued node.
@compute @workgroup_size(WORKGROUP_SIZE)
fn searchPairs(@builtin(global_invocation_id) thread: vec3u) {
  stamp(thread.x);
  let entry = work.queue.begin + thread.x / THREADS_PER_NODE;
  if (entry >= work.queue.end) {
    return;
  }
  let index = atomicLoad(&work.words[entryAt(entry) + ENTRY_PAIR]);
  let leader = atomicLoad(&work.words[PAIR_SIZE * index + PAIR_LEADER]);
  readLimit(leader);
  if (pairLimit < 0.0) {
    return;
  }
  let whole = loadBody(atomicLoad(&work.words[PAIR_SIZE * index + PAIR_WHOLE]));
  let piece = loadBody(atomicLoad(&work.words[PAIR_SIZE * index + PAIR_PIECE]));
  let pair = Pair(index, leader, whole, loadShape(whole.index), piece, loadShape(piece.index), difference(piece.origin, whole.origin));
  searchChild(pair, atomicLoad(&work.words[entryAt(entry) + ENTRY_NODE]), thread.x % THREADS_PER_NODE);
  if (isWornOut()) {
    giveUp(pair);
  }
  reportEffort();
}
