// The shape of a cast or an overlap. Every test takes it for the sphere round it, whose radius comes with the item. In a
// shader that is linked with HULLS, the gap to that sphere's centre is made to stand for the gap to the hull. With
// CAPSULES as well, the hull has two points.

import package::geometry::arithmetic::{EPSILON, largest, NEVER, norm, smallest, unit};
import package::geometry::separation::{acrossEdge, Gap, gapToOrigin, gapToSegment, rotated};
import package::geometry::triangle::{heights, Triangle};
import package::queries::input::inputVector;
import package::queries::job::{input, params};
import package::tree::effort::{effort, UNREACHED};

// Rounding a hull's points and turning them misplaces them by at most twice this share of its reach.
const HULL_ERROR = 16.0 * EPSILON;
// Any direction gives a true bound, so a search that stops here only leaves more to the CPU.
const MOST_ROUNDS = 24u;

var<private> hullTurn: vec4f;

// Returns how far the hull may be misplaced.
fn loadHull(item: u32) -> f32 {
  let at = params.turnsAt + params.turnStep * item;
  hullTurn = vec4f(inputVector(at), bitcast<f32>(input[at + 3u]));
  return HULL_ERROR * params.hullReach;
}

fn turned(v: vec3f, axis: vec3f) -> vec3f {
  let twice = 2.0 * cross(axis, v);
  return v + hullTurn.w * twice + cross(axis, twice);
}

fn hullPoint(index: u32) -> vec3f {
  return turned(inputVector(params.hullAt + 3u * index), hullTurn.xyz);
}

// The half sizes of a box about the origin that holds the mapped hull, but for rounding.
fn hullExtent(map: mat3x3f) -> vec3f {
  var extent = vec3f(0.0);
  for (var i = 0u; i < UNREACHED; i++) {
    if (i >= params.hullCount) {
      break;
    }
    extent = max(extent, abs(map * hullPoint(i)));
  }
  return extent;
}

fn lowestPoint(up: vec3f) -> vec3f {
  let own = turned(up, -hullTurn.xyz);
  var lowest = inputVector(params.hullAt);
  for (var i = 1u; i < UNREACHED; i++) {
    if (i >= params.hullCount) {
      break;
    }
    let point = inputVector(params.hullAt + 3u * i);
    lowest = select(lowest, point, dot(point, own) < dot(lowest, own));
  }
  effort.steps += 1u + params.hullCount / 16u;
  return turned(lowest, hullTurn.xyz);
}

fn edgeToOrigin(a: vec3f, b: vec3f) -> Gap {
  let edge = unit(b - a);
  let end = select(a, b, dot(b, edge) < 0.0);
  let direction = select(-unit(end), acrossEdge(edge, -a), dot(a, edge) < 0.0 && dot(b, edge) > 0.0);
  return Gap(-dot(direction, end), direction);
}

// One round of Gilbert, Johnson and Keerthi's search: the new point takes the place of one of the simplex's, and the
// gap is that from what is left to the origin. It is 0 once they hold the origin.
fn grow(simplex: ptr<function, Triangle>, point: vec3f, error: f32) -> Gap {
  var t = *simplex;
  var nearest = Gap(NEVER, vec3f(0.0));
  var isHeld = true;
  for (var i = 0u; i < 3u; i++) {
    let u = unit(t.a - point);
    let v = unit(t.b - point);
    // A simplex of fewer points repeats one. Fused arithmetic would give that face a normal of noise, not of zero.
    let normal = select(unit(cross(u, v - dot(u, v) * u)), vec3f(0.0), all(t.a == t.b));
    let height = -dot(normal, point);
    let isOutside = dot(normal, t.c - point) * sign(height) <= error;
    let inward = mat3x3f(cross(point, u), cross(v, point), cross(t.a, unit(t.b - t.a)));
    isHeld = isHeld && !isOutside;
    if (isOutside && smallest(normal * inward) > 0.0) {
      *simplex = Triangle(t.a, t.b, point, normal);
      return Gap(abs(height), normal * sign(height));
    }
    let gap = edgeToOrigin(point, t.a);
    if (gap.width < nearest.width) {
      nearest = gap;
      *simplex = Triangle(t.a, t.a, point, normal);
    }
    t = rotated(t);
  }
  return Gap(select(nearest.width, 0.0, isHeld), nearest.direction);
}

@if(!HULLS)
fn gapToShape(t: Triangle) -> Gap {
  return gapToOrigin(t, NEVER);
}

// The gap to the hull, plus its reach. The CPU's direction may be off too, which costs its gap a share of the triangle's size.
@if(HULLS)
fn gapToShape(t: Triangle) -> Gap {
  let size = norm(max(abs(t.a), max(abs(t.b), abs(t.c))));
  let gap = gapToHull(t, 4.0 * EPSILON * (size + params.hullReach));
  return Gap(gap.width + params.hullReach - select(0.0, EPSILON * size, params.hullCount != 0u), gap.direction);
}

@if(CAPSULES)
fn gapToHull(t: Triangle, error: f32) -> Gap {
  return gapToSegment(t, hullPoint(0u), hullPoint(1u));
}

// The widest that the search finds.
@if(!CAPSULES)
fn gapToHull(t: Triangle, error: f32) -> Gap {
  var widest = Gap(-NEVER, vec3f(0.0));
  var bound = Gap(NEVER, gapToOrigin(t, NEVER).direction);
  var simplex = t;
  for (var i = 0u; i < MOST_ROUNDS; i++) {
    let corners = heights(t, bound.direction);
    let top = largest(corners);
    let lowest = lowestPoint(bound.direction);
    let width = dot(lowest, bound.direction) - top;
    if (width > widest.width && dot(bound.direction, bound.direction) > 0.5) {
      widest = Gap(width, bound.direction);
    }
    if (bound.width - max(widest.width, 0.0) <= error) {
      break;
    }
    let point = select(select(t.c, t.b, corners.y == top), t.a, corners.x == top) - lowest;
    if (i == 0u) {
      simplex = Triangle(point, point, point, point);
    }
    bound = grow(&simplex, point, error);
  }
  return widest;
}

// How far each corner is below the shape, along a gap's direction.
@if(!HULLS)
fn depthsBelow(t: Triangle, gap: Gap) -> vec3f {
  return -heights(t, gap.direction);
}

@if(HULLS)
fn depthsBelow(t: Triangle, gap: Gap) -> vec3f {
  let corners = heights(t, gap.direction);
  return gap.width + (largest(corners) - corners);
}
