import { buildMesh, createWorld, type Vec3, type World } from 'octohit';
import { Character, type CharacterOptions } from 'octohit/character';
import { box, plate, shapeOfTriangles, transformShape, type Shape } from '../../support/shapes.js';
import { rotation, translation } from '../../support/transforms.js';

export const RADIUS = 0.4;
export const HEIGHT = 1.8;
export const SKIN = RADIUS / 20;
/** From the capsule's axis to a wall that it leans on. */
export const REACH = RADIUS + SKIN;

export const radians = (degrees: number) => (degrees * Math.PI) / 180;

/** A closed box between two corners. */
export function block(min: Vec3, max: Vec3): Shape {
  const [x, y, z] = min.map((low, axis) => (max[axis] - low) / 2);
  return transformShape(box(x, y, z), translation(min[0] + x, min[1] + y, min[2] + z));
}

/** An open sheet that faces up, from -half to half in x and z. */
export function floor(half = 20, cells = 1, height: (x: number, z: number) => number = () => 0): Shape {
  const upright = plate(half, cells, (x, y) => height(x, -y));
  return transformShape(upright, rotation([1, 0, 0], -Math.PI / 2).map(Math.round));
}

/** A line of (x, y) points, drawn out along z. It faces up where x grows. */
export function profile(points: number[][], half = 20): Shape {
  return shapeOfTriangles(
    points.slice(1).flatMap(([x, y], i) => {
      const [a, b, c, d] = [
        [...points[i], -half],
        [...points[i], half],
        [x, y, half],
        [x, y, -half],
      ];
      return [
        [a, b, c],
        [a, c, d],
      ];
    }),
  );
}

/** Level up to x = 0, then steps, then level again. */
export function stairs(count: number, rise: number, run: number): Shape {
  const steps = Array.from({ length: count }, (_, i) => [
    [i * run, i * rise],
    [i * run, (i + 1) * rise],
  ]);
  return profile([[-20, 0], ...steps.flat(), [40, count * rise]]);
}

export function insideOut({ positions, indices }: Shape): Shape {
  return { positions, indices: indices.slice().reverse() };
}

/** Each shape is a body, and their ids count from 1. */
export async function worldOf(...shapes: Shape[]): Promise<World> {
  const world = await createWorld({ backend: 'cpu' });
  for (const shape of shapes) world.addBody(buildMesh(shape));
  return world;
}

export function characterAt(world: World, position: Vec3, options: Partial<CharacterOptions> = {}): Character {
  return new Character(world, { radius: RADIUS, height: HEIGHT, position, ...options });
}

/** One that has been dropped on the ground below `position`. */
export function standing(world: World, position: Vec3, options: Partial<CharacterOptions> = {}): Character {
  const character = characterAt(world, position, options);
  character.move([0, -10, 0]);
  return character;
}

export interface Frame {
  position: Vec3;
  travel: Vec3;
  isGrounded: boolean;
}

/** Moves as a game does: at a level velocity, under a gravity that builds up in the air. */
export function run(character: Character, [x, z]: number[], seconds: number, rate = 60): Frame[] {
  let falling = 0;
  return Array.from({ length: Math.round(seconds * rate) }, () => {
    falling = (character.ground ? 0 : falling) + 10 / rate;
    const { travel } = character.move([x / rate, -falling / rate, z / rate]);
    return { position: character.position, travel, isGrounded: character.ground !== undefined };
  });
}

/** A world that counts the queries made of it. */
export function counting(world: World) {
  const counts = { capsules: 0, spheres: 0, rays: 0, batches: 0 };
  const batch = (name: 'castSegments' | 'findOverlaps') => (query) => (counts.batches++, world.immediate[name](query));
  const counted = {
    hasBody: (body) => world.hasBody(body),
    getTransform: (body) => world.getTransform(body),
    immediate: { castSegments: batch('castSegments'), findOverlaps: batch('findOverlaps') },
    castSegment(start, end, options) {
      counts[options.shape ? 'capsules' : options.radius ? 'spheres' : 'rays']++;
      return world.castSegment(start, end, options);
    },
  };
  return { world: counted as World, counts };
}
