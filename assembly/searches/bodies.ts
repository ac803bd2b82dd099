// One box against the body tree, for src/search/body-search.ts. Each start returns whether the module can do it.

import { add, first, greatest, loadVector, size, splat } from '../base/lanes';
import { DESK, GREATEST_SIZE, LEAST_SIZE } from '../generated';
import { MovingBox, RestingBox } from '../probes/boxes';
import { BODY_WALK_BYTES, BodyWalk } from '../tree/body-walk';
import { farthestIn } from '../tree/node';
import { sceneCache } from '../tree/scene-cache';

const bodyWalk = changetype<BodyWalk>(memory.data(<i32>BODY_WALK_BYTES, 16));
const movingBox = changetype<MovingBox>(memory.data(offsetof<MovingBox>(), 16));
const restingBox = changetype<RestingBox>(memory.data(offsetof<RestingBox>(), 16));
let isMoving = false;

export function startMovingBox(mask: u32): bool {
  isMoving = true;
  bodyWalk.start(mask, 0);
  return movingBox.aimSlabs(
    loadVector(DESK.origin),
    loadVector(DESK.travel),
    loadVector(DESK.half),
    sceneCache.node(0),
    true,
  );
}

export function startRestingBox(mask: u32, layers: u32): bool {
  isMoving = false;
  bodyWalk.start(mask, layers);
  const centre = loadVector(DESK.origin);
  const half = loadVector(DESK.half);
  const magnitude = first(greatest(add(add(farthestIn(sceneCache.node(0), centre), size(centre)), half)));
  restingBox.unit = 1 / <f64>magnitude;
  restingBox.weight = splat(<f32>restingBox.unit);
  restingBox.aimGaps(centre, half);
  return magnitude >= LEAST_SIZE && magnitude <= GREATEST_SIZE;
}

export function nextBody(): i32 {
  return isMoving ? nextOf(movingBox) : nextOf(restingBox);
}

function nextOf<Probe>(probe: Probe): i32 {
  probe.setLimit(load<f64>(DESK.limit));
  return bodyWalk.next<Probe>(probe);
}
