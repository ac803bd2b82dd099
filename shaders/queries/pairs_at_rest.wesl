// findContacts and findBlockedPoses (mode ANY), findIntersections (ALL) and findClearances (CLOSEST).

import package::generated::{ANY, CLOSEST, NONE};
import package::geometry::arithmetic::{absolute, difference, EPSILON, fixed, largest, NEVER, norm, smallest, TINY};
import package::geometry::separation::{distanceVerdict, gapBetween, RESTING_ERROR};
import package::geometry::triangle::{heights, mappedSize, mapTriangle, Triangle};
import package::queries::job::params;
import package::queries::pair::{offerPair, Pair, pairLimit, probeRound, recentLimit};
import package::scene::body::{afresh, Body, loadShape, loadTriangle};
import package::tree::effort::{isWornOut, UNREACHED};
import package::tree::gap_probe::{GapProbe, reachToTriangle, storedGap};
import package::tree::octree_walk::startOctree;
import package::tree::plane::{heightError, riseAlong};
import package::tree::triangle_probe::{nearTriangle, TriangleProbe};

// How far apart two bodies' bounds may be.
fn broadLimit() -> f32 {
  return params.within;
}

// However far apart two surfaces are, one may be inside the other, and `findClearances` must hear of that.
fn reportsNearby() -> bool {
  return params.mode == CLOSEST;
}

fn bodyProbe(body: Body) -> GapProbe {
  return probeRound(body, body.centre, vec3f(body.radius));
}

fn spheresMayMeet(a: Body, b: Body) -> bool {
  let shift = difference(b.origin, a.origin);
  let reach = (a.radius + b.radius + params.within) * 1.002 + 2.0 * (a.slack + b.slack);
  return norm(shift + b.centre - a.centre) <= reach + 16.0 * EPSILON * norm(shift);
}

// How far rounding may misplace points of `piece` that are `extent` from its stored origin, in the world.
fn pieceError(pair: Pair, extent: vec3f) -> f32 {
  let size = norm(absolute(pair.pieceShape.toWorld) * extent) + norm(pair.shift);
  return RESTING_ERROR * size + 2.0 * (pair.whole.slack + pair.piece.slack) + TINY;
}

fn pieceProbe(pair: Pair, centre: vec3f, half: vec3f, error: f32) -> GapProbe {
  return storedGap(pair.whole.index, centre, half + absolute(pair.wholeShape.toStored) * vec3f(error));
}

// A box of `piece` is put to the planes of this many triangles at most. Where it is near more, they are small beside it.
const MOST_PLANES = 16u;

// A lower bound on the distance from a box of `piece` to a triangle of `whole`, along that triangle's normal.
fn planeGap(pair: Pair, centre: vec3f, half: vec3f, triangle: u32) -> f32 {
  let stored = loadTriangle(pair.wholeShape, triangle);
  let t = mapTriangle(pair.wholeShape.toWorld, -pair.shift, stored);
  let rise = riseAlong(t.normal, pair.pieceShape.toWorld);
  let levels = heights(t, t.normal) - dot(rise, centre);
  let gap = max(smallest(levels), -largest(levels)) - dot(abs(rise), half);
  return gap - 2.0 * (pieceError(pair, abs(centre) + half) + RESTING_ERROR * mappedSize(pair.wholeShape.toWorld, stored));
}

fn reaches(pair: Pair, centre: vec3f, half: vec3f) -> bool {
  let toStored = pair.wholeShape.toStored;
  let toWorld = pair.pieceShape.toWorld;
  let error = pieceError(pair, abs(centre) + half);
  let probe = pieceProbe(pair, fixed(toStored * (toWorld * centre + pair.shift)), absolute(toStored * toWorld) * half, error);
  var walk = startOctree();
  for (var i = 0u; i < MOST_PLANES; i++) {
    let triangle = reachToTriangle(&walk, pair.wholeShape.firstNode, probe, pairLimit);
    if (triangle == NONE || planeGap(pair, centre, half, triangle) <= pairLimit) {
      return triangle != NONE;
    }
  }
  return true;
}

// `t` is a triangle of `piece`, from the origin of `whole`.
fn triangleProbe(pair: Pair, t: Triangle, error: f32) -> TriangleProbe {
  let shape = pair.wholeShape;
  let corners = shape.toStored * mat3x3f(t.a, t.b, t.c);
  let low = min(corners[0], min(corners[1], corners[2]));
  let high = max(corners[0], max(corners[1], corners[2]));
  let box = pieceProbe(pair, fixed(0.5 * (low + high)), 0.5 * (high - low), error);
  let levels = heights(t, t.normal);
  let pad = error + heightError(shape.toWorld, shape.reach);
  return TriangleProbe(box, riseAlong(t.normal, shape.toWorld), smallest(levels) - pad, largest(levels) + pad);
}

fn searchTriangle(held: Pair, pieceTriangle: u32) {
  // Most of both shapes is needed only up to the walk.
  var pair = held;
  pair.wholeShape = loadShape(afresh(held.whole.index, pieceTriangle));
  pair.pieceShape = loadShape(afresh(held.piece.index, pieceTriangle));
  let own = loadTriangle(pair.pieceShape, pieceTriangle);
  let q = mapTriangle(pair.pieceShape.toWorld, pair.shift, own);
  let ownError = pieceError(pair, max(abs(own.a), max(abs(own.b), abs(own.c))));
  let probe = triangleProbe(pair, q, ownError);
  var walk = startOctree();
  for (var i = 0u; i < UNREACHED; i++) {
    let limit = recentLimit(pair);
    if (limit < 0.0 || isWornOut()) {
      break;
    }
    let triangle = nearTriangle(&walk, pair.wholeShape.firstNode, probe, limit);
    if (triangle == NONE) {
      break;
    }
    let stored = loadTriangle(pair.wholeShape, triangle);
    let error = ownError + RESTING_ERROR * mappedSize(pair.wholeShape.toWorld, stored);
    let width = gapBetween(mapTriangle(pair.wholeShape.toWorld, vec3f(0.0), stored), q, limit + 2.0 * error, error).width;
    var verdict = distanceVerdict(width, error);
    verdict.sure = width < -error || (params.mode == ANY && verdict.high < params.within);
    verdict.high = select(select(verdict.high, NEVER, verdict.high > params.within), 0.0, verdict.sure);
    offerPair(pair, verdict, triangle, pieceTriangle);
  }
}
