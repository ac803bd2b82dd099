// findImpacts.

fn motionOf(body: Body, shift: vec3f) -> Motion {
  return loadMotion(body, loadShape(body.index), body.moves, shift);
}

fn bodyProbe(body: Body) -> Probe {
  let motion = motionOf(body, vec3f(0.0));
  let middle = 0.5 * (motion.firstCentre + motion.lastCentre);
  return probeRound(body, middle, abs(motion.lastCentre - middle) + motion.radius);
}

// A pair's two motions, from the origin of `whole`, and when they may touch.
struct Encounter {
  whole: Motion,
  piece: Motion,
  error: f32,
  times: vec2f,
}

fn encounterOf(whole: Body, piece: Body) -> Encounter {
  let a = motionOf(whole, vec3f(0.0));
  let b = motionOf(piece, difference(piece.origin, whole.origin));
  let error = movingError(a, b) + 2.0 * (whole.slack + piece.slack);
  return Encounter(a, b, error, overlapTimes(a, b, error));
}

fn spheresMayMeet(a: Body, b: Body) -> bool {
  let times = encounterOf(a, b).times;
  return times.x <= times.y;
}

// Sweeps a box of `piece` through `whole`. With a triangle, tests it against all that the box reaches; with NONE,
// says whether it reaches any.
fn sweepBox(pair: Pair, centre: vec3f, half: vec3f, pieceTriangle: u32) -> bool {
  let it = encounterOf(pair.whole, pair.piece);
  let pieces = countPieces(it.piece, it.whole, it.times, grainOf(pair.whole.index));
  for (var i = 0u; i < pieces; i++) {
    let piece = pieceOf(it.times, i, pieces);
    let probe = movingProbe(it.piece, it.whole, pair.wholeShape.reach, piece, centre, half, 2.0 * it.error);
    startOctree();
    for (var limit = limitOf(pair); limit >= piece.x && !isWornOut(); limit = limitOf(pair)) {
      let triangle = nextTriangle(pair.wholeShape, probe, limitIn(piece, limit));
      if (triangle == NONE) {
        break;
      }
      if (pieceTriangle == NONE) {
        return true;
      }
      let p = loadTriangle(pair.wholeShape, triangle);
      let q = loadTriangle(pair.pieceShape, pieceTriangle);
      offer(pair, movingTriangles(it.whole, p, it.piece, q, it.error, limit), triangle, pieceTriangle);
    }
  }
  return false;
}

fn reaches(pair: Pair, centre: vec3f, half: vec3f) -> bool {
  return sweepBox(pair, centre, half, NONE);
}

fn searchTriangle(pair: Pair, pieceTriangle: u32) {
  let t = loadTriangle(pair.pieceShape, pieceTriangle);
  let low = min(t.a, min(t.b, t.c));
  let high = max(t.a, max(t.b, t.c));
  _ = sweepBox(pair, 0.5 * (low + high), 0.5 * (high - low), pieceTriangle);
}
