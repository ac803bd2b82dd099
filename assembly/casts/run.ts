// The columns of a run, by a cast's place in it.

import { loadWord } from '../base/words';
import { MEMORY, OUTCOMES, RUN } from '../generated';

export function startOf(cast: i32): usize {
  return MEMORY.run + RUN.starts + 24 * cast;
}

export function endOf(cast: i32): usize {
  return MEMORY.run + RUN.ends + 24 * cast;
}

export function radiusOf(cast: i32): f64 {
  return load<f64>(optionOf(cast, RUN.radii));
}

export function spineOf(cast: i32): usize {
  return MEMORY.run + RUN.spines + select(24 * cast, 0, load<f64>(MEMORY.run + RUN.spineStep) > 0);
}

export function maskOf(cast: i32): u32 {
  return loadWord(optionOf(cast, RUN.masks));
}

export function ignoredBy(cast: i32): f64 {
  return load<f64>(optionOf(cast, RUN.ignores));
}

export function marginMaskOf(cast: i32): u32 {
  return loadWord(optionOf(cast, RUN.marginMasks));
}

function optionOf(cast: i32, column: usize): usize {
  const step = load<f64>(MEMORY.run + RUN.steps + 8 * ((column - RUN.radii) / (RUN.masks - RUN.radii)));
  return MEMORY.run + column + select(8 * cast, 0, step > 0);
}

export function storeOutcome(place: i32, cast: i32, body: i32, triangle: i32, fraction: f64): void {
  store<i32>(4 * place, cast, MEMORY.outcomes + OUTCOMES.casts);
  store<i32>(4 * place, body, MEMORY.outcomes + OUTCOMES.bodies);
  store<i32>(4 * place, triangle, MEMORY.outcomes + OUTCOMES.triangles);
  store<f64>(8 * place, fraction, MEMORY.outcomes + OUTCOMES.fractions);
}

export function outcomeWord(place: i32, column: usize): i32 {
  return load<i32>(MEMORY.outcomes + column + 4 * place);
}
