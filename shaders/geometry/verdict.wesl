// What a test says of a triangle. Keys are fractions or distances. A cast that starts out touching has the key
// -1 / distance, which ranks ahead of every fraction.

import package::generated::LEAST_DISTANCE;
import package::geometry::arithmetic::NEVER;

struct Verdict {
  // Proven: the CPU's key is no lower. NEVER for a miss.
  low: f32,
  // Expected: the CPU's key is no higher. NEVER if it is doubtful whether there is a touch at all.
  // Without EXACT, the key that it ranks by.
  high: f32,
  // The best guess at the fraction or the distance.
  estimate: f32,
  // Whether `high` is proven too.
  sure: bool,
}

const MISS = Verdict(NEVER, NEVER, NEVER, false);

fn startKey(distance: f32) -> f32 {
  return -1.0 / max(distance, LEAST_DISTANCE);
}
