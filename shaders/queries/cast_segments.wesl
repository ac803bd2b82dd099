// Casts that come from the CPU and go back to it.

import package::generated::{NONE, WORKGROUP_SIZE};
import package::geometry::arithmetic::fixed;
import package::geometry::hull::loadHull;
import package::queries::candidates::reportCandidates;
import package::queries::cast::{Cast, mayHitAny, searchCast};
import package::queries::input::{inputPosition, inputVector, perQuery};
import package::queries::job::{itemOf, params, queueItem, reportEffort, stamp};
@if(STORED_STACKS)
import package::tree::stack::stackOwner;

fn loadCast(item: u32) -> Cast {
  let start = inputPosition(item);
  // Float32 input comes as it is. Float64 input has its travel taken before it is rounded.
  let second = inputVector(params.endsAt + 3u * item);
  return Cast(
    start,
    fixed(select(second, second - start.high, params.lowsAt == NONE)),
    bitcast<f32>(perQuery(params.radius, params.radiusAt, item)),
    perQuery(params.mask, params.maskAt, item),
    perQuery(params.ignore, params.ignoreAt, item),
    perQuery(params.marginMask, params.marginMaskAt, item),
    0.0,
  );
}

// Broad phase: queues the casts that reach some body, so that the narrow phase has no idle threads.
@compute @workgroup_size(WORKGROUP_SIZE)
fn queueCasts(@builtin(global_invocation_id) thread: vec3u) {
  stamp(thread.x);
  let item = params.first + thread.x;
  if (item >= params.end) {
    return;
  }
  if (mayHitAny(loadCast(item))) {
    queueItem(item);
  } else {
    reportEffort();
  }
}

// Narrow phase, for the queued casts or for all.
@compute @workgroup_size(WORKGROUP_SIZE)
fn searchCasts(@builtin(global_invocation_id) thread: vec3u) {
  stamp(thread.x);
  let item = itemOf(thread.x);
  if (item != NONE) {
    @if(STORED_STACKS)
    stackOwner = thread.x;
    var shot = loadCast(item);
    @if(HULLS)
    shot.blur = loadHull(item);
    reportCandidates(searchCast(shot, item, params.mode));
  }
}
