// Bodies as the float64 references see them, and the places where the engine is given the same bodies.
import { buildMesh, type BodyOptions, type World } from 'octohit';
import { centroid } from './distances.js';
import { Motion, type Path } from './motion.js';
import type { Point, Random } from './random.js';
import { box, plate, rock, soup, torus, trianglesOf, type Shape } from './shapes.js';
import { compose, randomAffine, randomRigid, rotation, scaling, shear, translation } from './transforms.js';
import { add, areaNormal, cross, distance, dot, subtract, times, unit } from './vectors.js';

type Numbers = ArrayLike<number>;

/** The promised bounds, as shares of the extent of the bodies and queries. */
export const BOUND_AT_REST = 1e-5;
export const BOUND_IN_MOTION = 1e-4;

/** One triangle of a body, through the step. */
export class ReferenceTriangle {
  private readonly corners: Path[];
  readonly center: Path;
  /** Of a sphere around `center` that holds the triangle at all times. */
  readonly radius: number;
  /** No less than the speed of any of its points relative to the body's origin. */
  readonly speed: number;

  constructor(
    readonly local: Point[],
    motion: Motion,
  ) {
    this.corners = local.map((corner) => motion.pathOf(corner));
    this.center = motion.pathOf(centroid(local));
    this.radius = Math.max(...[0, 1].flatMap((time) => this.at(time).map((at) => distance(at, this.center.at(time)))));
    this.speed = Math.max(...this.corners.map((corner) => corner.speed));
  }

  at(time: number): Point[] {
    return this.corners.map((corner) => corner.at(time));
  }
}

export class ReferenceBody {
  readonly motion: Motion;
  readonly triangles: ReferenceTriangle[];

  constructor(
    readonly shape: Shape,
    readonly transform: Numbers,
    readonly previous?: Numbers,
    readonly options: BodyOptions = {},
  ) {
    this.motion = new Motion(previous ?? transform, transform);
    this.triangles = trianglesOf(shape).map((corners) => new ReferenceTriangle(corners, this.motion));
  }

  /** The triangles at the end of the step. */
  get surface(): Point[][] {
    return trianglesOf(this.shape, this.transform);
  }

  /** The unit normal on a triangle's front, which a mirror does not change. */
  frontNormal(triangle: number, time: number): Point {
    const [x, y, z] = [0, 4, 8].map((at) => Array.from(this.transform).slice(at, at + 3));
    return times(unit(areaNormal(this.triangles[triangle].at(time))), Math.sign(dot(x, cross(y, z))));
  }
}

/** The references work near the origin in units of about 1. The engine gets the scene scaled and moved. */
export class Stage {
  constructor(
    readonly name: string,
    readonly scale = 1,
    private readonly offset: Point = [0, 0, 0],
  ) {}

  toWorld(point: Numbers): Point {
    return add(times(point, this.scale), this.offset);
  }

  fromWorld(point: Numbers): Point {
    return times(subtract(point, this.offset), 1 / this.scale);
  }

  /** Three numbers for each point, as queries take them. */
  pack(points: Numbers[]): Float64Array {
    return Float64Array.from(points.flatMap((point) => this.toWorld(point)));
  }

  /** Adds the bodies to a world, and returns their ids. */
  populate(world: World, bodies: ReferenceBody[]): number[] {
    const place = (matrix?: Numbers) => matrix && compose(translation(...this.offset), scaling(this.scale), matrix);
    return bodies.map(({ shape, transform, previous, options }) => {
      const id = world.addBody(buildMesh(shape), { ...options, castMargin: (options.castMargin ?? 0) * this.scale });
      world.setTransform(id, place(transform), place(previous));
      return id;
    });
  }
}

export const ORIGIN = new Stage('at the origin');
export const FAR_AWAY = new Stage('a million units away', 1, [1e6 + 0.1, -1e6, 7e5 + 0.3]);
export const STAGES = [ORIGIN, FAR_AWAY, new Stage('tiny', 2 ** -16), new Stage('huge', 2 ** 16)];

/** Closed, open and loose shapes about 2 across, small enough for brute force. */
export function smallShapes(random: Random): Shape[] {
  const bumpy = plate(1, 3, (x, y) => 0.4 * x * y);
  return [rock(random, 1, 4), box(1, 0.05, 0.6), torus(0.8, 0.25, 6, 4), bumpy, soup(random, 16, 0.7, 0.5)];
}

/**
 * Bodies within `reach` of the origin. A third are rigid; the rest are unevenly scaled, sheared and often mirrored.
 * With `moving`, four in five move by up to `reach` on each axis, turn by up to 170 degrees, or both, and some stretch.
 */
export function randomBodies(
  random: Random,
  { count, reach, moving = false, shapes = smallShapes(random), options = (): BodyOptions => ({}) },
): ReferenceBody[] {
  return Array.from({ length: count }, (_, i) => {
    const transform = (i % 3 ? randomAffine : randomRigid)(random, reach);
    const linear = Float64Array.from(transform).fill(0, 12, 15);
    const kind = moving ? random.pick(['rests', 'slides', 'spins', 'tumbles', 'stretches']) : 'rests';
    const stretch = compose(shear(...random.point(0.1)), scaling(...(random.point().map((x) => 2 ** x) as Point)));
    const previous = compose(
      kind === 'spins' ? translation(transform[12], transform[13], transform[14]) : translation(...random.point(reach)),
      rotation(random.direction(), kind === 'slides' ? 0 : random.between(0, kind === 'stretches' ? 2.2 : 2.96)),
      linear,
      kind === 'stretches' ? stretch : scaling(1),
    );
    return new ReferenceBody(random.pick(shapes), transform, kind === 'rests' ? undefined : previous, options());
  });
}

/** Computes a reference once for all the tests and backends that use it. */
export function once<Value>(compute: () => Value): () => Value {
  let value: Value | undefined;
  return () => (value ??= compute());
}
