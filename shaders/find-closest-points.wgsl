// `point` is relative to the body's origin.
fn searchBody(query: u32, body: Body, shape: Shape, point: vec3f) {
  let blur = absolute(shape.toStored) * (6.0 * EPSILON * abs(point) + 2.0 * body.slack);
  let probe = storedProbe(body, fixed(shape.toStored * point), blur);
  startOctree();
  while (!isFinished()) {
    let triangle = nextTriangle(shape, probe, limit);
    if (triangle == NONE) {
      break;
    }
    let stored = loadTriangle(shape, triangle);
    let error = RESTING_ERROR * (mappedSize(shape.toWorld, stored) + norm(point)) + 2.0 * body.slack + TINY;
    let gap = gapToOrigin(mapTriangle(shape.toWorld, -point, stored), limit + 2.0 * error);
    var verdict = distanceVerdict(gap.width, error);
    // So near to the greatest distance, it may yet prove to be beyond.
    verdict.high = select(verdict.high, NEVER, verdict.high > params.within);
    offer(query, verdict, body.index, triangle);
  }
}
