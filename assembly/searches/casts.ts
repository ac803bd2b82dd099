// A whole run of casts, for src/search/cast-run.ts. It answers the clear misses and the sure crossings of segments.

import { loadScaled, loadVector, loadWay, splat } from '../base/lanes';
import { loadWord } from '../base/words';
import { ALL, ANY, BODY, CACHED_BODY, CAST, COPY, DONE, FLOAT64_SLACK, MEMORY, NO_COPY } from '../generated';
import { OUTCOME, POSE, RESTING_TOUCH, UNDECIDED } from '../generated';
import { CrossingProbe, OWN_END, OWN_START, toOwn } from '../probes/crossing';
import { SweepProbe, sweepProbe } from '../probes/sweep';
import { bodyWalk } from '../tree/body-walk';
import { meshWalk } from '../tree/mesh-walk';
import { cachedBody, cachedNode } from '../tree/scene-cache';
import { MovingBox, movingBox } from './bodies';

const crossing = changetype<CrossingProbe>(memory.data(offsetof<CrossingProbe>(), 16));

/** Returns how many outcomes it wrote. A world that `isOneBody` has no use for a broad phase. */
export function runCasts(count: i32, mode: i32, moving: bool, isOneBody: bool): i32 {
  let outcome = MEMORY.outcomes;
  crossing.stopsAtFirst = mode === ANY || mode === ALL;
  for (let i = 0; i < count; i++) {
    const cast = MEMORY.casts + CAST.size * i;
    crossing.begin();
    if (isOneBody) searchBody(cast, 0, moving);
    else searchWorld(cast, moving);
    if (!crossing.isUndecided && crossing.fraction === Infinity) continue;
    const isDecided = !crossing.isUndecided && !crossing.isTied && mode !== ALL;
    store<f64>(outcome, i, OUTCOME.cast);
    store<f64>(outcome, isDecided ? crossing.body : UNDECIDED, OUTCOME.body);
    store<f64>(outcome, crossing.triangle, OUTCOME.triangle);
    store<f64>(outcome, crossing.fraction, OUTCOME.fraction);
    outcome += OUTCOME.size;
  }
  return <i32>((outcome - MEMORY.outcomes) / OUTCOME.size);
}

function searchWorld(cast: usize, moving: bool): void {
  const travel = loadWay(cast + CAST.start, cast + CAST.end);
  const half = splat(<f32>load<f64>(cast, CAST.radius));
  if (!movingBox.aimSlabs(loadVector(cast + CAST.start), travel, half, cachedNode(0))) {
    crossing.isUndecided = true;
    return;
  }
  bodyWalk.start(loadWord(cast + CAST.mask), 0);
  while (true) {
    movingBox.limit = crossing.limit;
    const index = bodyWalk.next<MovingBox>(movingBox);
    if (index === DONE || searchBody(cast, index, moving, true)) return;
  }
}

/** Returns whether the cast is over. */
function searchBody(cast: usize, index: i32, moving: bool, mayBeFar: bool = false): bool {
  const cached = cachedBody(index);
  const row = cached + CACHED_BODY.row;
  const isSeenMoving = moving && load<f64>(row, BODY.moves) !== 0;
  if (mayBeFar && !isSeenMoving && !mayReach(cast, row)) return false;
  const layers = loadWord(row + BODY.layers);
  if ((layers & loadWord(cast + CAST.mask)) === 0 || load<f64>(row, BODY.id) === load<f64>(cast, CAST.ignore))
    return false;
  const copy = loadWord(cached + CACHED_BODY.copy);
  if (isSeenMoving || copy === NO_COPY) return (crossing.isUndecided = true);
  const hasMargin = (layers & loadWord(cast + CAST.marginMask)) !== 0;
  const radius = load<f64>(cast, CAST.radius) + (hasMargin ? load<f64>(row, BODY.margin) : 0);
  toOwn(row + BODY.pose, cast + CAST.start, OWN_START);
  toOwn(row + BODY.pose, cast + CAST.end, OWN_END);
  meshWalk.start(copy);
  if (radius > 0) return (crossing.isUndecided = mayTouch(cast, row, radius, copy));
  if (!crossing.enter(index, copy)) return (crossing.isUndecided = true);
  return meshWalk.next<CrossingProbe>(crossing) !== 0;
}

/** By the body's bounding sphere. */
function mayReach(cast: usize, row: usize): bool {
  const x = load<f64>(row, BODY.sphere) - load<f64>(cast, CAST.start);
  const y = load<f64>(row, BODY.sphere + 8) - load<f64>(cast, CAST.start + 8);
  const z = load<f64>(row, BODY.sphere + 16) - load<f64>(cast, CAST.start + 16);
  const dx = travelAlong(cast, 0);
  const dy = travelAlong(cast, 1);
  const dz = travelAlong(cast, 2);
  const length = dx * dx + dy * dy + dz * dz;
  const ahead = x * dx + y * dy + z * dz;
  const time = ahead <= 0 ? 0 : ahead >= length ? 1 : ahead / length;
  const reach = (load<f64>(row, BODY.sphere + 24) + load<f64>(row, BODY.margin) + load<f64>(cast, CAST.radius)) * 1.001;
  const offX = x - time * dx;
  const offY = y - time * dy;
  const offZ = z - time * dz;
  return offX * offX + offY * offY + offZ * offZ <= reach * reach + FLOAT64_SLACK * length;
}

/** Whether a sphere may come within the solver's tolerance of any triangle. */
function mayTouch(cast: usize, row: usize, radius: f64, copy: usize): bool {
  const length = abs(travelAlong(cast, 0)) + abs(travelAlong(cast, 1)) + abs(travelAlong(cast, 2));
  const tolerance = RESTING_TOUCH * (radius + load<f64>(row, BODY.sphere + 24) + length) + load<f64>(row, BODY.slack);
  const reach = radius + 2 * tolerance;
  const origin = loadWay(copy + COPY.offset, OWN_START);
  const half = loadScaled(row + BODY.pose + POSE.span, reach);
  const weights = row + BODY.pose + POSE.gapWeight;
  if (!sweepProbe.aimSphere(origin, loadWay(OWN_START, OWN_END), half, reach, weights, copy)) return true;
  sweepProbe.limit = crossing.limit;
  return meshWalk.next<SweepProbe>(sweepProbe) !== 0;
}

function travelAlong(cast: usize, axis: usize): f64 {
  return load<f64>(cast + CAST.end + 8 * axis) - load<f64>(cast + CAST.start + 8 * axis);
}
