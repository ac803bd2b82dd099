// Keeps the triangles that could be a cast's or a point's answer. Nearly always that is one, and it waits here in case
// a better one comes; the others, ties and doubts, go to the CPU as they turn up. In a shader that is linked ALONE there
// is no CPU behind the search, and the best estimate wins.

import package::generated::{ALL, ANY, CLOSEST, DOUBTFUL, GIVEN_UP, LIKELY, NONE, ROUGH, SURE};
import package::geometry::arithmetic::NEVER;
import package::geometry::verdict::{MISS, Verdict};
import package::queries::job::{emit, params, reportEffort};
import package::scene::bindings::scene;
import package::switches::{EXACT, MOVING, SPHERES};
import package::tree::effort::{effort, isWornOut};

struct Candidates {
  item: u32,
  mode: u32,
  // No key above this is of interest. -NEVER once nothing is.
  limit: f32,
  held: Verdict,
  body: u32,
  triangle: u32,
  emitted: u32,
}

// An item with more candidates than this is better searched by the CPU than listed. A long search may list one more
// for every few steps, since the CPU would have to repeat them all.
const MOST_CANDIDATES = 48u;
const STEPS_PER_CANDIDATE = 8u;
// Marks `emitted` for good: a search that has stopped must not seem unfinished after further steps.
const TOO_MANY = 0x80000000u;

fn noCandidates(item: u32, mode: u32, limit: f32) -> Candidates {
  return Candidates(item, mode, limit, MISS, 0u, 0u, 0u);
}

@if(ALONE)
fn isFinished(found: Candidates) -> bool {
  return found.limit == -NEVER;
}

@if(!ALONE)
fn isFinished(found: Candidates) -> bool {
  return found.limit == -NEVER || isWornOut() || found.emitted >= TOO_MANY;
}

// Plain segments also take the kernel with SPHERES where a mesh has prisms, and that must not change their answers.
@if(!ALONE)
fn hasSpheres() -> bool {
  return params.radius != 0u || params.radiusAt != NONE || scene.marginCount != 0u;
}

@if(ALONE)
fn emitHeld(found: Candidates) {}

@if(!ALONE)
fn emitHeld(found: Candidates) {
  let held = found.held;
  if (EXACT) {
    emit(found.item, select(select(LIKELY, DOUBTFUL, held.high == NEVER), SURE, held.sure), found.body, found.triangle, held.high);
  } else if (held.sure || (SPHERES && hasSpheres()) || MOVING) {
    // This is the answer, and a touch must not come late.
    emit(found.item, SURE, found.body, found.triangle, select(max(held.low, 0.0), held.estimate, held.sure));
  } else {
    emit(found.item, ROUGH, found.body, found.triangle, held.estimate);
  }
}

fn offer(found: ptr<function, Candidates>, verdict: Verdict, body: u32, triangle: u32) {
  let mode = (*found).mode;
  if (verdict.low > (*found).limit || (!EXACT && mode != ALL && verdict.high >= (*found).held.high)) {
    return;
  }
  if (mode == CLOSEST) {
    (*found).limit = min((*found).limit, verdict.high);
  } else if (mode == ANY && verdict.high != NEVER) {
    (*found).limit = -NEVER;
    (*found).held = MISS;
  }
  if ((*found).held.low <= (*found).limit && (EXACT || mode == ALL)) {
    emitHeld(*found);
    (*found).emitted += u32(mode != ALL);
    (*found).emitted |= select(0u, TOO_MANY, (*found).emitted > MOST_CANDIDATES + effort.steps / STEPS_PER_CANDIDATE);
  }
  (*found).held = verdict;
  (*found).body = body;
  (*found).triangle = triangle;
}

@if(!ALONE)
fn reportCandidates(found: Candidates) {
  if (found.limit != -NEVER && isFinished(found)) {
    emit(found.item, GIVEN_UP, 0u, 0u, 0.0);
  } else if (found.held.low != NEVER) {
    emitHeld(found);
  }
  reportEffort();
}
