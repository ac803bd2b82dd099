// One box against the body tree, for src/search/body-search.ts. Each start returns whether the module can do it.

import { loadVector } from '../base/lanes';
import { DESK } from '../generated';
import { MovingBox, RestingBox } from '../probes/boxes';
import { BODY_WALK_BYTES, BodyWalk } from '../tree/body-walk';

const bodyWalk = changetype<BodyWalk>(memory.data(<i32>BODY_WALK_BYTES, 16));
const movingBox = changetype<MovingBox>(memory.data(offsetof<MovingBox>(), 16));
const restingBox = changetype<RestingBox>(memory.data(offsetof<RestingBox>(), 16));
let isMoving = false;

export function startMovingBox(mask: u32): bool {
  isMoving = true;
  bodyWalk.start(mask, 0);
  return movingBox.aim(DESK.origin, loadVector(DESK.travel), loadVector(DESK.half));
}

export function startRestingBox(mask: u32, layers: u32): bool {
  isMoving = false;
  bodyWalk.start(mask, layers);
  return restingBox.aim(DESK.origin, loadVector(DESK.half));
}

export function nextBody(): i32 {
  return isMoving ? nextOf(movingBox) : nextOf(restingBox);
}

function nextOf<Probe>(probe: Probe): i32 {
  probe.setLimit(load<f64>(DESK.limit));
  return bodyWalk.next<Probe>(probe);
}
