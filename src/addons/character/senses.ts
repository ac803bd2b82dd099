import type { BodyId, CastHit, CastOptions, ConvexShape, Vec3, World } from '../../index.js';
import type { Settings } from './settings.js';
import { addScaled, scaled } from './vectors.js';

/** What a cast sweeps. Straight down or up, only the leading cap can meet anything, and a sphere costs less. */
export interface Part {
  /** Of its centre, above the feet. */
  readonly height: number;
  readonly touching: CastOptions;
  readonly blocking: CastOptions;
}

/** A character's casts. Each is of the capsule grown by its skin, less the play. */
export class Senses {
  readonly whole: Part;
  readonly foot: Part;
  readonly head: Part;
  /** A shield stops no one from walking. */
  readonly filter: CastOptions;

  constructor(
    readonly world: World,
    readonly settings: Settings,
  ) {
    const { radius, height, up, skin, play, mask, ignore } = settings;
    const partAt = (centre: number, shape?: ConvexShape): Part => ({
      height: centre,
      touching: { mask, ignore, marginMask: 0, radius: radius + skin - play, shape, blocking: false },
      blocking: { mask, ignore, marginMask: 0, radius: radius + skin - play, shape, blocking: true },
    });
    const halfAxis = height / 2 - radius;
    this.whole = partAt(height / 2, { points: Float64Array.of(...scaled(up, -halfAxis), ...scaled(up, halfAxis)) });
    this.foot = partAt(radius);
    this.head = partAt(height - radius);
    this.filter = { mask, ignore, marginMask: 0, radius: 0, shape: undefined, blocking: false };
  }

  cast(part: Part, feet: Vec3, way: Vec3, isBlocking: boolean): CastHit | null {
    const start = addScaled(feet, this.settings.up, part.height);
    return this.world.castSegment(start, addScaled(start, way, 1), isBlocking ? part.blocking : part.touching);
  }

  /** The first thing in the whole capsule's way that is not this body. */
  castPast(body: BodyId, feet: Vec3, way: Vec3): CastHit | null {
    const start = addScaled(feet, this.settings.up, this.whole.height);
    const query = { ...this.whole.blocking, start, end: addScaled(start, way, 1), mode: 'all' as const };
    const hits = this.world.immediate.castSegments(query);
    if (hits.body.every((other) => other === body)) return null;
    return [...hits].find((hit) => hit.body !== body) ?? null;
  }

  /** A ray from the centre of the foot to just beyond its skin, toward a plane with this normal. */
  feel(feet: Vec3, normal: Vec3): CastHit | null {
    const { up, radius, skin } = this.settings;
    const centre = addScaled(feet, up, radius);
    return this.world.castSegment(centre, addScaled(centre, normal, -radius - 2 * skin), this.filter);
  }

  /** A ray straight down, between two heights over a point. */
  plumb(point: Vec3, from: number, to: number): CastHit | null {
    const { up } = this.settings;
    return this.world.castSegment(addScaled(point, up, from), addScaled(point, up, to), this.filter);
  }
}
