// The search of a segment or a swept shape through the scene.

import package::generated::{FRACTION_ERROR, NONE};
import package::geometry::advance::{sphereMovingTriangle, sphereTriangle};
import package::geometry::arithmetic::{difference, EPSILON, fixed, largest, NEVER, norm, Position, scaleFor, spanOf, TINY};
import package::geometry::motion::{countPieces, limitIn, movingError, overlapTimes, pieceOf, straightMotion};
import package::geometry::segment_triangle::{carryLine, segmentTriangle};
import package::geometry::verdict::Verdict;
import package::queries::candidates::{Candidates, isFinished, noCandidates, offer};
import package::geometry::hull::hullExtent;
import package::queries::job::params;
import package::queries::screen::{screenLine, screenMoving, screenShape};
import package::scene::bindings::scene;
import package::scene::body::{afresh, Body, loadBody, loadShape, loadTriangle, Shape, traitsOf};
import package::scene::mover::{motionOf, Mover};
import package::switches::{EXACT, MOVING, SPHERES};
import package::tree::body_walk::{BodyWalk, startBodies};
import package::tree::effort::{effort, mostSteps, UNREACHED};
import package::tree::moving_probe::movingProbe;
import package::tree::octree_walk::{isOctreeDone, OctreeWalk, startOctree};
import package::tree::plane::{HEIGHT_ERROR, heightError};
import package::tree::prism_probe::{castOneStep, castToTriangle};
import package::tree::sphere_probe::{fineCellFor, SphereProbe, sphereToTriangle};
import package::tree::sweep_probe::{SweepProbe, sweepProbe, sweepToBody, worldSweep};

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
// What the kernel that queues casts may spend on one. It shares a submission with the search.
const QUEUE_STEPS = 256u;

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

// The broad phase's second test, up to a fraction of the cast. A moving body's sphere is tested with its motion, later.
fn mayHit(shot: Cast, body: Body, latest: f32) -> bool {
  let toCentre = body.centre - difference(shot.start, body.origin);
  let reach = body.radius + radiusAt(shot, body) + 2.0 * body.slack;
  let scale = scaleFor(largest(abs(toCentre) + abs(shot.travel * latest)) + reach);
  let centre = toCentre * scale;
  let travel = fixed(shot.travel * latest) * scale;
  let squared = dot(travel, travel) + TINY;
  let aside = centre - travel * (clamp(dot(centre, travel), 0.0, squared) / squared);
  let within = reach * scale * 1.002 + 64.0 * EPSILON;
  return (body.layers & shot.mask) != 0u && body.id != shot.ignore && (dot(aside, aside) <= within * within || (MOVING && body.moves));
}

// A cast as one body meets it: from the body's origin, and cut down to the share that can reach it.
struct Approach {
  start: vec3f,
  travel: vec3f,
  radius: f32,
  share: f32,
}

// All of the body is within `reach` of the start along each axis.
fn approachOf(shot: Cast, body: Body, start: vec3f, reach: f32) -> Approach {
  let radius = radiusAt(shot, body);
  let share = shareWithin(reach + radius + 2.0 * body.slack, shot.travel);
  return Approach(start, share * shot.travel, radius, share);
}

fn restingApproach(shot: Cast, body: Body) -> Approach {
  let start = difference(shot.start, body.origin);
  return approachOf(shot, body, start, largest(abs(body.centre - start)) + body.radius);
}

// The limit, as a fraction of a share of the cast.
fn latestIn(share: f32, found: Candidates) -> f32 {
  return clamp(found.limit, 0.0, share) * scaleFor(share);
}

// How far off the CPU's fraction of that share may be.
fn slackIn(share: f32) -> f32 {
  return select(FRACTION_ERROR, FRACTION_ERROR * scaleFor(share), EXACT);
}

// Offers the triangles that the segment test settles. Stops at one that takes a distance test and returns it, or NONE
// at the end of the walk.
fn followLine(found: ptr<function, Candidates>, walk: ptr<function, OctreeWalk>, shot: Cast, body: Body) -> u32 {
  let shape = loadShape(body.index);
  let it = restingApproach(shot, body);
  let line = carryLine(shape.toStored, shape.roundings, body.slack, shape.reach, it.start, it.travel);
  let probe = sweepProbe(Position(line.origin, vec3f(0.0)), line.travel, line.originError + line.travelError, shape.reach);
  for (var i = 0u; i < UNREACHED; i++) {
    if (isFinished(*found) || isOctreeDone(walk)) {
      break;
    }
    let latest = latestIn(it.share, *found);
    let triangle = castOneStep(walk, shape, probe, min(latest + slackIn(it.share), 1.0));
    if (triangle != NONE) {
      let stored = loadTriangle(shape, triangle);
      var verdict = segmentTriangle(line, stored, latest, slackIn(it.share));
      @if(PICKY)
      verdict = screenLine(verdict, line, stored, shape.reach);
      if (!EXACT && verdict.low != NEVER && verdict.high - verdict.low > NARROW) {
        return triangle;
      }
      offer(found, inWholeCast(verdict, it.share), body.index, triangle);
    }
  }
  return NONE;
}

fn offerByDistance(found: ptr<function, Candidates>, it: Approach, body: Body, shape: Shape, triangle: u32) {
  let stored = loadTriangle(shape, triangle);
  var verdict = sphereTriangle(shape.toWorld, body.slack, stored, it.start, it.travel, it.radius, latestIn(it.share, *found));
  @if(PICKY)
  verdict = screenShape(verdict, shape, stored, it.start, it.travel);
  offer(found, inWholeCast(verdict, it.share), body.index, triangle);
}

// Without the CPU, a doubt is settled by distance: a segment that near to the triangle hits it. The line is made again
// after each, so that the two tests never need registers at once.
fn castSegmentAt(found: ptr<function, Candidates>, shot: Cast, body: Body) {
  var walk = startOctree();
  if (EXACT) {
    _ = followLine(found, &walk, shot, body);
    return;
  }
  for (var doubts = 0u; doubts < UNREACHED; doubts++) {
    let doubtful = followLine(found, &walk, shot, loadTarget(shot, afresh(body.index, doubts)));
    if (doubtful == NONE) {
      break;
    }
    let same = loadTarget(shot, afresh(body.index, doubtful));
    offerByDistance(found, restingApproach(shot, same), same, loadShape(same.index), doubtful);
  }
}

// `half` has the half sizes of the cast's shape, in stored space.
fn sphereProbeFor(it: Approach, body: Body, shape: Shape, half: vec3f) -> SphereProbe {
  let line = carryLine(shape.toStored, shape.roundings, body.slack, shape.reach, it.start, it.travel);
  let padded = line.originError + line.travelError + half;
  let box = sweepProbe(Position(line.origin, vec3f(0.0)), line.travel, padded, shape.reach);
  let error = heightError(shape.toWorld, shape.reach) + HEIGHT_ERROR * (norm(it.start) + norm(it.travel) + it.radius) + 2.0 * body.slack;
  return SphereProbe(box, shape.toWorld, it.start, it.travel, it.radius + error, fineCellFor(padded));
}

// The probe is made again after each triangle, so that the two never need registers at once.
@if(HULLS)
fn castSphereAt(found: ptr<function, Candidates>, shot: Cast, body: Body) {
  let toStored = loadShape(body.index).toStored;
  let girth = radiusAt(shot, body) * (1.0 + 32.0 * EPSILON) - params.hullReach + 2.0 * body.slack;
  let half = hullExtent(toStored) + spanOf(toStored) * girth;
  var walk = startOctree();
  for (var i = 0u; i < UNREACHED; i++) {
    var same = loadTarget(shot, afresh(body.index, i));
    let it = restingApproach(shot, same);
    let shape = loadShape(same.index);
    let limit = min(latestIn(it.share, *found) + slackIn(it.share), 1.0);
    let triangle = sphereToTriangle(&walk, shape, sphereProbeFor(it, same, shape, half), limit);
    if (triangle == NONE || isFinished(*found)) {
      break;
    }
    same = loadTarget(shot, afresh(body.index, triangle));
    offerByDistance(found, restingApproach(shot, same), same, loadShape(same.index), triangle);
  }
}

@if(!HULLS)
fn castSphereAt(found: ptr<function, Candidates>, shot: Cast, body: Body) {
  let shape = loadShape(body.index);
  let it = restingApproach(shot, body);
  let probe = sphereProbeFor(it, body, shape, spanOf(shape.toStored) * (it.radius + 2.0 * body.slack));
  var walk = startOctree();
  for (var i = 0u; i < UNREACHED; i++) {
    let triangle = sphereToTriangle(&walk, shape, probe, min(latestIn(it.share, *found) + slackIn(it.share), 1.0));
    if (triangle == NONE || isFinished(*found)) {
      break;
    }
    offerByDistance(found, it, body, shape, triangle);
  }
}

fn castAtMovingBody(found: ptr<function, Candidates>, shot: Cast, body: Body) {
  let start = difference(shot.start, body.origin);
  let shape = loadShape(body.index);
  var mover = Mover(body.index, true, shape.reach, shape.firstTriangle, vec3f(0.0), 1.0);
  let whole = motionOf(mover, 0u);
  let it = approachOf(shot, body, start, largest(max(abs(whole.firstCentre - start), abs(whole.lastCentre - start))) + whole.radius);
  mover.share = it.share;
  let motion = motionOf(mover, 0u);
  let path = straightMotion(start, it.travel, it.radius);
  let error = movingError(motion, path) + 2.0 * body.slack;
  let times = overlapTimes(motion, path, error);
  let pieces = select(0u, countPieces(path, motion, times, traitsOf(body.index).grain), times.x <= times.y);
  for (var i = 0u; i < UNREACHED; i++) {
    if (i == pieces || isFinished(*found)) {
      break;
    }
    let piece = pieceOf(times, i, pieces);
    let probe = movingProbe(path, motionOf(mover, i), shape.reach, piece, vec3f(0.0), vec3f(0.0), it.radius + 2.0 * error);
    var walk = startOctree();
    for (var j = 0u; j < UNREACHED; j++) {
      let latest = latestIn(it.share, *found);
      // This kernel has no register left for the row of the prisms.
      let triangle = castToTriangle(&walk, loadShape(afresh(body.index, select(0u, j, SPHERES))), probe, limitIn(piece, latest));
      if (triangle == NONE || isFinished(*found)) {
        break;
      }
      var verdict = sphereMovingTriangle(mover, triangle, path, error, latest);
      @if(PICKY)
      verdict = screenMoving(verdict);
      offer(found, inWholeCast(verdict, it.share), body.index, triangle);
    }
  }
}

// The broad phase alone. A cast that takes long to rule out is left to the search, which has more steps.
fn mayHitAny(shot: Cast) -> bool {
  let probe = castProbe(shot, worldShare(shot));
  var walk = startBodies(shot.mask, 0u, QUEUE_STEPS);
  var index = NONE;
  for (var i = 0u; i < UNREACHED; i++) {
    index = sweepToBody(&walk, probe, 1.0);
    if (index == NONE || mayHit(shot, loadTarget(shot, index), 1.0)) {
      break;
    }
  }
  return index != NONE || effort.steps > QUEUE_STEPS;
}

// The next body that the cast may hit within the limit, or one whose index is NONE. The probe is made anew for each,
// and so takes no registers while a body is searched.
fn nextTarget(walk: ptr<function, BodyWalk>, shot: Cast, found: Candidates, turn: u32) -> Body {
  var same = shot;
  same.travel = bitcast<vec3f>(bitcast<vec3u>(shot.travel) ^ vec3u(afresh(0u, turn)));
  let share = worldShare(same);
  let probe = castProbe(same, share);
  let latest = min(max(found.limit, 0.0) + FRACTION_ERROR, 1.0);
  let limit = min(latest * scaleFor(share), 1.0);
  var body: Body;
  for (var i = 0u; i < UNREACHED; i++) {
    body.index = sweepToBody(walk, probe, limit);
    if (body.index == NONE) {
      break;
    }
    body = loadTarget(shot, body.index);
    if (mayHit(shot, body, latest)) {
      break;
    }
  }
  return body;
}

fn searchCast(shot: Cast, item: u32, mode: u32) -> Candidates {
  var found = noCandidates(item, mode, 2.0);
  var walk = startBodies(shot.mask, 0u, mostSteps());
  for (var i = 0u; i < UNREACHED; i++) {
    let body = nextTarget(&walk, shot, found, i);
    if (body.index == NONE) {
      break;
    }
    if (MOVING && body.moves) {
      castAtMovingBody(&found, shot, body);
    } else if (radiusAt(shot, body) > 0.0) {
      castSphereAt(&found, shot, body);
    } else {
      castSegmentAt(&found, shot, body);
    }
    if (isFinished(found)) {
      break;
    }
  }
  return found;
}
