// Casts from one of the caller's buffers into another. It is linked ALONE. Nothing is read back, so nothing is signed.

import package::generated::{CastHit, CastSegment, CLOSEST, NONE, WORKGROUP_SIZE};
import package::geometry::arithmetic::{fixed, NEVER, Position};
import package::queries::cast::{Cast, mayHitAny, searchCast};
import package::queries::cast_hit::{describeHit, missAt};
import package::queries::job::{itemOf, params, queueItem};

@group(1) @binding(1) var<storage, read> segments: array<CastSegment>;
@group(1) @binding(3) var<storage, read_write> hits: array<CastHit>;

fn loadCast(item: u32) -> Cast {
  let segment = segments[item];
  let start = Position(segment.start, vec3f(0.0));
  return Cast(start, fixed(segment.end - segment.start), max(segment.radius, 0.0), params.mask, segment.ignore, params.marginMask, 0.0);
}

fn castOne(item: u32) -> CastHit {
  let shot = loadCast(item);
  let found = searchCast(shot, item, CLOSEST);
  if (found.held.low == NEVER) {
    return missAt(segments[item].end);
  }
  return describeHit(shot, found);
}

// Broad phase: queues the casts that reach some body, so that the narrow phase has no idle threads.
@compute @workgroup_size(WORKGROUP_SIZE)
fn queueCasts(@builtin(global_invocation_id) thread: vec3u) {
  let item = params.first + thread.x;
  if (item >= params.end) {
    return;
  }
  if (mayHitAny(loadCast(item))) {
    queueItem(item);
  } else {
    hits[item] = missAt(segments[item].end);
  }
}

// Narrow phase, for the queued casts or for all.
@compute @workgroup_size(WORKGROUP_SIZE)
fn searchCasts(@builtin(global_invocation_id) thread: vec3u) {
  let item = itemOf(thread.x);
  if (item != NONE) {
    hits[item] = castOne(item);
  }
}
