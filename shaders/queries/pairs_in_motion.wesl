// findImpacts.

import package::generated::NONE;
import package::geometry::advance::movingTriangles;
import package::geometry::arithmetic::difference;
import package::geometry::motion::{countPieces, limitIn, Motion, movingError, overlapTimes, pieceOf};
import package::queries::pair::{limitOf, offerPair, Pair, probeRound};
import package::scene::body::{Body, loadMotion, loadShape, loadTriangle, traitsOf};
import package::tree::effort::isWornOut;
import package::tree::gap_probe::GapProbe;
import package::tree::moving_probe::movingProbe;
import package::tree::octree_walk::{OctreeWalk, startOctree};
import package::tree::sweep_probe::sweepToTriangle;

fn motionOf(body: Body, shift: vec3f) -> Motion {
  return loadMotion(body, loadShape(body.index), body.moves, shift);
}

// The bodies' bounds hold their motion, so they must overlap.
fn broadLimit() -> f32 {
  return 0.0;
}

fn reportsNearby() -> bool {
  return false;
}

fn bodyProbe(body: Body) -> GapProbe {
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
fn sweepBox(walk: ptr<function, OctreeWalk>, pair: Pair, centre: vec3f, half: vec3f, pieceTriangle: u32) -> bool {
  let it = encounterOf(pair.whole, pair.piece);
  let pieces = countPieces(it.piece, it.whole, it.times, traitsOf(pair.whole.index).grain);
  for (var i = 0u; i < pieces; i++) {
    let piece = pieceOf(it.times, i, pieces);
    let probe = movingProbe(it.piece, it.whole, pair.wholeShape.reach, piece, centre, half, 2.0 * it.error);
    startOctree(walk);
    for (var limit = limitOf(pair); limit >= piece.x && !isWornOut(); limit = limitOf(pair)) {
      let triangle = sweepToTriangle(walk, pair.wholeShape.firstNode, probe, limitIn(piece, limit));
      if (triangle == NONE) {
        break;
      }
      if (pieceTriangle == NONE) {
        return true;
      }
      let p = loadTriangle(pair.wholeShape, triangle);
      let q = loadTriangle(pair.pieceShape, pieceTriangle);
      offerPair(pair, movingTriangles(it.whole, p, it.piece, q, it.error, limit), triangle, pieceTriangle);
    }
  }
  return false;
}

fn reaches(walk: ptr<function, OctreeWalk>, pair: Pair, centre: vec3f, half: vec3f) -> bool {
  return sweepBox(walk, pair, centre, half, NONE);
}

fn searchTriangle(walk: ptr<function, OctreeWalk>, pair: Pair, pieceTriangle: u32) {
  let t = loadTriangle(pair.pieceShape, pieceTriangle);
  let low = min(t.a, min(t.b, t.c));
  let high = max(t.a, max(t.b, t.c));
  _ = sweepBox(walk, pair, 0.5 * (low + high), 0.5 * (high - low), pieceTriangle);
}
