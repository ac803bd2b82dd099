// The kernels of the body-body queries. Of each pair, the body with the smaller triangles is taken apart, a level of
// its octree each dispatch and a thread for each child, and those pieces probe the other's octree. So two big meshes
// fill the GPU, and the queue never holds more than one mesh's nodes for a pair.
// The file for pairs at rest or in motion supplies `bodyProbe`, `spheresMayMeet`, `reaches` and `searchTriangle`.

struct Pair {
  index: u32,
  whole: Body,
  wholeShape: Shape,
  piece: Body,
  pieceShape: Shape,
  // The origin of `piece`, from that of `whole`.
  shift: vec3f,
}

// `work.words` holds the pairs (two bodies and a limit), then the queue (a pair and a node of its `piece`).
fn queueAt(entry: u32) -> u32 {
  return PAIR_WORDS * params.pairCapacity + QUEUE_WORDS * entry;
}

fn enqueue(pair: u32, node: u32) {
  let entry = atomicAdd(&work.queued, 1u);
  atomicMax(&output.header[AT_QUEUED], entry + 1u);
  if (entry < params.queueCapacity) {
    atomicStore(&work.words[queueAt(entry)], pair);
    atomicStore(&work.words[queueAt(entry) + 1u], node);
  }
}

// All of a pair's threads share one limit. Floats that aren't negative sort as their bits do; 0 is kept for "stop".
fn limitOf(pair: Pair) -> f32 {
  let stored = atomicLoad(&work.words[PAIR_WORDS * pair.index + 2u]);
  return select(bitcast<f32>(max(stored, 1u) - 1u), -1.0, stored == 0u);
}

fn storedLimit(limit: f32) -> u32 {
  return select(bitcast<u32>(abs(limit)) + 1u, 0u, limit < 0.0);
}

fn emitPair(whole: u32, piece: u32, kind: u32, wholeTriangle: u32, pieceTriangle: u32, verdict: Verdict) {
  let record = claimRecord();
  if (record != NONE) {
    let at = record * PAIR_RECORD_WORDS;
    output.words[at] = whole | (kind << KIND_SHIFT);
    output.words[at + 1u] = piece;
    output.words[at + 2u] = wholeTriangle;
    output.words[at + 3u] = pieceTriangle;
    output.words[at + 4u] = bitcast<u32>(verdict.low);
    output.words[at + 5u] = bitcast<u32>(verdict.high);
  }
}

// A verdict is sure here if the triangles clearly cross, which settles every query but findIntersections.
fn offer(pair: Pair, verdict: Verdict, wholeTriangle: u32, pieceTriangle: u32) {
  if (verdict.low > limitOf(pair)) {
    return;
  }
  if (params.mode != ALL && verdict.high != NEVER) {
    let before = atomicMin(&work.words[PAIR_WORDS * pair.index + 2u], storedLimit(select(verdict.high, -1.0, verdict.sure)));
    if (before < storedLimit(verdict.low)) {
      return;
    }
  }
  emitPair(pair.whole.index, pair.piece.index, select(LIKELY, DOUBTFUL, verdict.high == NEVER), wholeTriangle, pieceTriangle, verdict);
}

// Whether the sorted pairs of words from `input[at]` hold this one.
fn isListed(at: u32, count: u32, wanted: vec2u) -> bool {
  var range = vec2u(0u, count);
  while (range.x < range.y) {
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
  // A pair of two seeds is found from both.
  let isRepeat = other.id <= body.id && (params.seedsAt == NONE || isListed(params.seedsAt, params.end, vec2u(other.index, 0u)));
  return !isRepeat && (body.layers & other.mask) != 0u && (other.layers & body.mask) != 0u
    && !isListed(0u, params.excludedCount, vec2u(min(body.id, other.id), max(body.id, other.id)));
}

// `centre` is relative to the body's origin.
fn probeRound(body: Body, centre: vec3f, half: vec3f) -> Probe {
  let pad = 0.001 * (half + abs(centre)) + 2.0 * body.slack;
  return worldProbe(Position(body.origin.high, body.origin.low + centre), vec3f(0.0), half + pad);
}

// Broad phase: a thread for each body.
@compute @workgroup_size(WORKGROUP_SIZE)
fn queuePairs(@builtin(global_invocation_id) thread: vec3u) {
  stamp(thread.x);
  if (thread.x >= params.end) {
    return;
  }
  var seed = thread.x;
  if (params.seedsAt != NONE) {
    seed = input[params.seedsAt + 2u * thread.x];
  }
  let body = loadBody(seed);
  if (body.id == 0u) {
    return;
  }
  let probe = bodyProbe(body);
  startBodies();
  for (var index = nextBody(probe, params.within); index != NONE; index = nextBody(probe, params.within)) {
    let other = loadBody(index);
    if (!passesFilters(body, other) || !spheresMayMeet(body, other)) {
      continue;
    }
    let pair = atomicAdd(&output.header[AT_PAIR_COUNT], 1u);
    if (pair > MAX_PAIRS) {
      break;
    }
    if (pair < params.pairCapacity) {
      let sides = select(vec2u(seed, index), vec2u(index, seed), grainOf(seed) < grainOf(index));
      atomicStore(&work.words[PAIR_WORDS * pair], sides.x);
      atomicStore(&work.words[PAIR_WORDS * pair + 1u], sides.y);
      atomicStore(&work.words[PAIR_WORDS * pair + 2u], storedLimit(params.within));
      enqueue(pair, 0u);
      if (params.mode == CLOSEST && !MOVING) {
        // However far apart the surfaces are, one may be inside the other.
        emitPair(sides.x, sides.y, NEARBY, 0u, 0u, MISS);
      }
    }
  }
  reportEffort();
}

fn cellOf(words: vec2u, slot: u32) -> f32 {
  return f32((select(words.x, words.y, slot > 3u) >> (8u * (slot & 3u))) & 255u);
}

fn searchChild(pair: Pair, node: u32, slot: u32) {
  let at = pair.pieceShape.firstNode + NODE_ROWS * node;
  let links = octrees[at + 1u];
  if (((links.z >> (8u + slot)) & 1u) == 0u) {
    return;
  }
  let grid = octrees[at];
  let boxes = boxesOf(octrees[at + 2u], octrees[at + 3u], octrees[at + 4u]);
  let low = vec3f(cellOf(boxes.lowX, slot), cellOf(boxes.lowY, slot), cellOf(boxes.lowZ, slot));
  let high = vec3f(cellOf(boxes.highX, slot), cellOf(boxes.highY, slot), cellOf(boxes.highZ, slot));
  let centre = floats(grid) + (low + high) * (0.5 * lastFloat(grid));
  let half = (high - low) * (0.5 * lastFloat(grid)) + 8.0 * EPSILON * (abs(floats(grid)) + 256.0 * lastFloat(grid));
  if (!reaches(pair, centre, half)) {
    return;
  }

  var first = links.y + countOneBits(links.w & ((1u << (3u * slot)) - 1u));
  var count = countOneBits((links.w >> (3u * slot)) & 7u);
  if (count == 0u) {
    let child = links.x + countOneBits(links.z & ((1u << slot) - 1u));
    enqueue(pair.index, child);
    // One triangle now brings the limit down before the child's many get their turn.
    first = octrees[pair.pieceShape.firstNode + NODE_ROWS * child + 1u].y;
    count = u32(params.mode == CLOSEST);
  }
  for (var triangle = first; triangle < first + count; triangle++) {
    searchTriangle(pair, triangle);
  }
}

// Narrow phase: eight threads for each queued node.
@compute @workgroup_size(WORKGROUP_SIZE)
fn searchPairs(@builtin(global_invocation_id) thread: vec3u) {
  stamp(thread.x);
  let entry = work.begin + thread.x / THREADS_PER_ENTRY;
  if (entry >= work.end) {
    return;
  }
  let index = atomicLoad(&work.words[queueAt(entry)]);
  let whole = loadBody(atomicLoad(&work.words[PAIR_WORDS * index]));
  let piece = loadBody(atomicLoad(&work.words[PAIR_WORDS * index + 1u]));
  let pair = Pair(index, whole, loadShape(whole.index), piece, loadShape(piece.index), difference(piece.origin, whole.origin));
  if (limitOf(pair) < 0.0) {
    return;
  }
  searchChild(pair, atomicLoad(&work.words[queueAt(entry) + 1u]), thread.x % THREADS_PER_ENTRY);
  if (isWornOut() && atomicExchange(&work.words[PAIR_WORDS * index + 2u], 0u) != 0u) {
    emitPair(whole.index, piece.index, GIVEN_UP, 0u, 0u, MISS);
  }
  reportEffort();
}
