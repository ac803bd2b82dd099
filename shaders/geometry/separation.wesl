// Gaps between shapes. Along any unit direction a gap is a lower bound on the distance, however that direction was
// rounded. The distance is the widest gap, and it lies along one of a few directions, so these try them all.

import package::geometry::arithmetic::{EPSILON, fixed, largest, NEVER, smallest, unit};
import package::geometry::triangle::{heights, Triangle};
import package::geometry::verdict::Verdict;

struct Gap {
  width: f32,
  // From the first shape to the second.
  direction: vec3f,
}

// Square to the edge to within a few roundings, even where `v` is all noise.
fn acrossEdge(edge: vec3f, v: vec3f) -> vec3f {
  return unit(cross(edge, fixed(cross(v, edge))));
}

fn wider(gap: Gap, first: vec3f, second: vec3f, direction: vec3f) -> Gap {
  let ahead = smallest(second) - largest(first);
  let behind = smallest(first) - largest(second);
  // A direction that came out as zero says nothing.
  let isWider = max(ahead, behind) > gap.width && dot(direction, direction) > 0.5;
  return Gap(select(gap.width, max(ahead, behind), isWider), select(gap.direction, select(direction, -direction, behind > ahead), isWider));
}

fn widerToOrigin(gap: Gap, t: Triangle, direction: vec3f) -> Gap {
  return wider(gap, heights(t, direction), vec3f(0.0), direction);
}

fn widerBetween(gap: Gap, p: Triangle, q: Triangle, direction: vec3f) -> Gap {
  return wider(gap, heights(p, direction), heights(q, direction), direction);
}

fn rotated(t: Triangle) -> Triangle {
  return Triangle(t.b, t.c, t.a, t.normal);
}

// From a triangle to the origin. It may stop at any gap that is wider than `enough`.
fn gapToOrigin(triangle: Triangle, enough: f32) -> Gap {
  var t = triangle;
  var gap = widerToOrigin(Gap(-NEVER, vec3f(0.0)), t, t.normal);
  for (var i = 0u; i < 3u; i++) {
    if (gap.width > enough) {
      break;
    }
    gap = widerToOrigin(gap, t, unit(t.a));
    gap = widerToOrigin(gap, t, acrossEdge(unit(t.b - t.a), t.a));
    t = rotated(t);
  }
  return gap;
}

fn widerToSegment(gap: Gap, t: Triangle, a: vec3f, b: vec3f, direction: vec3f) -> Gap {
  return wider(gap, heights(t, direction), vec3f(dot(a, direction), vec2f(dot(b, direction))), direction);
}

// From a triangle to a segment. For each edge, the nearest points tell which of the directions could be the widest.
fn gapToSegment(triangle: Triangle, a: vec3f, b: vec3f) -> Gap {
  var t = triangle;
  var gap = widerToSegment(Gap(-NEVER, vec3f(0.0)), t, a, b, t.normal);
  let spine = unit(b - a);
  let length = dot(b - a, spine);
  for (var i = 0u; i < 3u; i++) {
    let edge = unit(t.b - t.a);
    let side = dot(t.b - t.a, edge);
    let across = fixed(spine - dot(spine, edge) * edge);
    let squared = max(dot(across, across), EPSILON * EPSILON);
    let guess = clamp(dot(t.a - a, across), 0.0, length * squared) / squared;
    let onEdge = clamp(dot(a + guess * spine - t.a, edge), 0.0, side);
    let foot = t.a + onEdge * edge;
    let onSpine = clamp(dot(foot - a, spine), 0.0, length);
    let apart = a + onSpine * spine - foot;
    let isBesideEdge = onEdge > 0.0 && onEdge < side;
    let isBeside = isBesideEdge || (onSpine > 0.0 && onSpine < length);
    gap = widerToSegment(gap, t, a, b, select(unit(apart), acrossEdge(select(spine, edge, isBesideEdge), apart), isBeside));
    gap = widerToSegment(gap, t, a, b, unit(cross(edge, across)));
    t = rotated(t);
  }
  return gap;
}

// Between two triangles; negative if they cross. It may stop at any gap that is wider than `enough`, or once it is
// clear that they cross by more than `error`.
fn gapBetween(first: Triangle, second: Triangle, enough: f32, error: f32) -> Gap {
  var p = first;
  var q = second;
  var gap = widerBetween(widerBetween(Gap(-NEVER, vec3f(0.0)), p, q, p.normal), p, q, q.normal);
  // Nine directions across two edges settle whether they cross. Those from the corners only add to a distance.
  for (var i = 0u; i < 18u; i++) {
    if (gap.width > enough || (i >= 9u && gap.width < -error)) {
      break;
    }
    let edgeP = unit(p.b - p.a);
    let edgeQ = unit(q.b - q.a);
    if (i < 9u) {
      // Taking out what the edges share keeps this square to both when they are nearly parallel.
      gap = widerBetween(gap, p, q, unit(cross(edgeP, fixed(edgeQ - dot(edgeP, edgeQ) * edgeP))));
    } else {
      let apart = q.a - p.a;
      gap = widerBetween(gap, p, q, unit(apart));
      gap = widerBetween(gap, p, q, acrossEdge(edgeP, apart));
      gap = widerBetween(gap, p, q, acrossEdge(edgeQ, apart));
    }
    p = rotated(p);
    if (i % 3u == 2u) {
      q = rotated(q);
    }
  }
  return gap;
}

// A gap between shapes at rest is off by at most this share of their sizes and distance. See docs/error-bounds.md.
const RESTING_ERROR = 12.0 * EPSILON;

// For a gap that is a distance.
fn distanceVerdict(width: f32, error: f32) -> Verdict {
  let distance = max(width, 0.0);
  return Verdict(max(distance - error, 0.0), distance + 2.0 * error, distance, false);
}
