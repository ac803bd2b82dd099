// When the body tree is built again, which takes a long frame in a large world.
import { buildMesh, createWorld } from 'octohit';
import { expect, test, vi } from 'vitest';
import { shapeBodyTree } from '../../src/scene/body-tree-shape.js';
import { Random } from '../support/random.js';
import { box } from '../support/shapes.js';
import { translation } from '../support/transforms.js';

vi.mock('../../src/scene/body-tree-shape.js', { spy: true });

const BODIES = 200;

async function setUp() {
  const random = new Random(1);
  const world = await createWorld({ backend: 'cpu' });
  const mesh = buildMesh(box());
  const ids = Array.from({ length: BODIES }, () => world.addBody(mesh));
  /** Returns the frames in which the tree was built. */
  function play(places: number[][], frames: number): number[] {
    return Array.from({ length: frames }, (_, frame) => frame).filter((frame) => {
      vi.mocked(shapeBodyTree).mockClear();
      world.setTransforms(
        ids,
        places.flatMap(([x, y, z]) => [...translation(x + 0.1 * (frame % 2), y, z)]),
      );
      world.castSegment([0, 0, 0], [1, 1, 1]);
      return vi.mocked(shapeBodyTree).mock.calls.length > 0;
    });
  }
  return { play, scatter: (reach: number) => ids.map(() => random.point(reach)) };
}

test('bodies that stay about where they are have it built ever more seldom', async () => {
  const { play, scatter } = await setUp();
  expect(play(scatter(100), 1200)).toEqual([0, 65, 65 + 513]);
});

test('bodies that are shuffled have it built at once, and the count starts over', async () => {
  const { play, scatter } = await setUp();
  play(scatter(100), 100);
  expect(play(scatter(100), 100)).toEqual([0, 65]);
});

test('bodies that are shuffled into a small space have it built in time', async () => {
  const { play, scatter } = await setUp();
  play(scatter(1000), 1);
  expect(play(scatter(20), 150)).toEqual([64, 64 + 65]);
});

test('and so they do after a long calm', async () => {
  const { play, scatter } = await setUp();
  expect(play(scatter(1000), 600)).toEqual([0, 65, 578]);
  expect(play(scatter(20), 100)).toEqual([578 + 65 - 600]);
});
