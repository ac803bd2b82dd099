// findImpacts.

import package::generated::NONE;
import package::geometry::advance::movingTriangles;
import package::geometry::arithmetic::difference;
import package::geometry::motion::{countPieces, limitIn, movingError, overlapTimes, pieceOf};
import package::geometry::orbits::{faceOf, keepsClear};
import package::queries::pair::{offerPair, Pair, probeRound, recentLimit};
import package::scene::body::{Body, loadTriangle, traitsOf};
import package::scene::mover::{motionOf, Mover, moverOf, triangleOf};
import package::tree::effort::{isWornOut, UNREACHED};
import package::tree::gap_probe::GapProbe;
import package::tree::moving_probe::movingProbe;
import package::tree::octree_walk::startOctree;
import package::tree::sweep_probe::sweepToTriangle;

// The bodies' bounds hold their motion, so they must overlap.
fn broadLimit() -> f32 {
  return 0.0;
}

fn reportsNearby() -> bool {
  return false;
}

fn bodyProbe(body: Body) -> GapProbe {
  let motion = motionOf(moverOf(body, vec3f(0.0)), 0u);
  let middle = 0.5 * (motion.firstCentre + motion.lastCentre);
  return probeRound(body, middle, abs(motion.lastCentre - middle) + motion.radius);
}

// A pair's two bodies, from the origin of `whole`, and when they may touch.
struct Encounter {
  whole: Mover,
  piece: Mover,
  error: f32,
  times: vec2f,
  pieces: u32,
}

fn encounterOf(whole: Body, piece: Body, turn: u32) -> Encounter {
  let first = moverOf(whole, vec3f(0.0));
  let second = moverOf(piece, difference(piece.origin, whole.origin));
  let a = motionOf(first, turn);
  let b = motionOf(second, turn);
  let error = movingError(a, b) + 2.0 * (whole.slack + piece.slack);
  let times = overlapTimes(a, b, error);
  return Encounter(first, second, error, times, countPieces(b, a, times, traitsOf(whole.index).grain));
}

fn spheresMayMeet(a: Body, b: Body) -> bool {
  let times = encounterOf(a, b, 0u).times;
  return times.x <= times.y;
}

// Whether either triangle's orbits keep clear of the other's face. Advancement would take many steps to see that.
fn orbitsMiss(pair: Pair, it: Encounter, wholeTriangle: u32, pieceTriangle: u32) -> bool {
  let slack = 2.0 * (pair.whole.slack + pair.piece.slack);
  let wholeFace = faceOf(motionOf(it.whole, wholeTriangle), triangleOf(it.whole, wholeTriangle, 0u));
  if (keepsClear(wholeFace, motionOf(it.piece, wholeTriangle), triangleOf(it.piece, pieceTriangle, wholeTriangle), slack)) {
    return true;
  }
  let turn = wholeTriangle + 1u;
  let pieceFace = faceOf(motionOf(it.piece, turn), triangleOf(it.piece, pieceTriangle, turn));
  return keepsClear(pieceFace, motionOf(it.whole, turn), triangleOf(it.whole, wholeTriangle, turn), slack);
}

// Sweeps a box of `piece` through `whole`. With a triangle, tests it against all that the box reaches; with NONE,
// says whether it reaches any.
fn sweepBox(pair: Pair, centre: vec3f, half: vec3f, pieceTriangle: u32) -> bool {
  let it = encounterOf(pair.whole, pair.piece, pieceTriangle);
  for (var i = 0u; i < UNREACHED; i++) {
    if (i == it.pieces) {
      break;
    }
    let piece = pieceOf(it.times, i, it.pieces);
    let probe = movingProbe(motionOf(it.piece, i), motionOf(it.whole, i), pair.wholeShape.reach, piece, centre, half, 2.0 * it.error);
    var walk = startOctree();
    for (var j = 0u; j < UNREACHED; j++) {
      let limit = recentLimit(pair);
      if (limit < piece.x || isWornOut()) {
        break;
      }
      let triangle = sweepToTriangle(&walk, pair.wholeShape.firstNode, probe, limitIn(piece, limit));
      if (triangle == NONE) {
        break;
      }
      if (pieceTriangle == NONE) {
        return true;
      }
      if (!orbitsMiss(pair, it, triangle, pieceTriangle)) {
        offerPair(pair, movingTriangles(it.whole, triangle, it.piece, pieceTriangle, it.error, limit), triangle, pieceTriangle);
      }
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
