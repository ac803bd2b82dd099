// What the point queries share. The query's file supplies `searchBody`.

fn searchNear(query: u32) {
  let point = inputPosition(query);
  let mask = perQuery(params.mask, params.maskAt, query);
  let ignore = perQuery(params.ignore, params.ignoreAt, query);
  let probe = worldProbe(point, vec3f(0.0), vec3f(0.0));
  startCandidates(params.within);
  startBodies();
  while (!isFinished()) {
    let index = nextBody(probe, limit);
    if (index == NONE) {
      break;
    }
    let body = loadBody(index);
    let place = difference(point, body.origin);
    let isNear = norm(place - body.centre) <= (limit + body.radius) * 1.002 + 2.0 * body.slack + 16.0 * EPSILON * norm(place);
    if (isNear && (body.layers & mask) != 0u && body.id != ignore) {
      searchBody(query, body, loadShape(index), place);
    }
  }
  finishCandidates(query);
}

@compute @workgroup_size(WORKGROUP_SIZE)
fn searchPoints(@builtin(global_invocation_id) thread: vec3u) {
  stamp(thread.x);
  if (params.first + thread.x < params.end) {
    searchNear(params.first + thread.x);
  }
}
