// Casts that come from the CPU and go back to it.

fn loadCast(query: u32) -> Cast {
  let start = inputPosition(query);
  // Float32 input comes as it is. Float64 input has its travel taken before it is rounded.
  let second = inputVector(params.endsAt + 3u * query);
  return Cast(
    start,
    fixed(select(second, second - start.high, params.lowsAt == NONE)),
    bitcast<f32>(perQuery(params.radius, params.radiusAt, query)),
    perQuery(params.mask, params.maskAt, query),
    perQuery(params.ignore, params.ignoreAt, query),
    perQuery(params.marginMask, params.marginMaskAt, query),
  );
}

fn finishMiss(query: u32) {
  reportEffort();
}

fn finishCast(query: u32, shot: Cast) {
  finishCandidates(query);
}
