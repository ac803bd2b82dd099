// The search of a segment or a swept sphere through the scene.

import package::generated::{FRACTION_ERROR, NONE};
import package::geometry::advance::{sphereMovingTriangle, sphereTriangle};
import package::geometry::arithmetic::{difference, EPSILON, largest, NEVER, Position, scaleFor, spanOf, TINY};
import package::geometry::motion::{
  countPieces, firstShareOf, limitIn, Motion, movingError, overlapTimes, pieceOf, straightMotion,
};
import package::geometry::segment_triangle::{carryLine, Line, segmentTriangle};
import package::geometry::triangle::Triangle;
import package::geometry::verdict::{MISS, Verdict};
import package::queries::candidates::{Candidates, isFinished, noCandidates, offer};
import package::scene::bindings::scene;
import package::scene::body::{Body, loadBody, loadMotion, loadShape, loadTriangle, Shape, traitsOf};
import package::switches::{EXACT, MOVING, SPHERES};
import package::tree::body_walk::{BodyWalk, startBodies};
import package::tree::moving_probe::movingProbe;
import package::tree::octree_walk::{isOctreeDone, OctreeWalk, startOctree};
import package::tree::sweep_probe::{sweepOneStep, SweepProbe, sweepProbe, sweepToBody, sweepToTriangle, worldSweep};

struct Cast {
  start: Position,
  travel: vec3f,
  radius: f32,
  mask: u32,
  ignore: u32,
  marginMask: u32,
  // For a cast that a kernel has worked out: how far any point of it may be from the CPU's.
  blur: f32,
}

// A proven crossing that is known to within this fraction needs no second look.
const NARROW = 0x1p-17f;

fn radiusAt(shot: Cast, body: Body) -> f32 {
  if (!SPHERES) {
    return 0.0;
  }
  return shot.radius + select(0.0, body.margin, (body.layers & shot.marginMask) != 0u);
}

// The share of a cast, a power of two so that scaling by it is exact, after which it is beyond `reach` of its start.
// Errors grow with the travel, so a cast that is far too long is cut down to that.
fn shareWithin(reach: f32, travel: vec3f) -> f32 {
  let excess = i32(bitcast<u32>(largest(abs(travel))) >> 23u) - i32(bitcast<u32>(reach) >> 23u) - 2;
  return bitcast<f32>(u32(127 - clamp(excess, 0, 80)) << 23u);
}

fn worldShare(shot: Cast) -> f32 {
  return shareWithin(largest(abs(shot.start.high)) + scene.worldReach + shot.radius + shot.blur, shot.travel);
}

fn castProbe(shot: Cast, share: f32) -> SweepProbe {
  return worldSweep(shot.start, share * shot.travel, vec3f(shot.radius + shot.blur));
}

// To misplace the cast is to misplace the body.
fn loadTarget(shot: Cast, index: u32) -> Body {
  var body = loadBody(index);
  body.slack += shot.blur;
  return body;
}

// From fractions of a share of the cast to those of all of it.
fn inWholeCast(verdict: Verdict, share: f32) -> Verdict {
  let keys = vec3f(verdict.low, verdict.high, verdict.estimate);
  let whole = select(keys, keys * share, (keys > vec3f(0.0)) & (keys < vec3f(NEVER)));
  return Verdict(whole.x, whole.y, whole.z, verdict.sure);
}

// The broad phase's second test. A moving body's sphere is tested with its motion, in the narrow phase.
fn mayHit(shot: Cast, body: Body) -> bool {
  let toCentre = body.centre - difference(shot.start, body.origin);
  let reach = body.radius + radiusAt(shot, body) + 2.0 * body.slack;
  let scale = scaleFor(largest(abs(toCentre) + abs(shot.travel)) + reach);
  let centre = toCentre * scale;
  let travel = shot.travel * scale;
  let squared = dot(travel, travel) + TINY;
  let aside = centre - travel * (clamp(dot(centre, travel), 0.0, squared) / squared);
  let within = reach * scale * 1.002 + 64.0 * EPSILON;
  return (body.layers & shot.mask) != 0u && body.id != shot.ignore && (dot(aside, aside) <= within * within || (MOVING && body.moves));
}

fn restingVerdict(body: Body, shape: Shape, line: Line, t: Triangle, start: vec3f, travel: vec3f, radius: f32, latest: f32, slack: f32) -> Verdict {
  var verdict = MISS;
  if (radius == 0.0) {
    verdict = segmentTriangle(line, t, latest, slack);
  }
  // Without the CPU, a doubt is settled by distance: a segment that near to the triangle hits it.
  if ((SPHERES && radius > 0.0) || (!EXACT && verdict.low != NEVER && verdict.high - verdict.low > NARROW)) {
    verdict = sphereTriangle(shape.toWorld, body.slack, t, start, travel, radius, latest);
  }
  return verdict;
}

fn castAtBody(found: ptr<function, Candidates>, walk: ptr<function, OctreeWalk>, shot: Cast, body: Body) {
  let shape = loadShape(body.index);
  let start = difference(shot.start, body.origin);
  let radius = radiusAt(shot, body);
  let moves = MOVING && body.moves;
  var motion: Motion;
  var reach = largest(abs(body.centre - start)) + body.radius;
  if (moves) {
    motion = loadMotion(body, shape, true, vec3f(0.0));
    reach = largest(max(abs(motion.firstCentre - start), abs(motion.lastCentre - start))) + motion.radius;
  }
  let share = shareWithin(reach + radius + 2.0 * body.slack, shot.travel);
  let travel = share * shot.travel;
  let slack = select(FRACTION_ERROR, FRACTION_ERROR * scaleFor(share), EXACT);
  let line = carryLine(shape.toStored, shape.roundings, body.slack, shape.reach, start, travel);
  var half = line.originError + line.travelError;
  if (SPHERES) {
    half += spanOf(shape.toStored) * (radius + 2.0 * body.slack);
  }
  var probe = sweepProbe(Position(line.origin, vec3f(0.0)), line.travel, half, shape.reach);

  let path = straightMotion(start, travel, radius);
  var error = 0.0;
  var times = vec2f(0.0, 1.0);
  var pieces = 1u;
  if (moves) {
    motion = firstShareOf(motion, share);
    error = movingError(motion, path) + 2.0 * body.slack;
    times = overlapTimes(motion, path, error);
    pieces = select(0u, countPieces(path, motion, times, traitsOf(body.index).grain), times.x <= times.y);
  }

  var piece = times;
  for (var i = 0u; i < pieces; i++) {
    if (moves) {
      piece = pieceOf(times, i, pieces);
      probe = movingProbe(path, motion, shape.reach, piece, vec3f(0.0), vec3f(0.0), radius + 2.0 * error);
    }
    startOctree(walk);
    while (!isFinished(*found) && !isOctreeDone(walk)) {
      let latest = clamp((*found).limit, 0.0, share) * scaleFor(share);
      let probeLimit = select(min(latest + slack, 1.0), limitIn(piece, latest), moves);
      var triangle: u32;
      if (SPHERES || MOVING) {
        triangle = sweepToTriangle(walk, shape.firstNode, probe, probeLimit);
      } else {
        triangle = sweepOneStep(walk, shape.firstNode, probe, probeLimit);
      }
      if (triangle != NONE) {
        let stored = loadTriangle(shape, triangle);
        var verdict: Verdict;
        if (moves) {
          verdict = sphereMovingTriangle(motion, stored, path, error, latest);
        } else {
          verdict = restingVerdict(body, shape, line, stored, start, travel, radius, latest, slack);
        }
        offer(found, inWholeCast(verdict, share), body.index, triangle);
      }
    }
    if (!MOVING) {
      break;
    }
  }
}

// The broad phase alone.
fn mayHitAny(shot: Cast) -> bool {
  let probe = castProbe(shot, worldShare(shot));
  var walk: BodyWalk;
  startBodies(&walk, shot.mask, 0u);
  var index = NONE;
  loop {
    index = sweepToBody(&walk, probe, 1.0);
    if (index == NONE || mayHit(shot, loadTarget(shot, index))) {
      break;
    }
  }
  return index != NONE;
}

fn searchCast(shot: Cast, item: u32, mode: u32) -> Candidates {
  let share = worldShare(shot);
  let probe = castProbe(shot, share);
  var found = noCandidates(item, mode, 2.0);
  var bodyWalk: BodyWalk;
  var octreeWalk: OctreeWalk;
  startBodies(&bodyWalk, shot.mask, 0u);
  while (!isFinished(found)) {
    let index = sweepToBody(&bodyWalk, probe, min((max(found.limit, 0.0) + FRACTION_ERROR) * scaleFor(share), 1.0));
    if (index == NONE) {
      break;
    }
    let body = loadTarget(shot, index);
    if (mayHit(shot, body)) {
      castAtBody(&found, &octreeWalk, shot, body);
    }
  }
  return found;
}
