// One shape against one mesh, for src/search/triangle-search.ts. Each start returns whether the module can do it.

import { loadVector } from '../base/lanes';
import { DESK, DONE } from '../generated';
import { LineProbe } from '../probes/line';
import { PointProbe } from '../probes/point';
import { sweepProbe } from '../probes/sweep';
import { meshWalk } from '../tree/mesh-walk';

const LINE = 0;
const SWEEP = 1;
const POINT = 2;

const lineProbe = changetype<LineProbe>(memory.data(offsetof<LineProbe>(), 16));
const pointProbe = changetype<PointProbe>(memory.data(offsetof<PointProbe>(), 16));
let shape = LINE;

export function startLine(copy: usize): bool {
  shape = LINE;
  meshWalk.start(copy);
  return lineProbe.aim(loadVector(DESK.origin), loadVector(DESK.travel), copy);
}

export function startBox(copy: usize): bool {
  shape = SWEEP;
  meshWalk.start(copy);
  return sweepProbe.aimBox(loadVector(DESK.origin), loadVector(DESK.travel), loadVector(DESK.half), copy);
}

export function startCapsule(copy: usize): bool {
  shape = SWEEP;
  meshWalk.start(copy);
  const origin = loadVector(DESK.origin);
  const reach = load<f64>(DESK.reach);
  return sweepProbe.aimCapsule(
    origin,
    loadVector(DESK.travel),
    loadVector(DESK.spine),
    loadVector(DESK.half),
    reach,
    DESK.weight,
    copy,
  );
}

export function startPoint(copy: usize): bool {
  shape = POINT;
  meshWalk.start(copy);
  return pointProbe.aim(loadVector(DESK.origin), loadVector(DESK.half), DESK.weight, copy);
}

export function nextTriangle(): i32 {
  const triangle = shape === LINE ? nextOf(lineProbe) : shape === SWEEP ? nextOf(sweepProbe) : nextOf(pointProbe);
  return triangle === 0 ? DONE : meshWalk.indexOf(triangle);
}

function nextOf<Probe>(probe: Probe): usize {
  probe.setLimit(load<f64>(DESK.limit));
  return meshWalk.next<Probe>(probe);
}
