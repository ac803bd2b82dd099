import { expect, it } from 'vitest';
import { Random } from '../../support/random.js';
import { box, mergeShapes, rock, transformShape, type Shape } from '../../support/shapes.js';
import { hasSharedData, NO_SHARED_DATA } from '../../support/shared-data.js';
import { loadSharedMesh } from '../../support/shared-meshes.js';
import { compose, rotation, translation } from '../../support/transforms.js';
import { Crowd } from './crowd.js';
import { floor, worldOf } from './scenes.js';

/** Hills, strewn with rocks and with slabs at every angle. */
function rubble(): Shape {
  const random = new Random(7);
  const pieces = Array.from({ length: 90 }, (_, i) => {
    const piece =
      i % 3 ? box(random.between(0.2, 2), random.between(0.05, 0.5), random.between(0.2, 2)) : rock(random, 1, 3);
    const place = translation(...random.pointInBox([-11, -0.5, -11], [11, i % 4 ? 0.5 : 2.5, 11]));
    return transformShape(piece, compose(place, rotation(random.direction(), random.between(0, 1.5))));
  });
  return mergeShapes([floor(12, 24, (x, z) => 0.6 * Math.sin(x) * Math.sin(0.7 * z)), ...pieces]);
}

async function expectSound(level: Shape, count: number, steps: number): Promise<void> {
  const crowd = new Crowd(await worldOf(level), level, count);
  crowd.run(steps);
  expect(crowd.faults.slice(0, 5)).toEqual([]);
  // They ask for 0.07 a step on average, and jump for a tenth of the time.
  expect(crowd.distance / (count * steps)).toBeGreaterThan(0.03);
  expect(crowd.groundedMoves / (count * steps)).toBeGreaterThan(0.5);
}

it('no one in a crowd passes through rubble, sinks into it or sticks', () => expectSound(rubble(), 40, 500));

it.for(['level-dungeon.obj', 'level-zdm2.glb'])(
  'nor in %s, with 200 for 2,000 steps',
  { tags: ['long'] },
  async (file, { skip }) => {
    skip(!hasSharedData, NO_SHARED_DATA);
    await expectSound(await loadSharedMesh(file), 200, 2000);
  },
);
