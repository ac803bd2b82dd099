// The surface point that is nearest to a point, for shaders that have no CPU behind them to work it out.

import package::geometry::advance::isOverFace;
import package::geometry::arithmetic::{difference, norm, Position, scaledToOne, unit};
import package::geometry::separation::RESTING_ERROR;
import package::geometry::triangle::{mapTriangle, Triangle};
import package::queries::candidates::Candidates;
import package::scene::body::{loadBody, loadShape, loadTriangle, meshOf, numberOf};

struct NearestHit {
  point: vec3f,
  faceNormal: vec3f,
  body: u32,
  triangle: u32,
}

fn nearestOnEdge(a: vec3f, b: vec3f, point: vec3f) -> vec3f {
  let along = unit(b - a);
  return a + along * clamp(dot(point - a, along), 0.0, norm(b - a));
}

fn nearerOf(a: vec3f, b: vec3f, point: vec3f) -> vec3f {
  return select(a, b, norm(b - point) < norm(a - point));
}

// Not from a gap's direction: that is good only to the square root of the gap's error, and would leave the triangle.
fn nearestToOrigin(t: Triangle) -> vec3f {
  let foot = t.normal * dot(t.normal, t.a);
  // Clearly over it, since rounding can put a point inside all three edges far beyond a sliver's tip.
  if (isOverFace(t, -RESTING_ERROR * norm(max(abs(t.a), max(abs(t.b), abs(t.c)))))) {
    return foot;
  }
  let nearer = nearerOf(nearestOnEdge(t.a, t.b, foot), nearestOnEdge(t.b, t.c, foot), foot);
  return nearerOf(nearer, nearestOnEdge(t.c, t.a, foot), foot);
}

// For a search that holds a triangle.
fn describeNearest(place: Position, found: Candidates) -> NearestHit {
  let body = loadBody(found.body);
  let shape = loadShape(found.body);
  let t = mapTriangle(shape.toWorld, -difference(place, body.origin), loadTriangle(shape, found.triangle));
  // The mapped normal is to the front unless the map mirrors.
  let map = scaledToOne(shape.toWorld);
  let front = select(t.normal, -t.normal, dot(map[0], cross(map[1], map[2])) < 0.0);
  let point = place.high + (place.low + nearestToOrigin(t));
  return NearestHit(point, front, body.id, numberOf(meshOf(found.body), found.triangle));
}
