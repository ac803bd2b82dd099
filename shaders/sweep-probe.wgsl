// A box that moves along a line, for the tree walks. Its limit is a fraction of the way.

struct Probe {
  origin: Position,
  // The reciprocal of the travel.
  perUnit: vec3f,
  // The box's half sizes, as fractions of the travel.
  pad: vec3f,
}

// Covers the ten roundings between a cell and its fraction, in shares of the travel, the box and the node.
const SLAB_ERROR = 32.0 * EPSILON;

// `reach` bounds the distance from the origin of the tree's space to any of its boxes.
fn sweepProbe(origin: Position, travel: vec3f, half: vec3f, reach: f32) -> Probe {
  // No fraction overflows if the travel is at least this along every axis.
  let least = 0x1p-60f * (largest(abs(origin.high) + half) + reach) + TINY;
  let perUnit = 1.0 / select(travel, vec3f(least), abs(travel) < vec3f(least));
  let pad = (half + SLAB_ERROR * (half + abs(travel)) + 4.0 * least) * abs(perUnit);
  return Probe(origin, perUnit, pad);
}

fn worldProbe(origin: Position, travel: vec3f, half: vec3f) -> Probe {
  return sweepProbe(origin, travel, half + POSITION_ERROR * abs(origin.high), params.worldReach);
}

fn rankOf(limit: f32) -> f32 {
  return max(limit, TINY);
}

fn latestEntry(near: vec3u, perCell: vec3f, entry: vec3f) -> vec4f {
  return max(
    max(cells(near.x) * perCell.x + entry.x, cells(near.y) * perCell.y + entry.y),
    max(cells(near.z) * perCell.z + entry.z, vec4f(0.0)),
  );
}

fn earliestExit(far: vec3u, perCell: vec3f, exit: vec3f, limit: f32) -> vec4f {
  return min(
    min(cells(far.x) * perCell.x + exit.x, cells(far.y) * perCell.y + exit.y),
    min(cells(far.z) * perCell.z + exit.z, vec4f(limit)),
  );
}

fn passChildren(probe: Probe, limit: f32, grid: vec4u, boxes: Boxes, filled: u32) -> Passed {
  let corner = fixed(fixed(floats(grid) - probe.origin.high) - probe.origin.low) * probe.perUnit;
  let perCell = lastFloat(grid) * probe.perUnit;
  let pad = probe.pad + (256.0 * SLAB_ERROR) * abs(perCell);
  let backward = probe.perUnit < vec3f(0.0);
  let lowA = vec3u(boxes.lowX.x, boxes.lowY.x, boxes.lowZ.x);
  let lowB = vec3u(boxes.lowX.y, boxes.lowY.y, boxes.lowZ.y);
  let highA = vec3u(boxes.highX.x, boxes.highY.x, boxes.highZ.x);
  let highB = vec3u(boxes.highX.y, boxes.highY.y, boxes.highZ.y);
  let entryA = latestEntry(select(lowA, highA, backward), perCell, corner - pad);
  let entryB = latestEntry(select(lowB, highB, backward), perCell, corner - pad);
  let a = bitsOf(entryA <= earliestExit(select(highA, lowA, backward), perCell, corner + pad, limit));
  let b = bitsOf(entryB <= earliestExit(select(highB, lowB, backward), perCell, corner + pad, limit));
  return Passed((a | (b << 4u)) & filled, entryA, entryB);
}
