// What one thread has been through, in all its searches together.

import package::generated::EFFORT_LIMIT;

struct Effort {
  nodes: u32,
  triangles: u32,
  bodies: u32,
  // Of any search inside a test.
  steps: u32,
}

var<private> effort: Effort;

fn effortSoFar() -> u32 {
  return effort.nodes + effort.triangles + effort.bodies + effort.steps;
}

fn isWornOut() -> bool {
  return effortSoFar() > EFFORT_LIMIT;
}
