// Floors with seams, the shapes that ride on them, and a wall to stop at: the scenes of the `blocking` suites.
import { boxShape, sphereShape, type CastQuery, type ConvexShape, type World } from 'octohit';
import type { Point, Random } from './random.js';
import { place, queryOf, type Segment } from './scenes.js';
import { box, mergeShapes, plate, shapeOfTriangles, transformShape, type Shape } from './shapes.js';
import { compose, identity, rotation, transformPoint, translation } from './transforms.js';
import { subtract, times } from './vectors.js';

export const moved = (shape: Shape, x: number, y: number, z: number) => transformShape(shape, translation(x, y, z));
export const quad = (a: number[], b: number[], c: number[], d: number[]) =>
  shapeOfTriangles([
    [a, b, c],
    [a, c, d],
  ]);
const wallAt = (x: number) => quad([x, -8, 0], [x, -8, 4], [x, 8, 4], [x, 8, 0]);
export const QUARTERS = [-4, 4].flatMap((x) => [-4, 4].map((y) => [x, y]));

/** Each is level at z = 0, from -8 to 8, and is a list of bodies. */
export const FLOORS: Record<string, Shape[]> = {
  'a grid': [plate(8, 16)],
  'T-junctions': [mergeShapes(QUARTERS.map(([x, y], i) => moved(plate(4, [1, 3, 7, 4][i]), x, y, 0)))],
  'a row of blocks': [mergeShapes(QUARTERS.map(([x, y]) => moved(box(4, 4, 1), x, y, -1)))],
  'four bodies': QUARTERS.map(([x, y]) => moved(plate(4, 2), x, y, 0)),
};

/** Each reaches 0.5 from its origin along x, and down. */
export const RIDERS: Record<string, ConvexShape> = {
  sphere: sphereShape(0.5),
  capsule: { points: [0, 0, 0, 0, 0, 1], radius: 0.5 },
  'lying capsule': { points: [0, -0.5, 0, 0, 0.5, 0], radius: 0.5 },
  box: boxShape([0.5, 0.5, 0.5]),
  'barely rounded box': { ...boxShape([0.4999, 0.4999, 0.4999]), radius: 0.0001 },
  gem: { points: [0.5, 0, 0, 0.5, 0, 0.01, -0.5, 0, 0, 0, 0.1, 0, 0, -0.1, 0, 0, 0, -0.5, 0, 0, 0.5] },
  'rounded box': { ...boxShape([0.4, 0.4, 0.4]), radius: 0.1 },
};

/** By a body's transform, or baked into float32 vertices. */
export type Tilt = 'level' | 'turned' | 'baked';
export const TILTS: Tilt[] = ['level', 'turned', 'baked'];

/** A floor with a wall at x = 6 in its first mesh, and the frame in which it is level. */
export class Room {
  readonly frame: Float64Array;
  readonly rotation: number[];
  readonly ids: number[];

  constructor(
    private readonly world: World,
    [first, ...rest]: Shape[],
    tilt: Tilt,
    random: Random,
  ) {
    const [axis, angle] = [random.direction(), tilt === 'level' ? 0 : random.between(0.1, 3)];
    this.frame =
      tilt === 'level'
        ? identity()
        : compose(translation(...random.point(random.pick([10, 200]))), rotation(axis, angle));
    this.rotation = [...times(axis, Math.sin(angle / 2)), Math.cos(angle / 2)];
    this.ids = [mergeShapes([wallAt(6), first]), ...rest].map((shape) =>
      place(world, tilt === 'baked' ? { shape: transformShape(shape, this.frame) } : { shape, transform: this.frame }),
    );
  }

  direction = (way: number[]) => subtract(transformPoint(this.frame, way), transformPoint(this.frame, [0, 0, 0]));

  async cast(segments: Segment[], options: Partial<CastQuery>) {
    const placed = segments.map((ends) => ends.map((end) => transformPoint(this.frame, end)) as Segment);
    return [
      ...(await this.world.castSegments(queryOf(placed, { rotation: this.rotation, blocking: true, ...options }))),
    ];
  }

  remove(): void {
    for (const id of this.ids) this.world.removeBody(id);
  }
}

/** Half of them are on the floor's edges and corners. */
export const spot = (random: Random, z: number): Point =>
  random.pick([random.pointInBox([-5, -5, z], [4, 5, z]), [random.integer(-8, 8) / 2, random.integer(-8, 8) / 2, z]]);
