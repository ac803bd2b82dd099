import type { CastHits, CastQuery, World } from 'octohit';

const SAMPLE_SIZE = 10_000;
/** How far apart two hits on one body may be along a cast, in world units. Motion and margins are not exact. */
const TOLERANCE = 0.05;

export interface CrossCheck {
  casts: number;
  /** Of those casts, how many hit on the CPU. */
  hits: number;
  differences: number;
}

/** Repeats a sample of a batch with `castSegment`, which always runs on the CPU. Call it before the world changes. */
export async function crossCheck(world: World, query: CastQuery, result: Promise<CastHits>): Promise<CrossCheck> {
  const { count = query.start.length / 3, moving } = query;
  const stride = Math.ceil(count / SAMPLE_SIZE);
  const sample = Array.from({ length: count && Math.floor(count / stride) }, (_, index) => {
    const cast = index * stride;
    const [start, end] = [query.start, query.end].map((points) => [0, 1, 2].map((axis) => points[3 * cast + axis]));
    const [radius, mask, ignore, marginMask] = [query.radius, query.mask, query.ignore, query.marginMask].map(
      (option) => (typeof option === 'object' ? option[cast] : option),
    );
    const length = Math.hypot(...start.map((x, axis) => end[axis] - x));
    return { cast, length, expected: world.castSegment(start, end, { radius, mask, ignore, marginMask, moving }) };
  });
  const found = new Map(Array.from(await result, (hit) => [hit.query, hit]));
  const differences = sample.filter(({ cast, length, expected }) => {
    const hit = found.get(cast);
    if (!hit || !expected) return Boolean(hit ?? expected);
    return hit.body !== expected.body || Math.abs(hit.fraction - expected.fraction) * length > TOLERANCE;
  });
  return {
    casts: sample.length,
    hits: sample.filter(({ expected }) => expected).length,
    differences: differences.length,
  };
}
