// Keeps the triangles that could be a query's answer. Nearly always that is one, and it waits here in case a better
// one comes; the others, ties and doubts, go to the CPU as they turn up.

// A query with more candidates than this is better searched by the CPU than listed.
const MOST_CANDIDATES = 48u;

// No key above this is of interest. -NEVER once nothing is.
var<private> limit: f32;
var<private> held: Verdict;
var<private> heldBody: u32;
var<private> heldTriangle: u32;
var<private> emitted: u32;

fn startCandidates(first: f32) {
  limit = first;
  held = MISS;
}

fn isFinished() -> bool {
  return limit == -NEVER || isWornOut() || emitted > MOST_CANDIDATES;
}

fn emitHeld(query: u32) {
  if (!EXACT) {
    emit(query, SURE, heldBody, heldTriangle, held.estimate);
  } else {
    emit(query, select(select(LIKELY, DOUBTFUL, held.high == NEVER), SURE, held.sure), heldBody, heldTriangle, held.high);
  }
}

fn offer(query: u32, verdict: Verdict, body: u32, triangle: u32) {
  if (verdict.low > limit || (!EXACT && params.mode != ALL && verdict.high >= held.high)) {
    return;
  }
  if (params.mode == CLOSEST) {
    limit = min(limit, verdict.high);
  } else if (params.mode == ANY && verdict.high != NEVER) {
    limit = -NEVER;
    held = MISS;
  }
  if (held.low <= limit && (EXACT || params.mode == ALL)) {
    emitHeld(query);
    emitted += u32(params.mode != ALL);
  }
  held = verdict;
  heldBody = body;
  heldTriangle = triangle;
}

fn finishCandidates(query: u32) {
  if (limit != -NEVER && isFinished()) {
    emit(query, GIVEN_UP, 0u, 0u, 0.0);
  } else if (held.low != NEVER) {
    emitHeld(query);
  }
  reportEffort();
}
