// Casts from one of the caller's buffers into another. With no CPU behind them, the best estimate wins.

@group(0) @binding(5) var<storage, read> segments: array<CastSegment>;
@group(0) @binding(7) var<storage, read_write> hits: array<CastHit>;

var<private> limit: f32;
var<private> fraction: f32;
var<private> hitBody: u32;
var<private> hitTriangle: u32;

// Nothing is read back, so there is nothing to sign.
fn stamp(thread: u32) {}

fn loadCast(query: u32) -> Cast {
  let segment = segments[query];
  let start = Position(segment.start, vec3f(0.0));
  return Cast(start, fixed(segment.end - segment.start), max(segment.radius, 0.0), params.mask, segment.ignore, params.marginMask);
}

fn startCandidates(first: f32) {
  limit = first;
  hitBody = NONE;
}

fn isFinished() -> bool {
  return false;
}

fn offer(query: u32, verdict: Verdict, body: u32, triangle: u32) {
  if (verdict.high < limit) {
    limit = verdict.high;
    fraction = verdict.estimate;
    hitBody = body;
    hitTriangle = triangle;
  }
}

fn finishMiss(query: u32) {
  hits[query] = CastHit(segments[query].end, 1.0, vec3f(0.0), 0u, vec3f(0.0), 0u);
}

fn finishCast(query: u32, shot: Cast) {
  if (hitBody == NONE) {
    finishMiss(query);
    return;
  }
  let body = loadBody(hitBody);
  let shape = loadShape(hitBody);
  let moves = MOVING && body.moves;
  let motion = loadMotion(body, shape, moves, vec3f(0.0));
  let frame = frameAt(motion, fraction);
  let centre = difference(shot.start, body.origin) + fraction * shot.travel;
  let own = shifted(loadTriangle(shape, hitTriangle), motion.lever);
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

  let notes = meshNotesOf(hitBody);
  let number = octrees[notes + 1u + (hitTriangle >> 2u)][hitTriangle & 3u] & 0x3fffffffu;
  let localPoint = ownPoint + (floats(octrees[notes]) - motion.lever);
  hits[query] = CastHit(body.origin.high + (body.origin.low + point), fraction, normal, body.id, localPoint, number);
}
