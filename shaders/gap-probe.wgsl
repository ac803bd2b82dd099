// A box at rest, for the tree walks. Its limit is a world distance.

struct Probe {
  centre: Position,
  half: vec3f,
  // Turns gaps along the tree's axes into a lower bound on the world distance.
  weight: vec3f,
}

// Covers the five roundings between a cell and its gap, in shares of the distance, the box and the node.
const GAP_ERROR = 8.0 * EPSILON;

fn worldProbe(centre: Position, travel: vec3f, half: vec3f) -> Probe {
  return Probe(centre, half + abs(travel) + POSITION_ERROR * abs(centre.high), vec3f(1.0));
}

// `centre` and `half` are in the body's stored space.
fn storedProbe(body: Body, centre: vec3f, half: vec3f) -> Probe {
  return Probe(Position(centre, vec3f(0.0)), half, floats(bodyRow(body.index, ROW_GAP_WEIGHT)));
}

fn axisGaps(low: u32, high: u32, cell: f32, corner: f32, half: f32, weight: f32) -> vec4f {
  let gap = max(max(cells(low) * cell + corner, -(cells(high) * cell + corner)) - half, vec4f(0.0)) * weight;
  return gap * gap;
}

fn squaredGaps(low: vec3u, high: vec3u, cell: f32, corner: vec3f, half: vec3f, weight: vec3f) -> vec4f {
  return axisGaps(low.x, high.x, cell, corner.x, half.x, weight.x)
    + axisGaps(low.y, high.y, cell, corner.y, half.y, weight.y)
    + axisGaps(low.z, high.z, cell, corner.z, half.z, weight.z);
}

fn rankOf(limit: f32) -> f32 {
  return limit * limit * (1.0 + 2.0 * GAP_ERROR) + TINY;
}

fn passChildren(probe: Probe, limit: f32, grid: vec4u, boxes: Boxes, filled: u32) -> Passed {
  let corner = fixed(fixed(floats(grid) - probe.centre.high) - probe.centre.low);
  let cell = lastFloat(grid);
  let half = probe.half + GAP_ERROR * (probe.half + abs(corner) + 256.0 * cell) + TINY;
  let a = squaredGaps(vec3u(boxes.lowX.x, boxes.lowY.x, boxes.lowZ.x), vec3u(boxes.highX.x, boxes.highY.x, boxes.highZ.x), cell, corner, half, probe.weight);
  let b = squaredGaps(vec3u(boxes.lowX.y, boxes.lowY.y, boxes.lowZ.y), vec3u(boxes.highX.y, boxes.highY.y, boxes.highZ.y), cell, corner, half, probe.weight);
  let within = vec4f(rankOf(limit));
  return Passed((bitsOf(a <= within) | (bitsOf(b <= within) << 4u)) & filled, a, b);
}
