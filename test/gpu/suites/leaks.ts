// A segment from inside a closed mesh to outside it has to hit, however it is aimed at the seams.
import { buildMesh } from 'octohit';
import { Random } from '../../support/random.js';
import { queryOf, reversed } from '../../support/scenes.js';
import { box, pointsOf, rock, torus } from '../../support/shapes.js';
import { loadSharedMesh } from '../../support/shared-meshes.js';
import { compose, identity, rotation, scaling, shear, transformPoint, translation } from '../../support/transforms.js';
import { distance, mix } from '../../support/vectors.js';
import { expect, testBackends } from '../harness/index.js';

const TURN = rotation([1, 2, 3], 1);
const FAR = translation(1e6, -1e6, 1e6);
const PLACEMENTS = {
  'as it is': {},
  mirrored: { transform: compose(TURN, scaling(-1, 1, 1)) },
  sheared: { transform: compose(shear(0.7, -1.3, 0.4), TURN, scaling(3, 0.2, 1)) },
  'tiny by its transform': { transform: compose(TURN, scaling(1e-7)) },
  'tiny by its vertices': { baked: scaling(1e-7) },
  'far by its transform': { transform: compose(FAR, TURN) },
  'far by its vertices': { baked: compose(FAR, TURN) },
};
/** Longer than any of the shapes is wide. */
const REACH = 5;

/** From `inside`, through each vertex and the middle of each edge, to beyond the shape. */
function segmentsThroughSeams({ positions, indices }, inside) {
  const vertices = pointsOf(positions);
  const targets = pointsOf(indices).flatMap((corners) =>
    corners.flatMap((from, i) => [vertices[from], mix(vertices[from], vertices[corners[(i + 1) % 3]], 0.5)]),
  );
  // A power of two keeps the target on the segment wherever float64 can.
  const stretchFor = (target) => 2 ** Math.ceil(Math.log2(REACH / distance(inside, target)));
  return [...new Map(targets.map((target) => [target.join(), target])).values()].map((target) => [
    inside,
    mix(inside, target, stretchFor(target)),
  ]);
}

async function expectNoLeak(world, shape, inside, modes) {
  const outward = segmentsThroughSeams(shape, inside);
  const bothWays = [...outward, ...outward.map(reversed)];
  for (const [placement, { transform = identity(), baked = identity() }] of Object.entries(PLACEMENTS)) {
    const positions = Float64Array.from(pointsOf(shape.positions).flatMap((vertex) => transformPoint(baked, vertex)));
    const body = world.addBody(buildMesh({ positions, indices: shape.indices }), { transform });
    const toWorld = compose(transform, baked);
    const query = queryOf(bothWays.map((ends) => ends.map((end) => transformPoint(toWorld, end))));
    for (const mode of modes) {
      for (const exact of [true, false]) {
        const hits = await world.castSegments({ ...query, mode, exact });
        expect(new Set(hits.query).size, `${placement}, ${mode}, exact ${exact}`).to.equal(bothWays.length);
      }
    }
    world.removeBody(body);
  }
}

const MODES = ['closest', 'any', 'all'];

testBackends('nothing leaks from a box', (world) => expectNoLeak(world, box(), [0, 0, 0], MODES));

testBackends('nothing leaks from a torus', (world) => expectNoLeak(world, torus(1, 0.3, 12, 8), [0.9, 0, 0], MODES));

testBackends('nothing leaks from a rock', (world) => expectNoLeak(world, rock(new Random(1)), [0.1, 0, 0.2], MODES));

testBackends(
  'nothing leaks from spot.obj',
  async (world) => expectNoLeak(world, await loadSharedMesh('spot.obj'), [0, 0, 0.25], ['closest']),
  { heavy: true },
);
