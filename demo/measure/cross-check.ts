import type { World } from 'octohit';
import { createSwarm } from 'octohit/swarm';
import type { SwarmList } from 'octohit/swarm';

const SAMPLE_SIZE = 10_000;
/** How far apart two hits on one body may be along a cast, in world units. Motion and margins are not exact. */
const TOLERANCE = 0.05;

export interface CrossCheck {
  casts: number;
  /** Of those casts, how many hit on the CPU. */
  hits: number;
  differences: number;
}

/** Evenly spread, since neighbours in a list were fired together. */
export function sampleOf(all: SwarmList, most = SAMPLE_SIZE): SwarmList {
  const count = Math.min(most, all.count);
  const pick = <Column extends Float64Array | Uint32Array>(column: Column, size = 1): Column =>
    column
      .subarray(0, size * count)
      .map((_, at) => column[size * Math.floor((Math.floor(at / size) * all.count) / count) + (at % size)]) as Column;
  return {
    count,
    id: pick(all.id),
    position: pick(all.position, 3),
    velocity: pick(all.velocity, 3),
    lifetime: pick(all.lifetime),
    radius: pick(all.radius),
    mask: pick(all.mask),
    ignore: pick(all.ignore),
    marginMask: pick(all.marginMask),
    tag: pick(all.tag),
  };
}

/** By place in the sample. */
export type SampleHits = Map<number, { body: number; fraction: number }>;

/** Flies a copy of the sample in a swarm of its own: the battle's swarm tells only of the hits that combat upheld. */
export async function stepSample(world: World, sample: SwarmList, dt: number): Promise<SampleHits> {
  const swarm = createSwarm(world);
  const first = swarm.launch(sample);
  const step = swarm.step(dt);
  swarm.destroy();
  const { projectile, body, fraction } = await step;
  return new Map(Array.from(projectile, (id, i) => [id - first, { body: body[i], fraction: fraction[i] }]));
}

/** Repeats a step of a sample with `castSegment`, which always runs on the CPU. Call it before the world changes. */
export async function crossCheck(
  world: World,
  sample: SwarmList,
  dt: number,
  result = stepSample(world, sample, dt),
): Promise<CrossCheck> {
  const casts = Array.from({ length: sample.count }, (_, i) => {
    const [start, velocity] = [sample.position, sample.velocity].map((all) => all.subarray(3 * i, 3 * i + 3));
    const end = start.map((x, axis) => x + velocity[axis] * dt);
    const [radius, mask, ignore, marginMask] = [sample.radius, sample.mask, sample.ignore, sample.marginMask].map(
      (column) => column[i],
    );
    const hit = world.castSegment(start, end, { radius, mask, ignore, marginMask, moving: true });
    const expected = hit && hit.fraction * dt <= sample.lifetime[i] ? hit : undefined;
    return { length: Math.hypot(...velocity) * dt, expected };
  });
  const found = await result;
  const differences = casts.filter(({ length, expected }, i) => {
    const hit = found.get(i);
    if (!hit || !expected) return Boolean(hit ?? expected);
    return hit.body !== expected.body || Math.abs(hit.fraction - expected.fraction) * length > TOLERANCE;
  });
  return {
    casts: casts.length,
    hits: casts.filter(({ expected }) => expected).length,
    differences: differences.length,
  };
}
