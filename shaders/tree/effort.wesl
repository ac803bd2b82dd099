// What one thread has been through, in all its searches together, and where it must stop.

@if(!ALONE)
import package::queries::job::params;

// The bound of a loop that ends by itself. For Direct3D, Tint adds a 64-bit counter to each loop that it can't prove
// finite, and it proves only `for (var i = ...; i < CONSTANT; i++)`, with nothing else in the condition.
const UNREACHED = 0x40000000u;

struct Effort {
  // Each node, triangle and body is one, and so is each step of a search inside a test.
  steps: u32,
  // Only the benchmark reads these, so elsewhere they take no registers.
  nodes: u32,
  triangles: u32,
  bodies: u32,
}

var<private> effort: Effort;

// With no CPU to take over, a search must go on to its end.
@if(ALONE)
fn mostSteps() -> u32 {
  return 0xffffffffu;
}

@if(!ALONE)
fn mostSteps() -> u32 {
  return params.steps;
}

// From then on walks find nothing and tests miss, so the thread must leave its query to the CPU.
fn isWornOut() -> bool {
  return effort.steps > mostSteps();
}
