// A cast's hit, for shaders that have no CPU behind them to work it out.

import package::generated::CastHit;
import package::geometry::advance::isOverFace;
import package::geometry::arithmetic::{difference, NEVER, norm, roughInverse, scaledToOne};
import package::geometry::motion::frameAt;
import package::geometry::separation::{gapToOrigin, RESTING_ERROR};
import package::geometry::triangle::{mappedSize, mapTriangle, shifted};
import package::queries::candidates::Candidates;
import package::queries::cast::{Cast, radiusAt};
import package::scene::body::{loadBody, loadMotion, loadShape, loadTriangle, meshOf, numberOf};
import package::switches::MOVING;

fn missAt(end: vec3f) -> CastHit {
  return CastHit(end, 1.0, vec3f(0.0), 0u, vec3f(0.0), 0u);
}

// For a search that holds a triangle.
fn describeHit(shot: Cast, found: Candidates) -> CastHit {
  let fraction = found.held.estimate;
  let body = loadBody(found.body);
  let shape = loadShape(found.body);
  let moves = MOVING && body.moves;
  let motion = loadMotion(body, shape, moves, vec3f(0.0));
  let frame = frameAt(motion, fraction);
  let centre = difference(shot.start, body.origin) + fraction * shot.travel;
  let own = shifted(loadTriangle(shape, found.triangle), motion.lever);
  let t = mapTriangle(frame.map, frame.origin - centre, own);
  let gap = gapToOrigin(t, NEVER);
  let distance = max(gap.width, 0.0);
  let point = centre - distance * gap.direction;
  var toStored = shape.toStored;
  if (moves) {
    toStored = roughInverse(frame.map);
  }
  let ownPoint = toStored * (point - frame.origin);

  let noise = RESTING_ERROR * (mappedSize(frame.map, own) + fraction * norm(shot.travel) + distance);
  let height = -dot(t.normal, t.a);
  var normal = gap.direction;
  if (radiusAt(shot, body) == 0.0 || distance <= noise) {
    // The mapped normal is to the front unless the map mirrors.
    let mirror = scaledToOne(frame.map);
    let front = select(t.normal, -t.normal, dot(mirror[0], cross(mirror[1], mirror[2])) < 0.0);
    normal = select(front, -front, dot(front, shot.travel - motion.travel - frame.rate * ownPoint) > 0.0);
  } else if (isOverFace(t, min(2.0 * noise, 0.05 * distance))) {
    normal = select(t.normal, -t.normal, height < 0.0);
  }

  let mesh = meshOf(found.body);
  let localPoint = ownPoint + (mesh.offset - motion.lever);
  return CastHit(body.origin.high + (body.origin.low + point), fraction, normal, body.id, localPoint, numberOf(mesh, found.triangle));
}
