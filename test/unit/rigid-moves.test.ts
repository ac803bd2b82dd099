// The GPU's copy skips a body's traits only after a move that leaves them true.

import { buildMesh } from 'octohit';
import { expect, test } from 'vitest';
import { RigidMoves } from '../../src/backends/gpu/rigid-moves.js';
import { meshData } from '../../src/mesh/public-mesh.js';
import { Scene } from '../../src/scene/scene.js';
import { Random } from '../support/random.js';
import { box } from '../support/shapes.js';
import { compose, randomRigid, scaling, translation } from '../support/transforms.js';

const TRAITS = { layers: 1, mask: 1, margin: 0 };
const cube = () => meshData(buildMesh(box()));
const turned = randomRigid(new Random(1), 10);

/** A scene of two like bodies, of which the first has been noted at `transform`. */
function noted(transform = turned, previous?: Float64Array) {
  const [scene, moves, mesh] = [new Scene(), new RigidMoves(), cube()];
  for (const id of [1, 2]) scene.add(id, mesh, TRAITS, transform);
  const place = (to: ArrayLike<number>, from?: ArrayLike<number>) => scene.place(0, to, from, 0);
  place(transform, previous);
  moves.fit(2);
  moves.note(0, scene.bodies.rows.store, scene.bodies.rowOf(0));
  return { scene, place, keeps: () => moves.keepsTraits(0, scene.bodies.rows.store, scene.bodies.rowOf(0)) };
}

test('any turn and shift in float32 keeps them', () => {
  const [{ place, keeps }, random] = [noted(), new Random(2)];
  for (let i = 0; i < 1000; i++) {
    place(Float32Array.from(randomRigid(random, 1e4)));
    expect(keeps()).toBe(true);
  }
});

test.each<[string, (body: ReturnType<typeof noted>) => void]>([
  ['new layers', ({ scene }) => scene.setTraits(0, { ...TRAITS, layers: 2 })],
  ['another mesh of the same size', ({ scene }) => scene.setMesh(0, cube())],
  ['a like body in its place', ({ scene }) => scene.remove(0)],
  ['a motion', ({ place }) => place(turned, translation(1, 0, 0))],
  ['a squeeze along one axis', ({ place }) => place(compose(turned, scaling(1, 1, 0.5)))],
  ['a turn onto the axes', ({ place }) => place(translation(1, 2, 3))],
  ['a jump to where float64 is coarse', ({ place }) => place(compose(translation(1e12, 0, 0), turned))],
])('%s does not', (_, change) => {
  const body = noted();
  change(body);
  expect(body.keeps()).toBe(false);
});

test('nor does the end of a motion or a squeeze', () => {
  for (const { place, keeps } of [noted(turned, translation(1, 0, 0)), noted(compose(turned, scaling(1, 1, 0.5)))]) {
    place(turned);
    expect(keeps()).toBe(false);
  }
});

test.each([1, -1])('a slow change of size adds up (%i)', (sign) => {
  const { place, keeps } = noted();
  for (let step = 1; step <= 100; step++) {
    place(compose(turned, scaling(1 + sign * step * 1e-6)));
    if (step >= 30) expect(keeps()).toBe(false);
  }
});
