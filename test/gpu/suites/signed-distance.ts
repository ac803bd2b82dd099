import { buildMesh } from 'octohit';
import { windingNumber } from '../../support/distances.js';
import { Random } from '../../support/random.js';
import { expectClose } from '../../support/scenes.js';
import {
  box,
  mergeShapes,
  plate,
  pointAt,
  rock,
  shapeOf,
  sphere,
  torus,
  transformShape,
  trianglesOf,
} from '../../support/shapes.js';
import { compose, identity, rotation, scaling, shear, transformPoint, translation } from '../../support/transforms.js';
import { areaNormal, times, unit } from '../../support/vectors.js';
import { expect, testBackends } from '../harness/index.js';

const turnedOver = ({ positions, indices }) => shapeOf(positions, indices.toReversed());
const BALL = sphere(1, 10);
/** With whether a plain winding number says what is inside. */
const SHAPES = {
  'a rock': [rock(new Random(1)), true],
  'shells that overlap': [
    mergeShapes([box(0.8), transformShape(torus(0.8, 0.3), translation(0.3, 0, 0)), box(0.2)]),
    true,
  ],
  'a cavity': [mergeShapes([box(), turnedOver(sphere(0.7))]), true],
  'a ball that is inside out': [turnedOver(BALL), true],
  'a ball with a hole': [shapeOf(BALL.positions, BALL.indices.subarray(90)), false],
  'a sheet': [plate(1, 3), false],
};
const MIRRORED = compose(translation(50, 0, 0), shear(0.3, 0, 0.5), rotation([1, 2, 3], 1), scaling(-2, 1, 0.5));

for (const [name, [shape, isPlain]] of Object.entries(SHAPES)) {
  testBackends(`inside and faceNormal, for ${name}`, async (world) => {
    const random = new Random(2);
    const mesh = buildMesh(shape);
    const transforms = [identity(), MIRRORED];
    const bodies = transforms.map((transform) => world.addBody(mesh, { transform }));
    // Lattice points lie on faces and edges, and level with them.
    const places = Array.from({ length: 3000 }, (_, i) =>
      transformPoint(transforms[i % 2], i % 5 ? random.point(1.3) : times(random.latticePoint(5), 0.25)),
    );
    const points = places.flat();
    const [hits, containers] = await Promise.all([
      world.findClosestPoints({ points }),
      world.findContainers({ points }),
    ]);
    for (const body of bodies) world.removeBody(body);
    const held = new Set(containers.query);
    expect([...hits.inside]).to.eql(places.map((_, i) => +held.has(i)));
    const surfaces = transforms.map((transform) => trianglesOf(shape, transform));
    for (let i = 0; i < 300; i++) {
      const surface = surfaces[i % 2];
      expectClose(
        pointAt(hits.faceNormal, i),
        times(unit(areaNormal(surface[hits.triangle[i]])), i % 2 ? -1 : 1),
        1e-9,
      );
      if (isPlain && hits.distance[i] > 1e-9)
        expect(hits.inside[i]).to.equal(+(Math.abs(windingNumber(places[i], surface)) > 0.5));
    }
  });
}
