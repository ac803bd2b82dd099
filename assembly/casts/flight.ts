import { add, loadScaled, loadVector, loadWay, size, splat, times } from '../base/lanes';
import { loadWord } from '../base/words';
import { ALL, ANY, BODY, CACHED_BODY, FLOAT64_SLACK, NO_COPY, ON_REQUEST } from '../generated';
import { POSE, RESTING_TOUCH, SLIDING_TOUCH, UNDECIDED } from '../generated';
import { MovingBox } from '../probes/boxes';
import { SweepProbe, sweepProbe } from '../probes/sweep';
import { fetchCopy } from '../scene';
import { BODY_WALK_BYTES, BodyWalk } from '../tree/body-walk';
import { MESH_WALK_BYTES, MeshWalk } from '../tree/mesh-walk';
import { sceneCache } from '../tree/scene-cache';
import { wideRootFor } from '../tree/wide-nodes';
import { Candidates } from './candidates';
import { CrossingProbe } from './crossing';
import { endOf, ignoredBy, marginMaskOf, maskOf, radiusOf, spineOf, startOf, storeOutcome } from './run';

let mode = 0;
let side = 0;
let seesMotion = false;
let listsCandidates = false;
/** Half the length of a capsule's spine. */
let spineReach: f64 = 0;
const OWN_SPINE = memory.data(32, 16);

/** For all the casts of a run. */
export function flightRules(runMode: i32, runSide: i32, moving: bool, lists: bool, spine: f64): void {
  listsCandidates = lists;
  spineReach = spine;
  mode = runMode;
  side = runSide;
  seesMotion = moving;
}

/** Of the box round a cast's shape, in the world. */
export function halfSizesOf(cast: i32): v128 {
  const half = splat(<f32>radiusOf(cast));
  return spineReach > 0 ? times(add(half, size(loadVector(spineOf(cast)))), 1.000001) : half;
}

export function rowOf(body: i32): usize {
  return sceneCache.body(body) + CACHED_BODY.row;
}

export function isSeenMoving(row: usize): bool {
  return seesMotion && load<f64>(row, BODY.moves) !== 0;
}

/** By the bounding sphere of a body that is not seen moving. */
export function mayReach(cast: i32, row: usize): bool {
  const x = load<f64>(row, BODY.sphere) - load<f64>(startOf(cast));
  const y = load<f64>(row, BODY.sphere + 8) - load<f64>(startOf(cast), 8);
  const z = load<f64>(row, BODY.sphere + 16) - load<f64>(startOf(cast), 16);
  const dx = travelAlong(cast, 0);
  const dy = travelAlong(cast, 1);
  const dz = travelAlong(cast, 2);
  const length = dx * dx + dy * dy + dz * dz;
  const share = f64x2.splat((x * dx + y * dy + z * dz) / length);
  const time = f64x2.extract_lane(f64x2.pmin(f64x2.splat(1), f64x2.pmax(f64x2.splat(0), share)), 0);
  const reach = 1.001 * (load<f64>(row, BODY.sphere + 24) + load<f64>(row, BODY.margin) + radiusOf(cast) + spineReach);
  const offX = x - time * dx;
  const offY = y - time * dy;
  const offZ = z - time * dz;
  return offX * offX + offY * offY + offZ * offZ <= reach * reach + FLOAT64_SLACK * length;
}

function travelAlong(cast: i32, axis: usize): f64 {
  return load<f64>(endOf(cast) + 8 * axis) - load<f64>(startOf(cast) + 8 * axis);
}

// Where a flight's parts lie after it in memory.
const CANDIDATES: usize = 16;
const CROSSING = CANDIDATES + ((offsetof<Candidates>() + 15) & ~15);
const MESH_WALK = CROSSING + ((offsetof<CrossingProbe>() + 15) & ~15);
const BOX = MESH_WALK + MESH_WALK_BYTES;
const BODY_WALK = BOX + ((offsetof<MovingBox>() + 15) & ~15);
/** An odd number of cache lines, so that the flights spread over the cache. */
export const FLIGHT_BYTES = ((BODY_WALK + BODY_WALK_BYTES + 63) & ~63) | 64;

/** One cast on its way through the scene. It answers a clear miss or a segment's sure crossing, and leaves the rest to the solver. */
@unmanaged
export class Flight {
  cast: i32;
  isOver: bool;

  private get candidates(): Candidates {
    return changetype<Candidates>(changetype<usize>(this) + CANDIDATES);
  }

  get crossing(): CrossingProbe {
    return changetype<CrossingProbe>(changetype<usize>(this) + CROSSING);
  }

  get meshWalk(): MeshWalk {
    return changetype<MeshWalk>(changetype<usize>(this) + MESH_WALK);
  }

  get box(): MovingBox {
    return changetype<MovingBox>(changetype<usize>(this) + BOX);
  }

  get bodyWalk(): BodyWalk {
    return changetype<BodyWalk>(changetype<usize>(this) + BODY_WALK);
  }

  /** Which of a node's pending triangles wait for the next turn. Where any crossing ends the walk, all but two do. */
  deferred(pending: u32): u32 {
    const afterOne = pending & (pending - 1);
    return select(afterOne & (afterOne - 1), 0, this.crossing.stopsAtFirst);
  }

  begin(cast: i32): void {
    this.cast = cast;
    this.isOver = false;
    this.candidates.begin(cast, spineReach);
    this.crossing.begin(mode === ANY || mode === ALL, side);
  }

  /** Returns whether it goes on. */
  @inline
  aimAtWorld(): bool {
    const cast = this.cast;
    const travel = loadWay(startOf(cast), endOf(cast));
    this.bodyWalk.start(maskOf(cast), 0);
    this.box.setLimit(1);
    return this.box.aim(startOf(cast), travel, halfSizesOf(cast)) || this.giveUp();
  }

  /** Returns whether it has the body's mesh to walk. */
  enter(body: i32): bool {
    const cast = this.cast;
    const cached = sceneCache.body(body);
    const row = cached + CACHED_BODY.row;
    const layers = loadWord(row + BODY.layers);
    if ((layers & maskOf(cast)) === 0) return false;
    if (load<f64>(row, BODY.id) === ignoredBy(cast)) return false;
    if (isSeenMoving(row)) return this.giveUp();
    const hasMargin = (layers & marginMaskOf(cast)) !== 0;
    const radius = radiusOf(cast) + (hasMargin ? load<f64>(row, BODY.margin) : 0);
    let copy = loadWord(cached + CACHED_BODY.copy);
    if (copy === ON_REQUEST) copy = fetchCopy(body, cached, radius === 0 && mode !== ALL);
    if (copy === NO_COPY) return this.giveUp();
    this.crossing.carry(startOf(cast), endOf(cast), row + BODY.map);
    this.meshWalk.start(copy);
    if (radius > 0) return !this.sweep(body, row, radius, copy) && this.giveUp();
    const wideRoot = wideRootFor(copy);
    if (wideRoot !== 0) this.meshWalk.startWide(wideRoot);
    return this.crossing.enter(body, copy) || this.giveUp();
  }

  @inline
  tryCrossing(triangle: usize, isInside: bool): void {
    if (this.isOver || !this.crossing.tryCrossing(triangle, isInside)) return;
    this.meshWalk.stop();
    this.isOver = true;
  }

  /** Returns false for a clear miss, whose outcome is to be written over. */
  writeOutcome(place: i32): bool {
    const crossing = this.crossing;
    const count = this.candidates.count;
    const isCrossed = crossing.fraction < Infinity;
    if (((<i32>crossing.isUndecided) | (<i32>crossing.isTied) | (<i32>(mode === ALL)) | count) === 0) {
      storeOutcome(place, this.cast, crossing.body, crossing.triangle, crossing.fraction);
      return isCrossed;
    }
    const needsSearch = isCrossed || crossing.isUndecided || mode === ALL;
    storeOutcome(place, this.cast, UNDECIDED, count, needsSearch ? -Infinity : this.candidates.covered);
    return isCrossed || crossing.isUndecided || count > 0;
  }

  /** Returns false, since it does not go on. */
  private giveUp(): bool {
    this.isOver = this.crossing.isUndecided = true;
    return false;
  }

  /** Lists the triangles that a sphere or a capsule may touch first. Returns false if the solver must search instead. */
  private sweep(body: i32, row: usize, radius: f64, copy: usize): bool {
    const candidates = this.candidates;
    if (!this.aimSweep(row, radius, copy)) return false;
    while (true) {
      sweepProbe.limit = this.crossing.limit;
      const triangle = this.meshWalk.next<SweepProbe>(sweepProbe);
      if (triangle === 0) return true;
      // The probe's lengths are too short in a squeezed body, and its guesses too early.
      if (!listsCandidates || load<f64>(row, BODY.isEven) === 0) return false;
      const farthest = candidates.farthest;
      if (!candidates.add(body, this.meshWalk.indexOf(triangle), radius, this.crossing)) return false;
      if (candidates.farthest < farthest && !this.aimSweep(row, radius, copy)) return false;
    }
  }

  /** With the solver's tolerances. Returns whether float32 will do. */
  private aimSweep(row: usize, radius: f64, copy: usize): bool {
    const crossing = this.crossing;
    const length = abs(travelAlong(this.cast, 0)) + abs(travelAlong(this.cast, 1)) + abs(travelAlong(this.cast, 2));
    const sizes = radius + spineReach + load<f64>(row, BODY.sphere + 24);
    const tolerance = RESTING_TOUCH * (sizes + length) + load<f64>(row, BODY.slack);
    const reach = min(radius, this.candidates.farthest + SLIDING_TOUCH * sizes) + 2 * tolerance;
    const half = loadScaled(row + BODY.map + POSE.span, reach);
    const weights = row + BODY.map + POSE.gapWeight;
    const spine = spineReach > 0 ? carried(spineOf(this.cast), row + BODY.map + POSE.inverse) : splat(0);
    return sweepProbe.aimCapsule(crossing.originIn(copy), crossing.way, spine, half, reach, weights, copy);
  }
}

function carried(vector: usize, matrix: usize): v128 {
  for (let row: usize = 0; row < 3; row++, matrix += 24) {
    const x = load<f64>(matrix) * load<f64>(vector);
    store<f64>(
      OWN_SPINE + 8 * row,
      x + load<f64>(matrix, 8) * load<f64>(vector, 8) + load<f64>(matrix, 16) * load<f64>(vector, 16),
    );
  }
  return loadVector(OWN_SPINE);
}
