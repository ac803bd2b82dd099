// Segment against triangle in a body's stored space: hit, miss or doubtful, with proof. See docs/error-bounds.md.

import package::geometry::arithmetic::{absolute, EPSILON, fixed, largest, NEVER, scaleFor, TINY};
import package::geometry::triangle::Triangle;
import package::geometry::verdict::{MISS, Verdict};

// How many roundings each quantity can suffer. The spare tenths cover the CPU's own, and those of the bounds themselves.
// A difference of positions, and a difference of a segment's ends.
const START_ROUNDINGS = 2.1;
const TRAVEL_ROUNDINGS = 1.1;
// Dot products of rounded factors, 5 and 4, and one more when the error is added.
const HEIGHT_ROUNDINGS = 6.2;
const SPEED_ROUNDINGS = 5.2;
// Half of a division's 2.5, since the bound counts the travel along both axes of the slope.
const SLOPE_ROUNDINGS = 1.3;
// Three to place a corner, and one that stands for those of the areas.
const CORNER_ROUNDINGS = 4.1;

struct Line {
  origin: vec3f,
  travel: vec3f,
  // The point at fraction t of the CPU's segment is within originError + t * travelError of this one's.
  originError: vec3f,
  travelError: vec3f,
  // Two axes across the line. Seen along it, the line is the point (0, 0).
  right: vec3f,
  up: vec3f,
}

// `start` is relative to the body's origin.
fn carryLine(toStored: mat3x3f, roundings: f32, slack: f32, reach: f32, start: vec3f, worldTravel: vec3f) -> Line {
  let origin = fixed(toStored * start);
  let travel = fixed(toStored * worldTravel);
  let spread = absolute(toStored);
  let originError = spread * ((roundings + START_ROUNDINGS) * EPSILON * abs(start) + slack) + TINY;
  let travelError = spread * ((roundings + TRAVEL_ROUNDINGS) * EPSILON * abs(worldTravel) + TINY) + 2.0 * TINY;
  return storedLine(origin, travel, originError, travelError, reach);
}

fn storedLine(origin: vec3f, travel: vec3f, originError: vec3f, travelError: vec3f, reach: f32) -> Line {
  let size = abs(travel);
  var along = vec3f(0.0, 0.0, 1.0);
  along = select(along, vec3f(0.0, 1.0, 0.0), size.y > size.z);
  along = select(along, vec3f(1.0, 0.0, 0.0), size.x > max(size.y, size.z));
  let run = dot(travel, along);
  let slope = travel / select(run, 1.0, abs(run) < TINY);
  let scale = scaleFor(largest(abs(origin) + size) + reach);
  let right = fixed((along.zxy - along * dot(slope, along.zxy)) * scale);
  let up = fixed((along.yzx - along * dot(slope, along.yzx)) * scale);
  return Line(origin, travel, originError, travelError, right, up);
}

// `slack` is how far off the CPU's fraction may be.
fn segmentTriangle(line: Line, t: Triangle, limit: f32, slack: f32) -> Verdict {
  let a = fixed(t.a - line.origin);
  let b = fixed(t.b - line.origin);
  let c = fixed(t.c - line.origin);

  // The plane is crossed at height / speed. The 2^-6 covers the stored normal's own error.
  let tilt = abs(t.normal) + 0x1p-6f;
  let heightError = dot(tilt, line.originError + HEIGHT_ROUNDINGS * EPSILON * abs(a));
  let speedError = dot(tilt, line.travelError + SPEED_ROUNDINGS * EPSILON * abs(line.travel));
  let signedSpeed = dot(t.normal, line.travel);
  let speed = abs(signedSpeed);
  let height = select(1.0, -1.0, signedSpeed < 0.0) * dot(t.normal, a);
  if (height - heightError > (limit + slack) * (speed + speedError) || height + heightError < min(speed - speedError, 0.0)) {
    return MISS;
  }
  let crosses = height > heightError && height + heightError < speed - speedError;
  let latest = select(1.0, height + heightError, crosses) / select(1.0, max(speed - speedError, TINY), crosses) * (1.0 + 4.0 * EPSILON);

  // Seen along the line, each corner is placed to within `error`.
  let x = fixed(vec3f(dot(a, line.right), dot(b, line.right), dot(c, line.right)));
  let y = fixed(vec3f(dot(a, line.up), dot(b, line.up), dot(c, line.up)));
  let blur = line.originError + latest * (line.travelError + SLOPE_ROUNDINGS * EPSILON * abs(line.travel))
    + CORNER_ROUNDINGS * EPSILON * max(abs(a), max(abs(b), abs(c)));
  let error = max(dot(blur, abs(line.right)), dot(blur, abs(line.up)));
  let areas = x.yzx * y.zxy - y.yzx * x.zxy;
  let spans = abs(x) + abs(y) + error;
  let areaErrors = error * (spans.yzx + spans.zxy) + TINY;
  let positive = areas > areaErrors;
  let negative = areas < -areaErrors;
  if (any(positive) && any(negative)) {
    return MISS;
  }

  let earliest = max(height - heightError, 0.0) / (speed + speedError) * (1.0 - 4.0 * EPSILON) - slack;
  let low = select(-NEVER, earliest, earliest > 0.0);
  if (crosses && (all(positive) || all(negative))) {
    return Verdict(low, latest + slack, height / speed, true);
  }
  return Verdict(low, NEVER, low, false);
}
