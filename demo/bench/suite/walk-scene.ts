import { Box3, DoubleSide, Matrix4, Ray, Vector3 } from 'three';
import { MeshBVH } from 'three-mesh-bvh';
import { between, pointsIn, seed } from './random.js';
import { PERSON, scaled } from './scenes.js';
import { oncePerShape, toGeometry } from './shapes.js';
import type { Gait, Shape, WalkJob } from './types.js';

const CHARACTERS = 200;
const STEPS = 120;
const STEPS_PER_TURN = 40;
const SPEEDS = [2, 8] as const;
const GAIT: Gait = { ...PERSON, stepHeight: 0.4, snapDistance: 0.3, maxSlope: Math.PI / 4, skin: 0.02 };
/** Characters start this far above the floor, and at least half as far from everything. */
const DROP = 0.1;
const LEVEL_ENOUGH = 0.9;

/** Places characters and checks their paths, so that neither rests on a controller's own library. */
export const surveyOf = oncePerShape((shape) => new MeshBVH(toGeometry(shape)));

function hasRoom(survey: MeshBVH, feet: Vector3): boolean {
  const point = feet.clone();
  for (let rise = GAIT.radius; rise < GAIT.height - GAIT.radius + DROP; rise += DROP) {
    point.y = feet.y + rise;
    if ((survey.closestPointToPoint(point)?.distance ?? Infinity) < GAIT.radius + DROP / 2) return false;
  }
  return true;
}

/** On the floors below random points of the level's box. */
function standingPlaces(level: Shape, count: number): Float32Array {
  const [survey, box] = [surveyOf(level), new Box3().setFromArray(level.positions)];
  const down = new Ray(new Vector3(), new Vector3(0, -1, 0));
  const places: number[] = [];
  while (places.length < 3 * count) {
    down.origin.fromArray(pointsIn(box, 1));
    const floor = survey.raycastFirst(down, DoubleSide);
    if (!floor?.face || floor.face.normal.y < LEVEL_ENOUGH) continue;
    floor.point.y += DROP;
    if (hasRoom(survey, floor.point)) places.push(...floor.point);
  }
  return new Float32Array(places);
}

function randomVelocities(count: number): Float32Array {
  const velocities = new Float32Array(2 * count);
  for (let character = 0; character < count; character++) {
    const [heading, speed] = [between(0, 2 * Math.PI), between(...SPEEDS)];
    velocities.set([speed * Math.cos(heading), speed * Math.sin(heading)], 2 * character);
  }
  return velocities;
}

export function walkIn(level: Shape, size: number): WalkJob {
  seed(7);
  const count = scaled(CHARACTERS, size);
  const start = standingPlaces(level, count);
  const turns = Array.from({ length: STEPS / STEPS_PER_TURN }, () => randomVelocities(count));
  const input = turns.flatMap((velocities) => Array<Float32Array>(STEPS_PER_TURN).fill(velocities));
  const scene = { shapes: [level], poses: new Float32Array(new Matrix4().elements) };
  return { kind: 'walk', scene, gait: GAIT, start, input };
}
